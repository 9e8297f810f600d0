/** @import { Editor } from "../editor.js" */
/** @import { Orbit } from "./orbit.js" */
import { Signal } from "../lib/signal.js";
import { framed, orbitFrom } from "./orbit.js";

/** This viewer's camera. It follows the scene's saved view until it is moved, and again when that view changes. */
export class Camera {
  /** Null while following. */
  moved = new Signal(/** @type {Orbit | null} */ (null));
  size = new Signal({ width: 960, height: 540 });
  #editor;

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.stream.on("changes", ({ view }) => view && this.reset());
  }

  get view() {
    return this.moved.value?.view ?? this.#editor.scene.value?.view ?? null;
  }

  /** @param {(orbit: Orbit) => Orbit} change */
  move(change) {
    const { view } = this;
    if (view) this.moved.value = change(this.moved.value ?? orbitFrom(view, this.#editor.actors.value.values()));
  }

  reset() {
    this.moved.value = null;
  }

  focusSelection() {
    const boxes = this.#editor.selected.map(({ bounds, location }) => bounds ?? { min: location, max: location });
    const { width, height } = this.size.value;
    if (boxes.length) this.move((orbit) => framed(orbit, boxes, width / height));
  }
}
