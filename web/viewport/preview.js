/** @import { Editor } from "../editor.js" */
import { button, byId, el } from "../lib/dom.js";

/**
 * Says that the picture shows a change which is not part of the scene yet.
 * @param {Editor} editor
 */
export function mountPreviewBanner(editor) {
  const banner = byId("preview", HTMLElement);
  const summary = byId("preview-summary", HTMLElement);
  editor.preview.watch((preview) => {
    banner.hidden = !preview;
    banner.querySelector("fieldset")?.remove();
    if (!preview) return;
    summary.textContent = summary.title = previewedChange(preview.summary);
    banner.append(verdictButtons(editor, preview.id));
  });
}

/**
 * @param {Editor} editor
 * @param {string} preview
 */
export function verdictButtons(editor, preview) {
  /** @param {"accept" | "discard"} verdict */
  const decide = (verdict) => async () => {
    buttons.disabled = true;
    await editor.decide(preview, verdict);
    buttons.disabled = editor.preview.value?.id !== preview;
  };
  const buttons = el(
    "fieldset",
    { className: "verdict" },
    button({ className: "primary", onclick: decide("accept") }, "Accept"),
    button({ className: "plain", onclick: decide("discard") }, "Discard"),
  );
  return buttons;
}

/** @param {string} summary Its opening words are left to the heading above it. */
export function previewedChange(summary) {
  return summary.replace("Preview, not kept yet: ", "");
}
