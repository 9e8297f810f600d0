/** @import { Editor } from "../editor.js" */
import { watchAll } from "../lib/signal.js";
import { toast } from "../lib/toast.js";
import { sceneUrl } from "../shell/scenes.js";
import { levelOnceRead } from "./waiting.js";

const ARRIVAL_KEY = "followed-level";

/**
 * Goes along with the person at the editor: to what they select, and to the next level that they open.
 * @param {Editor} editor
 */
export function followEditor(editor) {
  followSelection(editor);
  let wasOpen = false;
  editor.engine.watch(async (engine) => {
    if (!engine?.scene) return;
    if (engine.scene === editor.id) {
      wasOpen = true;
      if (sessionStorage.getItem(ARRIVAL_KEY)) toast(`Unreal opened ${engine.level}, and the page followed.`, "eye");
      sessionStorage.removeItem(ARRIVAL_KEY);
    } else if (wasOpen) {
      wasOpen = false;
      const id = await levelOnceRead();
      wasOpen ||= !id; // The next change of status tries again.
      if (!id || id === editor.id) return;
      sessionStorage.setItem(ARRIVAL_KEY, "true");
      location.replace(sceneUrl(id));
    }
  });
}

/** @param {Editor} editor */
function followSelection(editor) {
  let followed = "";
  watchAll([editor.engine, editor.actors], () => {
    // An actor that was just placed can be reported as selected before it is reported at all.
    const ids = editor.level?.selection.filter((id) => editor.actors.value.has(id));
    if (!ids || String(ids) === followed) return;
    followed = String(ids);
    editor.select(ids, editor.point.value);
  });
}
