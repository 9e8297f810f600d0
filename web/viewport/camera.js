/** @import { Editor } from "../editor.js" */
/** @import { Orbit } from "./orbit.js" */
import { Signal } from "../lib/signal.js";
import { framed, orbitFrom, widened } from "./orbit.js";

/** This viewer's camera. It follows the scene's saved view until it is moved, and again when that view changes. */
export class Camera {
  /** Null while following. */
  moved = new Signal(/** @type {Orbit | null} */ (null));
  /** The viewport's, in CSS pixels. */
  size = new Signal({ width: 960, height: 540 });
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.view.watch(() => this.reset());
  }

  /** As a scene saves it, for a picture of any shape. */
  get view() {
    return this.moved.value?.view ?? this.#editor.view.value;
  }

  /** As this viewport draws it. */
  get fittedView() {
    return this.view && widened(this.view, this.#aspect);
  }

  get #aspect() {
    return this.size.value.width / this.size.value.height;
  }

  /** @param {(orbit: Orbit) => Orbit} change */
  move(change) {
    const { view } = this;
    if (!view) return;
    const { distance } = this.moved.value ?? orbitFrom(view, this.#editor.actors.value.values());
    const next = change({ view: widened(view, this.#aspect), distance });
    this.moved.value = { ...next, view: { ...next.view, fov: view.fov } };
  }

  reset() {
    this.moved.value = null;
  }

  focusSelection() {
    const boxes = this.#editor.selected.map(({ bounds, location }) => bounds ?? { min: location, max: location });
    if (boxes.length) this.move((orbit) => framed(orbit, boxes, this.#aspect));
  }
}
