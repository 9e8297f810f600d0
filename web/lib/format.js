/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} name Such as `living_room`, which becomes "Living room". */
export function inWords(name) {
  return capitalised(name.replaceAll("_", " "));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string[]} names Only the first few are spelled out. */
export function listed(names) {
  const shown = names.length > 5 ? [...names.slice(0, 4), `${(names.length - 4).toLocaleString("en")} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/**
 * A number without trailing zeros.
 * @param {number} value
 * @param {number} decimals
 */
export function rounded(value, decimals) {
  return String(Number(value.toFixed(decimals)));
}

/**
 * The time of day for today, and else the date.
 * @param {number} seconds Since 1970.
 */
export function when(seconds) {
  const date = new Date(seconds * 1000);
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString([], { timeStyle: "short" })
    : date.toLocaleDateString([], { dateStyle: "medium" });
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Whether `text` holds every word of `filter`.
 * @param {string} text
 * @param {string} filter
 */
export function matches(text, filter) {
  const folded = text.replaceAll("_", " ").toLowerCase();
  return filter
    .toLowerCase()
    .split(/[\s_]+/)
    .every((word) => folded.includes(word));
}
