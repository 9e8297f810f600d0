/** @import { Editor } from "../editor.js" */
/** @import { Actor } from "../service/types.js" */
/** @import { Camera } from "../viewport/camera.js" */
import { byId, el, fill, icon } from "../lib/dom.js";
import { matches } from "../lib/format.js";
import { actorIcon, GROUPS, groupOf, swatch } from "./kinds.js";

const ROW_PIXELS = 28; // as .row in objects.css
const SPARE_ROWS = 8;
const byName = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

/**
 * The list of actors. Only the rows in view exist, so that thousands cost no more than dozens.
 * @param {Editor} editor
 * @param {Camera} camera
 */
export function mountOutliner(editor, camera) {
  const filter = byId("filter", HTMLInputElement);
  const list = byId("outliner", HTMLElement);
  const sheet = byId("outliner-rows", HTMLElement);
  /** @type {Actor[]} */
  let listed = [];
  /** @type {(Actor | string)[]} The listed actors, with a heading before each group. */
  let rows = [];

  const current = () => listed.find(({ id }) => id === editor.selection.value.at(-1));

  function arrange() {
    const all = [...editor.actors.value.values()];
    const found = all.filter((actor) => matches(`${actor.label} ${actor.asset ?? actor.class}`, filter.value));
    found.sort((a, b) => byName.compare(a.label, b.label));
    rows = GROUPS.flatMap((group) => {
      const members = found.filter((actor) => groupOf(actor) === group);
      return members.length ? [group, ...members] : [];
    });
    listed = rows.filter((row) => typeof row !== "string");
    sheet.style.height = `${rows.length * ROW_PIXELS}px`;
    const count = found.length === all.length ? `${all.length}` : `${found.length} of ${all.length}`;
    byId("actor-count", HTMLElement).textContent = all.length ? count : "";
    byId("no-actors", HTMLElement).hidden = found.length > 0 || !filter.value;
    draw();
  }

  /** @param {Actor} actor */
  function actorRow(actor) {
    const properties = {
      id: `row-${actor.id}`,
      className: "row",
      role: "option",
      ariaSelected: String(editor.selection.value.includes(actor.id)),
      ariaSetSize: String(listed.length),
      ariaPosInSet: String(listed.indexOf(actor) + 1),
    };
    const label = el("span", { title: actor.label }, actor.label);
    return el(
      "div",
      properties,
      actorIcon(actor),
      label,
      actor.hidden && icon("hidden"),
      actor.color && swatch(actor.color),
    );
  }

  function draw() {
    const first = Math.max(Math.floor(list.scrollTop / ROW_PIXELS) - SPARE_ROWS, 0);
    const inView = rows.slice(first, first + Math.ceil(list.clientHeight / ROW_PIXELS) + 2 * SPARE_ROWS);
    sheet.style.paddingTop = `${first * ROW_PIXELS}px`;
    fill(
      sheet,
      ...inView.map((row) =>
        typeof row === "string" ? el("div", { className: "row group", ariaHidden: "true" }, row) : actorRow(row),
      ),
    );
    const active = current();
    if (active && inView.includes(active)) list.setAttribute("aria-activedescendant", `row-${active.id}`);
    else list.removeAttribute("aria-activedescendant");
  }

  function reveal() {
    const active = current();
    if (active) {
      const top = rows.indexOf(active) * ROW_PIXELS;
      list.scrollTop = Math.max(Math.min(list.scrollTop, top), top + ROW_PIXELS - list.clientHeight);
    }
    draw();
  }

  // Rows are redrawn between the halves of a click, so the list itself takes the pointer.
  list.onclick = (event) => {
    const actor = rows[Math.floor((event.clientY - sheet.getBoundingClientRect().top) / ROW_PIXELS)];
    if (event.detail > 1) return camera.focusSelection();
    if (typeof actor !== "object") return;
    const from = current();
    if (event.ctrlKey || event.metaKey) editor.toggle(actor.id);
    else if (event.shiftKey && from) {
      const ends = [listed.indexOf(from), listed.indexOf(actor)];
      editor.select(listed.slice(Math.min(...ends), Math.max(...ends) + 1).map(({ id }) => id));
    } else editor.select([actor.id]);
  };

  list.onkeydown = (event) => {
    const active = current();
    const at = active ? listed.indexOf(active) : -1;
    const page = Math.floor(list.clientHeight / ROW_PIXELS);
    /** @type {Record<string, number>} */
    const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity };
    const move = moves[event.key];
    if (event.key === "Enter") camera.focusSelection();
    if (move === undefined) return;
    event.preventDefault();
    const next = listed[Math.max(Math.min(at + move, listed.length - 1), 0)];
    const kept = event.shiftKey ? editor.selection.value.filter((id) => id !== next?.id) : [];
    if (next) editor.select([...kept, next.id]);
  };

  filter.oninput = () => {
    list.scrollTop = 0;
    arrange();
  };
  list.onscroll = draw;
  new ResizeObserver(reveal).observe(list);
  editor.actors.watch(arrange);
  editor.selection.watch(reveal);
}
