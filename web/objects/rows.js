// What the outliner lists, and how each line looks.

/// <reference lib="es2024.collection" />
/** @import { Actor } from "../service/types.js" */
import { el, icon } from "../lib/dom.js";
import { flagState } from "./actions.js";
import { actorIcon, SECTIONS, sectionOf, swatch } from "./kinds.js";

/**
 * @typedef {object} Row An actor, or a group, which in a level is a folder.
 * @property {string} key
 * @property {string} label
 * @property {Actor[]} actors What it selects.
 * @property {number} indent In pixels.
 * @property {string} [group] The group or folder that it is, or is in.
 * @property {boolean} [open] Only for a group.
 */

const byName = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const INDENTS = { member: 22, folder: 14 };

/** @type {(actor: Actor, indent: number) => Row} */
const actorRow = (actor, indent) => ({
  key: actor.id,
  label: actor.label,
  actors: [actor],
  indent,
  group: actor.group ?? "",
});

/** @param {string} group */
const groupKey = (group) => `group-${encodeURIComponent(group)}`;

/** @param {Actor[]} actors */
const inOrder = (actors) => actors.toSorted((a, b) => byName.compare(a.label, b.label));

/**
 * The folders that hold an actor, the outermost first: `A`, `A/B`.
 * @param {Actor} actor
 */
export function foldersOf({ group }) {
  return (group?.split("/") ?? []).map((_, index, names) => names.slice(0, index + 1).join("/"));
}

/**
 * A level as Unreal's Outliner has it: in each folder, its folders and then its actors.
 * @type {typeof rowsOf}
 */
export function levelRowsOf(all, found, isOpen) {
  /** @type {(within: Actor[], shown: Actor[], depth: number) => Row[]} */
  function contents(within, shown, depth) {
    /** @param {Actor} actor */
    const folderOf = (actor) => foldersOf(actor)[depth] ?? "";
    const [whole, parts] = [Map.groupBy(within, folderOf), Map.groupBy(shown, folderOf)];
    const indent = depth * INDENTS.folder;
    const folders = [...parts.keys()]
      .filter(Boolean)
      .sort(byName.compare)
      .flatMap((group) => {
        const [actors, open] = [whole.get(group) ?? [], isOpen(group)];
        const row = { key: groupKey(group), label: group.split("/").at(-1) ?? "", actors, indent, group, open };
        return [row, ...(open ? contents(actors, parts.get(group) ?? [], depth + 1) : [])];
      });
    // Past the chevron, so that an actor's icon is in line with those of the folders beside it.
    return [...folders, ...inOrder(parts.get("") ?? []).map((actor) => actorRow(actor, indent + INDENTS.member))];
  }
  return contents(all, found, 0);
}

/**
 * The groups and then the other actors, with a heading before each section.
 * @param {Actor[]} all
 * @param {Actor[]} found Those that pass the filter.
 * @param {(group: string) => boolean} isOpen
 * @returns {(Row | string)[]}
 */
export function rowsOf(all, found, isOpen) {
  /** @type {(actor: Actor) => Row} */
  const rowOf = (actor) => actorRow(actor, actor.group ? INDENTS.member : 0);
  const whole = Map.groupBy(all, ({ group }) => group ?? "");
  const shown = Map.groupBy(inOrder(found), ({ group }) => group ?? "");
  const labels = [...shown.keys()].filter(Boolean).sort(byName.compare);
  const groups = labels.flatMap((label) => [
    { key: groupKey(label), label, actors: whole.get(label) ?? [], indent: 0, group: label, open: isOpen(label) },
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
export function rowView({ key, label, actors, indent, open }, properties) {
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
  element.style.setProperty("--indent", `${indent}px`);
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
