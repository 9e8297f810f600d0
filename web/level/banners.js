/** @import { Editor } from "../editor.js" */
/** @import { EngineStatus } from "../service/types.js" */
import { byId, write } from "../lib/dom.js";
import { watchAll } from "../lib/signal.js";
import { sceneUrl } from "../shell/scenes.js";

/**
 * Says over the picture why a level cannot be edited, and what became of an interrupted write.
 * @param {Editor} editor
 */
export function mountBanners(editor) {
  const banner = byId("trouble", HTMLElement);
  const link = byId("trouble-link", HTMLAnchorElement);
  watchAll([editor.engine, editor.editable], () => {
    const engine = editor.engine.value;
    banner.hidden = !engine || editor.editable.value;
    if (!engine || banner.hidden) return;
    const [title, detail] = troubleOf(engine, editor.id);
    write(byId("trouble-title", HTMLElement), title);
    write(byId("trouble-detail", HTMLElement), detail);
    link.hidden = !engine.scene || engine.scene === editor.id;
    link.href = sceneUrl(engine.scene ?? "");
  });
  // What failed as Unreal went is told by the banner, and is no longer so once it is back.
  editor.editable.watch(() => document.querySelector("#toasts .alert")?.remove());
  mountInterruption(editor);
}

/** @type {(engine: EngineStatus, sceneId: string) => [title: string, detail: string]} */
function troubleOf({ kind, state, detail, scene, level }, sceneId) {
  if (kind === "stage") {
    return ["This scene is a level in Unreal", "To edit it, start the service with --engine, and open it in Unreal."];
  }
  if (state === "absent") return ["Unreal is away", detail];
  if (scene && scene !== sceneId) return [`Unreal has ${level} open`, "To edit this level, open it there again."];
  return state === "playing" ? ["Unreal is playing", detail] : ["Unreal is opening a level", "It is being read."];
}

/** @param {Editor} editor */
function mountInterruption(editor) {
  const banner = byId("interruption", HTMLElement);
  const key = `dismissed:${editor.id}`;
  let text = "";
  byId("dismiss-interruption", HTMLButtonElement).onclick = () => {
    sessionStorage.setItem(key, text);
    banner.hidden = true;
  };
  watchAll([editor.engine, editor.actors], () => {
    if (!editor.level) return;
    const { unconfirmed, notice } = editor.level;
    text = unconfirmed.length ? `An edit was cut short, and may have changed ${editor.named(unconfirmed)}.` : notice;
    if (text !== sessionStorage.getItem(key)) sessionStorage.removeItem(key);
    banner.hidden = !text || text === sessionStorage.getItem(key);
    write(byId("interruption-text", HTMLElement), text);
  });
}
