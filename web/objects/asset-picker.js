/** @import { Editor } from "../editor.js" */
/** @import { AssetKind } from "../service/types.js" */
import { byId, el, fill, isComposing } from "../lib/dom.js";
import { inWords, matches } from "../lib/format.js";
import { toastError } from "../lib/toast.js";

/**
 * The catalogue, for adding an object without words.
 * @param {Editor} editor
 */
export function mountAssetPicker(editor) {
  const popover = byId("assets", HTMLElement);
  const filter = byId("asset-filter", HTMLInputElement);
  const list = byId("asset-list", HTMLElement);

  /** @param {AssetKind} asset */
  function assetButton({ name, description }) {
    const onclick = () => {
      popover.hidePopover();
      editor.edit("add", { asset: name }).then(({ changes }) => editor.select(changes.added), toastError);
    };
    return el("button", { type: "button", title: description, onclick }, inWords(name));
  }

  function draw() {
    const all = editor.catalogue.value?.assets ?? [];
    const found = all.filter(({ name, category }) => matches(`${name} ${category}`, filter.value));
    const sections = [...new Set(found.map(({ category }) => category))].flatMap((category) => [
      el("h3", {}, inWords(category)),
      ...found.filter((asset) => asset.category === category).map(assetButton),
    ]);
    fill(list, ...sections, !found.length && el("p", { className: "hint" }, "No asset has that name."));
  }

  filter.oninput = draw;
  filter.onkeydown = (event) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    list.querySelector("button")?.click();
  };
  popover.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    filter.value = "";
    draw();
  });
  editor.catalogue.watch(draw);
}
