/** @import { Editor } from "../editor.js" */
import { byId } from "../lib/dom.js";
import { watchAll } from "../lib/signal.js";

const CONNECTIONS = { connecting: "Connecting…", live: "Live", reconnecting: "Reconnecting…", missing: "No scene" };

/** @param {Editor} editor */
export function mountHeader(editor) {
  const undo = byId("undo", HTMLButtonElement);
  const redo = byId("redo", HTMLButtonElement);
  undo.onclick = () => editor.undo();
  redo.onclick = () => editor.travel("redo");

  editor.scene.watch((scene) => {
    if (!scene) return;
    document.title = `${scene.name} · Scenewright`;
    document.body.toggleAttribute("data-level", editor.isLevel);
    byId("scene-name", HTMLElement).textContent = scene.name;
  });
  watchAll([editor.scene, editor.preview, editor.editable], () => {
    undo.disabled = !(editor.scene.value?.can_undo && editor.editable.value) && !editor.preview.value;
    redo.disabled = !(editor.scene.value?.can_redo && editor.editable.value);
  });

  editor.stream.connection.watch((connection) => {
    document.body.dataset.connection = connection;
    byId("connection", HTMLElement).textContent = CONNECTIONS[connection];
  });

  editor.model.watch((model) => {
    if (!model) return;
    const button = byId("open-settings", HTMLButtonElement);
    button.dataset.state = model.failed ? "failed" : model.ready ? "ready" : "waiting";
    button.title = `${model.name}\n${model.destination}`;
    byId("model-name", HTMLElement).textContent = model.name.split(/[/\\]/).at(-1) ?? "";
    byId("destination", HTMLElement).textContent = model.destination;
  });

  // A wide window shows the objects beside the viewport, and has no tab for them.
  matchMedia("(width >= 1240px)").onchange = ({ matches }) => {
    if (matches && byId("tab-objects", HTMLInputElement).checked) byId("tab-chat", HTMLInputElement).checked = true;
  };
}
