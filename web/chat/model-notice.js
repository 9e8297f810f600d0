/** @import { Editor } from "../editor.js" */
import { byId, showFraction } from "../lib/dom.js";
import { toastError } from "../lib/toast.js";
import * as api from "../service/api.js";

/**
 * Says why requests cannot be answered yet: a download, a load or a failure.
 * @param {Editor} editor
 */
export function mountModelNotice(editor) {
  const notice = byId("model-notice", HTMLElement);
  const retry = byId("retry-model", HTMLButtonElement);
  editor.model.watch((model) => {
    notice.hidden = !model || model.ready;
    if (!model) return;
    notice.classList.toggle("failed", model.failed);
    retry.hidden = !model.failed;
    const progress = model.failed ? null : model.progress;
    byId("model-headline", HTMLElement).textContent = model.failed
      ? "The model is not ready"
      : "Getting the model ready";
    byId("model-percent", HTMLElement).textContent = progress === null ? "" : `${Math.floor(progress * 100)}%`;
    byId("model-detail", HTMLElement).textContent = model.detail;
    showFraction(byId("model-bar", HTMLProgressElement), progress);
  });
  retry.onclick = () =>
    api
      .modelSettings()
      .then(({ base_url, model }) => api.chooseModel({ base_url, model: model || null }))
      .catch(toastError);
}
