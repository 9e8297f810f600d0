/** @import { Editor } from "../editor.js" */
/** @import { Signal } from "../lib/signal.js" */
import { byId, el, fill, icon, iconButton, isComposing } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { watchAll } from "../lib/signal.js";
import { selectedGroup } from "../objects/actions.js";

/**
 * The box that requests are typed in. Its text and its preview switch outlive a reload.
 * @param {Editor} editor
 * @param {Signal<boolean>} busy
 * @param {(text: string) => boolean} say Returns whether the request could be sent.
 * @returns {(text: string) => void} Puts text back in the box, ahead of whatever is there.
 */
export function mountComposer(editor, busy, say) {
  const form = byId("composer", HTMLFormElement);
  const input = byId("request", HTMLTextAreaElement);
  const send = byId("send", HTMLButtonElement);
  const stop = byId("stop", HTMLButtonElement);
  const preview = byId("preview-first", HTMLInputElement);
  const previewKey = `preview:${editor.id}`;
  const draftKey = `draft:${editor.id}`;

  function refresh() {
    send.disabled = !input.value.trim() || editor.stream.connection.value !== "live";
    send.hidden = busy.value;
    stop.hidden = !busy.value;
  }

  /** @param {string} text */
  function write(text) {
    if (input.value !== text) input.value = text;
    sessionStorage.setItem(draftKey, text);
    refresh();
  }

  write(input.value || (sessionStorage.getItem(draftKey) ?? ""));
  preview.checked = sessionStorage.getItem(previewKey) === "true";
  preview.onchange = () => sessionStorage.setItem(previewKey, String(preview.checked));
  editor.preview.watch((open) => {
    input.placeholder = open ? "A new request discards the preview…" : "Describe a change…";
  });
  watchAll([busy, editor.stream.connection], refresh);
  watchAll([editor.selection, editor.point, editor.actors], () => showContext(editor));
  input.oninput = () => {
    input.toggleAttribute("data-typed", true);
    write(input.value);
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    input.focus();
    if (!text || !say(text)) return;
    input.toggleAttribute("data-typed", false);
    write("");
  };
  stop.onclick = () => {
    editor.stream.send({ type: "cancel" });
    input.focus();
  };
  return (text) => write(input.value ? `${text}\n${input.value}` : text);
}

/**
 * Shows what "this" and "there" will mean.
 * @param {Editor} editor
 */
function showContext(editor) {
  const { selected } = editor;
  const point = editor.point.value;
  const name = selectedGroup(editor) ?? (selected.length > 1 ? counted(selected.length, "object") : selected[0]?.label);
  /** @type {(symbol: string, text: string, title: string, clear: HTMLElement) => HTMLElement} */
  const chip = (symbol, text, title, clear) =>
    el("span", { className: "chip", title }, icon(symbol), el("span", {}, text), clear);
  const clearSelection = iconButton("close", "Clear the selection", () => editor.select([], point));
  const clearPoint = iconButton("close", "Clear the point", () => editor.select(editor.selection.value));
  const place = point && [point.X, point.Y, point.Z].map(Math.round).join(", ");
  fill(
    byId("context", HTMLElement),
    name && chip("cube", name, "What “this” refers to", clearSelection),
    place && chip("pin", place, "What “there” refers to", clearPoint),
  );
}
