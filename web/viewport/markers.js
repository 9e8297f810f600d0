/** @import { Editor } from "../editor.js" */
/** @import { Signal } from "../lib/signal.js" */
/** @import { FrameHeader, Vector } from "../service/types.js" */
import { byId, el, fill } from "../lib/dom.js";
import { watchAll } from "../lib/signal.js";
import { centreOf, project } from "./orbit.js";

/**
 * Marks the clicked point, and numbers a question's candidates, where the shown frame has them.
 * @param {Editor} editor
 * @param {Signal<FrameHeader | null>} shown
 */
export function mountMarkers(editor, shown) {
  const layer = byId("markers", HTMLElement);

  /** @type {(point: Vector | null | undefined, className: string, text?: string) => HTMLElement | null} */
  function marker(point, className, text) {
    const frame = shown.value;
    const place = frame && point && project(frame.view, point);
    if (!place) return null;
    const element = el("span", { className }, text);
    element.style.left = `${50 + place.right * 100}%`;
    element.style.top = `${50 + (place.down * 100 * frame.width) / frame.height}%`;
    return element;
  }

  watchAll([shown, editor.point, editor.candidates], () => {
    const numbers = editor.candidates.value.map((id, index) => {
      const actor = editor.actors.value.get(id);
      return marker(actor?.bounds ? centreOf(actor.bounds) : actor?.location, "number", String(index + 1));
    });
    fill(layer, marker(editor.point.value, "point"), ...numbers);
  });
}
