/** @import { Step } from "../service/types.js" */
import { el, icon } from "../lib/dom.js";
import { counted } from "../lib/format.js";

/**
 * One tool call. Its arguments and reflected calls are built when it is first opened.
 * @param {Step} step
 */
export function stepView(step) {
  const summary = el(
    "summary",
    {},
    icon(step.ok ? "check" : "alert"),
    el("code", {}, step.tool),
    el("span", { title: step.summary }, step.summary),
    icon("chevron"),
  );
  const details = el("details", { className: step.ok ? "step" : "step failed" }, summary);
  summary.onclick = (event) => {
    event.preventDefault();
    const before = summary.getBoundingClientRect().top;
    if (details.childElementCount === 1) details.append(stepBody(step));
    details.open = !details.open;
    // The conversation grows upwards, which would carry the row away from the pointer.
    details.closest("#conversation")?.scrollBy(0, summary.getBoundingClientRect().top - before);
    details.scrollIntoView({ block: "nearest" });
  };
  return details;
}

/** @param {Step} step */
function stepBody({ arguments: args, reflected }) {
  return el(
    "div",
    { className: "step-body" },
    el("h4", {}, "Arguments"),
    el("pre", {}, fields(args)),
    el("h4", {}, reflected.length ? counted(reflected.length, "reflected call") : "No reflected calls"),
    reflected.length > 0 && el("ol", { className: "calls", tabIndex: 0 }, ...reflected.map(callView)),
  );
}

/** @param {Record<string, unknown>} call */
function callView({ target, function: name, property, args, value }) {
  const owner = el("span", {}, `${typeof target === "string" ? target : brief(target)}.`);
  const member = el("b", {}, String(name ?? property));
  if (name) return el("li", {}, owner, el("wbr"), member, "(", el("wbr"), `${fields(args ?? {}, ", ")})`);
  return el("li", {}, owner, el("wbr"), member, value !== undefined && ` = ${brief(value)}`);
}

/** @param {unknown} value A model's malformed arguments may be anything. */
function fields(value, separator = "\n") {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return brief(value);
  return Object.entries(value)
    .map(([key, item]) => `${key}: ${brief(item)}`)
    .join(separator);
}

/**
 * JSON on one line, with numbers cut to a readable length.
 * @param {unknown} value
 */
function brief(value) {
  const text = JSON.stringify(value ?? null, (_, item) => (typeof item === "number" ? +item.toFixed(3) : item), 1);
  return text.replace(/,\n */g, ", ").replace(/\n */g, "");
}
