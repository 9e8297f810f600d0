/** @import { Editor } from "../editor.js" */
/** @import { AssetKind } from "../service/types.js" */
import { button, byId, el, fill, isComposing } from "../lib/dom.js";
import { counted, inWords, matches } from "../lib/format.js";
import { perform } from "./actions.js";
import { mountImportDialog } from "./import-dialog.js";

const OWN = "yours";
const COLUMNS = 2; // as #asset-list in assets.css

/**
 * The catalogue, for adding an object or replacing the selection without words.
 * @param {Editor} editor
 */
export function mountAssetPicker(editor) {
  const popover = byId("assets", HTMLElement);
  const filter = byId("asset-filter", HTMLInputElement);
  const list = byId("asset-list", HTMLElement);
  const categories = byId("asset-categories", HTMLElement);
  /** @type {string[]} What the chosen asset replaces. Empty when it is added. */
  let target = [];
  let category = "";

  /** @param {string} asset */
  function use(asset) {
    if (target.length) perform(editor, "replace", { target, asset });
    else perform(editor, "add", { asset });
  }

  /** @type {(asset: string, text: string, title?: string) => HTMLElement} */
  function assetButton(asset, text, title = "") {
    const onclick = () => {
      popover.hidePopover();
      use(asset);
    };
    return button({ title, onclick }, text);
  }

  /** @param {string} name Empty for all. */
  function categoryChoice(name) {
    const onchange = () => {
      category = name;
      filter.value = "";
      drawList();
    };
    const radio = el("input", { type: "radio", name: "category", checked: name === category, onchange });
    return el("label", {}, radio, inWords(name || "all"));
  }

  function drawList() {
    const all = editor.catalogue.value?.assets ?? [];
    const query = filter.value.trim();
    /** @param {AssetKind[]} assets */
    const buttons = (assets) => assets.map(({ name, description }) => assetButton(name, inWords(name), description));
    const sections = (category ? [category] : categoriesOf(all)).flatMap((name) => [
      el("h3", {}, inWords(name)),
      ...buttons(all.filter((asset) => asset.category === name)),
    ]);
    const found = query ? buttons(ranked(all, query)) : sections;
    // The service also knows words by their meaning, and explains itself if it has nothing.
    const otherwise = [el("p", { className: "hint" }, "No asset has that name."), assetButton(query, `Try “${query}”`)];
    fill(list, ...(found.length || !query ? found : otherwise));
    list.scrollTop = 0;
  }

  function draw() {
    fill(categories, ...["", ...categoriesOf(editor.catalogue.value?.assets ?? [])].map(categoryChoice));
    drawList();
  }

  byId("add-object", HTMLButtonElement).onclick = () => {
    target = [];
    filter.placeholder = "Add an object";
  };
  byId("replace", HTMLButtonElement).onclick = () => {
    const [first, second] = editor.selected;
    target = editor.selection.value;
    filter.placeholder = `Replace ${second ? counted(target.length, "object") : `the ${first?.label}`} with…`;
  };
  const openImport = mountImportDialog(editor);
  byId("open-import", HTMLButtonElement).onclick = () => {
    popover.hidePopover();
    openImport(target.length ? "Replace with it" : "Add it to the scene", use);
  };
  filter.oninput = () => {
    category = "";
    draw();
  };
  filter.onkeydown = (event) => {
    if (!["Enter", "ArrowDown"].includes(event.key) || isComposing(event)) return;
    event.preventDefault();
    if (event.key === "ArrowDown") list.querySelector("button")?.focus();
    else if (filter.value.trim()) list.querySelector("button")?.click();
  };
  list.onkeydown = (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -COLUMNS, ArrowDown: COLUMNS }[event.key];
    if (!move) return;
    event.preventDefault();
    const buttons = [...list.querySelectorAll("button")];
    const at = buttons.findIndex((each) => each.matches(":focus"));
    (buttons[Math.min(at + move, buttons.length - 1)] ?? filter).focus();
  };
  popover.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    filter.value = "";
    draw();
    editor.loadCatalogue(); // for what was composed since, in any scene
  });
  editor.catalogue.watch(draw);
}

/** @param {AssetKind[]} assets */
function categoriesOf(assets) {
  const names = [...new Set(assets.map(({ category }) => category))].sort();
  return names.includes(OWN) ? [OWN, ...names.filter((name) => name !== OWN)] : names;
}

/**
 * Those whose name fits come first, the closest at the top; then those whose synonym, category or description does.
 * @param {AssetKind[]} assets
 * @param {string} query
 */
function ranked(assets, query) {
  /** @param {AssetKind} asset */
  const rank = ({ name }) => {
    const [words, wanted] = [name, query].map((text) => ` ${text.replaceAll("_", " ").toLowerCase()}`);
    const fits = [words === wanted, words?.endsWith(`${wanted}`), words?.includes(`${wanted}`), matches(name, query)];
    return [...fits, true].indexOf(true);
  };
  const found = assets.filter(({ name, synonyms, category, description }) =>
    matches(`${name} ${synonyms.join(" ")} ${category} ${description}`, query),
  );
  return found.sort((a, b) => rank(a) - rank(b));
}
