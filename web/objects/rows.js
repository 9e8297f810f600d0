// What the outliner lists, and how each line looks.

/// <reference lib="es2024.collection" />
/** @import { Actor } from "../service/types.js" */
import { el, icon } from "../lib/dom.js";
import { flagState } from "./actions.js";
import { actorIcon, SECTIONS, sectionOf, swatch } from "./kinds.js";

/**
 * @typedef {object} Row An actor, or a group.
 * @property {string} key
 * @property {string} label
 * @property {Actor[]} actors What it selects.
 * @property {boolean} [open] Only for a group.
 */

const byName = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/**
 * The groups and then the other actors, with a heading before each section.
 * @param {Actor[]} all
 * @param {Actor[]} found Those that pass the filter.
 * @param {(group: string) => boolean} isOpen
 * @returns {(Row | string)[]}
 */
export function rowsOf(all, found, isOpen) {
  /** @type {(actor: Actor) => Row} */
  const rowOf = (actor) => ({ key: actor.id, label: actor.label, actors: [actor] });
  const sorted = found.toSorted((a, b) => byName.compare(a.label, b.label));
  const whole = Map.groupBy(all, ({ group }) => group ?? "");
  const shown = Map.groupBy(sorted, ({ group }) => group ?? "");
  const labels = [...shown.keys()].filter(Boolean).sort(byName.compare);
  const groups = labels.flatMap((label) => [
    { key: `group-${encodeURIComponent(label)}`, label, actors: whole.get(label) ?? [], open: isOpen(label) },
    ...(isOpen(label) ? (shown.get(label) ?? []).map(rowOf) : []),
  ]);
  const loose = Map.groupBy(shown.get("") ?? [], sectionOf);
  /** @type {(heading: string, rows?: Row[]) => (Row | string)[]} */
  const section = (heading, rows = []) => (rows.length ? [heading, ...rows] : []);
  return [...section("Groups", groups), ...SECTIONS.flatMap((name) => section(name, loose.get(name)?.map(rowOf)))];
}

/**
 * @param {Row} row
 * @param {Partial<HTMLDivElement>} properties
 */
export function rowView({ key, label, actors, open }, properties) {
  const actor = open === undefined ? actors[0] : undefined;
  const flags = /** @type {const} */ (["hidden", "locked"]).map((flag) => {
    const { on, symbol, verb } = flagState(flag, actors);
    return control(flag, symbol, verb, on);
  });
  const element = el(
    "div",
    { id: `row-${key}`, className: "row", role: "option", ...properties },
    !actor && control("fold", "chevron", open ? "Collapse" : "Expand", Boolean(open)),
    actor ? actorIcon(actor) : icon("folder"),
    el("span", { title: label }, label),
    ...flags,
    actor ? actor.color && swatch(actor.color) : el("small", { ariaHidden: "true" }, String(actors.length)),
  );
  element.classList.toggle("member", Boolean(actor?.group));
  if (!actor) element.ariaDescription = `${open ? "Open" : "Collapsed"} group of ${actors.length}`;
  return element;
}

/**
 * For the pointer alone, since an option can hold no buttons. The keyboard has the arrows and the inspector.
 * @type {(action: string, symbol: string, title: string, on: boolean) => HTMLElement}
 */
function control(action, symbol, title, on) {
  const element = el("i", { className: on ? "control on" : "control", title, ariaHidden: "true" }, icon(symbol));
  element.dataset.action = action;
  return element;
}
