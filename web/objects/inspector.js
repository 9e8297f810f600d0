/** @import { Editor } from "../editor.js" */
/** @import { Actor } from "../service/types.js" */
/** @import { Camera } from "../viewport/camera.js" */
/** @import { Field } from "./fields.js" */
import { byId, el, fill } from "../lib/dom.js";
import { counted, inWords } from "../lib/format.js";
import { watchAll } from "../lib/signal.js";
import { actorForm } from "./actor-form.js";
import { sceneForm } from "./scene-form.js";

/**
 * @param {Editor} editor
 * @param {Camera} camera
 */
export function mountInspector(editor, camera) {
  const body = byId("inspector-body", HTMLElement);
  /** @type {Field<Actor> | null} */
  let form = null;
  let builtFor = "";

  byId("inspector-focus", HTMLButtonElement).onclick = () => camera.focusSelection();
  byId("remove", HTMLButtonElement).onclick = () => editor.removeSelected();

  watchAll([editor.selection, editor.actors, editor.catalogue], () => {
    const { selected } = editor;
    const actor = selected.length === 1 ? selected[0] : undefined;
    const several = selected.length > 1;
    const title = actor ? inWords(actor.asset ?? actor.class) : several ? counted(selected.length, "object") : "Scene";
    byId("inspector-title", HTMLElement).textContent = title;
    byId("inspector-actions", HTMLElement).hidden = !selected.length;

    // The form is kept while it suits the actor, so that focus and half-typed text survive other changes.
    const shape = JSON.stringify([actor?.id, several, !actor?.bounds, actor?.light?.units, !editor.catalogue.value]);
    if (shape !== builtFor) {
      builtFor = shape;
      form = actor ? actorForm(editor, actor) : null;
      const hint = el("p", { className: "hint" }, "Call them “these” in a request, or select one to edit it.");
      fill(body, form?.element ?? (several ? hint : sceneForm(editor)));
    }
    if (actor) form?.show(actor);
  });
}
