/** @import { Editor } from "../editor.js" */
/** @import { Revision } from "../service/types.js" */
import { byId, el, fill, icon } from "../lib/dom.js";
import { counted, when } from "../lib/format.js";
import { toastError } from "../lib/toast.js";
import * as api from "../service/api.js";

const SHOWN_REVISIONS = 200;

/**
 * The scene's edits, newest first. Any that still stands can be gone back to.
 * @param {Editor} editor
 */
export function mountHistory(editor) {
  const tab = byId("tab-history", HTMLInputElement);
  const list = byId("revisions", HTMLElement);

  /** @type {(revision: Revision, steps: number) => HTMLElement} */
  function row({ revision, title, time, undone }, steps) {
    const state = undone ? "undone" : steps ? "past" : "current";
    const back = {
      title: `Undo ${counted(steps, "edit")}`,
      ariaLabel: `Go back to “${title}”`,
      onclick: () => editor.travel("undo", steps),
    };
    return el(
      "li",
      { className: state },
      el("div", {}, el("p", { dir: "auto" }, title), el("small", {}, `Revision ${revision} · ${when(time)}`)),
      state === "past"
        ? el("button", { type: "button", className: "plain", ...back }, icon("undo"), "Go back")
        : el("span", { className: "badge" }, undone ? "Undone" : "Current"),
    );
  }

  async function refresh() {
    const scene = editor.scene.value;
    if (!scene || !tab.checked) return;
    const revisions = await api.history(editor.id, SHOWN_REVISIONS).catch(toastError);
    if (!revisions || scene !== editor.scene.value) return;
    const edits = revisions.filter(({ kind }) => kind !== "undo" && kind !== "redo");
    const standing = edits.filter(({ undone }) => !undone);
    fill(list, ...edits.map((edit) => row(edit, standing.indexOf(edit))));
  }

  tab.onchange = refresh;
  editor.scene.watch(refresh);
}
