/** @import { Editor } from "../editor.js" */
import { byId, el, fill } from "../lib/dom.js";
import { inWords, messageOf } from "../lib/format.js";
import { toast, toastError } from "../lib/toast.js";
import * as api from "../service/api.js";

/** @typedef {{properties: {params: {properties: {kind: {enum: string[], default: string}}}}}} GenerateSchema */

const SEEDS = 10_000;

/**
 * The form for the room generator. It keeps what was entered, so that another seed is one click away.
 * @param {Editor} editor
 * @returns {() => void} Opens it.
 */
export function mountRoomDialog(editor) {
  const dialog = byId("room", HTMLDialogElement);
  const form = byId("room-form", HTMLFormElement);
  const kinds = byId("room-kinds", HTMLElement);
  const seed = byId("room-seed", HTMLInputElement);
  const build = byId("build-room", HTMLButtonElement);
  const problem = byId("room-problem", HTMLElement);

  async function loadKinds() {
    const generate = (await api.tools()).find(({ name }) => name === "generate");
    if (!generate) return;
    const { kind } = /** @type {GenerateSchema} */ (generate.parameters).properties.params.properties;
    const choices = kind.enum.map((value) => {
      const radio = el("input", { type: "radio", name: "kind", value, checked: value === kind.default });
      return el("label", {}, radio, inWords(value));
    });
    fill(kinds, ...choices);
  }

  /** @param {unknown} error */
  function explain(error) {
    if (dialog.open) problem.textContent = messageOf(error);
    else toastError(error);
  }

  form.onsubmit = async (event) => {
    event.preventDefault();
    const params = { kind: new FormData(form).get("kind"), width: length("room-width"), depth: length("room-depth") };
    problem.textContent = "";
    build.disabled = true;
    build.textContent = "Building…";
    await editor
      .edit("generate", { generator: "room", seed: seed.value.trim() || null, params })
      .then(({ summary }) => {
        dialog.close();
        toast(summary);
      }, explain);
    build.disabled = false;
    build.textContent = "Build";
  };
  byId("shuffle-seed", HTMLButtonElement).onclick = () => {
    seed.value = String(Math.floor(Math.random() * SEEDS));
  };
  byId("cancel-room", HTMLButtonElement).onclick = () => dialog.close();

  return async () => {
    problem.textContent = "";
    if (!kinds.childElementCount) await loadKinds().catch(toastError);
    if (kinds.childElementCount) dialog.showModal();
  };
}

/** @param {string} id Of a field, in which a bare number is metres. */
function length(id) {
  const text = byId(id, HTMLInputElement).value.trim();
  return /^[\d.,]+$/.test(text) ? `${text} m` : text || undefined;
}
