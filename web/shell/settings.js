/** @import { Editor } from "../editor.js" */
/** @import { ModelChoice, ModelSettings } from "../service/types.js" */
import { byId, el, fill } from "../lib/dom.js";
import { counted, messageOf } from "../lib/format.js";
import { toastError } from "../lib/toast.js";
import * as api from "../service/api.js";

/** @type {Record<string, string>} */
const ENDPOINTS = { openai: "https://api.openai.com/v1", ollama: "http://localhost:11434/v1" };

/** @type {(a: string | null | undefined, b: string | null) => boolean} */
const sameEndpoint = (a, b) => a?.replace(/\/+$/, "") === b?.replace(/\/+$/, "");

/** @param {string | null} url */
function providerOf(url) {
  if (url === null) return "local";
  return Object.keys(ENDPOINTS).find((name) => sameEndpoint(ENDPOINTS[name], url)) ?? "custom";
}

/** @param {string | null} url */
function destinationOf(url) {
  if (url === null) return "Text and pictures stay on the computer that runs Scenewright.";
  const host = URL.canParse(url) && new URL(url).host;
  const pictures = "So do pictures of it, when the model asks, unless SCENEWRIGHT_SEND_PICTURES is false.";
  return `Requests and descriptions of the scene go to ${host || "the endpoint that you enter"}. ${pictures}`;
}

/**
 * The dialog that picks the model. A key goes to the service once, and is never shown again.
 * @param {Editor} editor
 */
export function mountSettings(editor) {
  const dialog = byId("settings", HTMLDialogElement);
  const form = byId("settings-form", HTMLFormElement);
  const provider = /** @type {RadioNodeList} */ (form.elements.namedItem("provider"));
  const url = byId("endpoint", HTMLInputElement);
  const model = byId("model", HTMLInputElement);
  const key = byId("key", HTMLInputElement);
  const forget = byId("forget-key", HTMLInputElement);
  const offered = byId("offered-models", HTMLDataListElement);
  const hint = byId("model-hint", HTMLElement);
  const problem = byId("settings-problem", HTMLElement);
  /** @type {ModelSettings | null} */
  let saved = null;

  const endpoint = () => (provider.value === "local" ? null : url.value.trim());

  /** @returns {ModelChoice} */
  function choice() {
    const api_key = key.value.trim() || (forget.checked ? "" : null);
    return { base_url: endpoint(), model: model.value.trim() || null, api_key };
  }

  function showEndpoint() {
    const hasKey = Boolean(saved?.has_key && sameEndpoint(saved.base_url, endpoint()));
    key.placeholder = hasKey ? "Saved. Leave empty to keep it" : "If the endpoint needs one";
    byId("forget-key-row", HTMLElement).hidden = !hasKey;
    forget.checked &&= hasKey;
    byId("settings-destination", HTMLElement).textContent = destinationOf(endpoint());
  }

  function showProvider() {
    const local = provider.value === "local";
    const current = saved && providerOf(saved.base_url) === provider.value ? saved : null;
    url.value = current?.base_url ?? ENDPOINTS[provider.value] ?? "";
    url.required = !local;
    model.value = current?.model ?? "";
    model.placeholder = local ? "The default model" : "The model’s name";
    hint.textContent = local
      ? "A GGUF model, by hub name or path. It is downloaded once."
      : "It must support tool calling.";
    // A key that was typed for one provider must not travel to the next.
    key.value = problem.textContent = "";
    forget.checked = false;
    byId("endpoint-fields", HTMLElement).hidden = byId("list-models", HTMLElement).hidden = local;
    fill(offered);
    showEndpoint();
  }

  /** @param {() => Promise<void>} work */
  async function attempt(work) {
    if (form.ariaBusy) return;
    problem.textContent = "";
    form.ariaBusy = "true";
    await work().catch((error) => {
      problem.textContent = messageOf(error);
    });
    form.ariaBusy = null;
  }

  byId("open-settings", HTMLButtonElement).onclick = () =>
    api.modelSettings().then((settings) => {
      saved = settings;
      provider.value = providerOf(settings.base_url);
      showProvider();
      dialog.showModal();
    }, toastError);

  byId("list-models", HTMLButtonElement).onclick = () =>
    url.reportValidity() &&
    attempt(async () => {
      const names = await api.listModels(choice());
      fill(offered, ...names.map((value) => el("option", { value })));
      hint.textContent = `The endpoint offers ${counted(names.length, "model")}.`;
      if (names.length === 1) model.value ||= names[0] ?? "";
      model.focus();
    });

  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(async () => {
      editor.model.value = (await api.chooseModel(choice())).status;
      dialog.close();
    });
  };
  byId("providers", HTMLElement).onchange = showProvider;
  byId("cancel-settings", HTMLButtonElement).onclick = () => dialog.close();
  url.oninput = showEndpoint;
  dialog.onclose = () => form.reset();
}
