/** @import { Editor } from "../editor.js" */
import { button, byId, el, fill, icon, saveFile } from "../lib/dom.js";
import { messageOf } from "../lib/format.js";
import { toast, toastError } from "../lib/toast.js";
import * as api from "../service/api.js";

/**
 * @typedef {object} Format
 * @property {string} path Under the scene's own.
 * @property {string} title
 * @property {string} detail
 * @property {boolean} [latestOnly] It cannot be had of an earlier revision.
 * @property {boolean} [stageOnly] It cannot be had of a level in Unreal.
 */

/** @type {Format[]} */
const FORMATS = [
  { path: "scene.glb", title: "GLB", detail: "For Blender, game engines and the web" },
  { path: "scene.usdz", title: "USD", detail: "A .usdz with materials, lights and physics" },
  { path: "archive.scenewright", title: "Archive", detail: "With its history, for another Scenewright" },
  {
    path: `layout.csv${(1.5).toLocaleString().includes(",") ? "?decimal=comma" : ""}`,
    title: "Spreadsheet",
    detail: "A CSV layout, to edit and drop back in",
  },
  { path: "animated.glb", title: "Animated GLB", detail: "The scene with its latest motion" },
  { path: "motion.bvh", title: "BVH", detail: "The latest walk of a person" },
  { path: "mjcf.zip", title: "MuJoCo", detail: "A zip of scene.xml and its meshes" },
  {
    path: "script",
    title: "Python script",
    detail: "Rebuilds the scene with no model",
    latestOnly: true,
    stageOnly: true,
  },
];

/** @type {(scene: string, path: string, query: URLSearchParams) => Promise<void>} */
export async function saveExport(scene, path, query) {
  const { file, name, notes } = await api.exported(scene, path, query);
  saveFile(file, name);
  if (notes) toast(notes, "eye");
}

/**
 * The Export menu. It has no plain links, since a browser would not show why an export was refused.
 * @param {Editor} editor
 * @returns {(revision: number) => void} Opens it for a revision.
 */
export function mountExport(editor) {
  const menu = byId("export", HTMLElement);
  const problem = byId("export-problem", HTMLElement);
  /** @type {number | null} */
  let revision = null;

  /** @param {Format} format */
  function item({ path, title, detail }) {
    const text = el("span", {}, el("b", {}, title), el("small", {}, detail));
    const start = button({ className: "item" }, text, icon("download"));
    start.onclick = async () => {
      problem.textContent = "";
      start.disabled = true;
      fill(start, text, el("i", { className: "spinner" }));
      try {
        const query = new URLSearchParams(revision === null ? {} : { revision: `${revision}` });
        if (byId("export-cutaway", HTMLInputElement).checked) query.set("cutaway", "true");
        await saveExport(editor.id, path, query);
        if (start.isConnected) menu.hidePopover();
      } catch (error) {
        if (menu.matches(":popover-open")) problem.textContent = messageOf(error);
        else toastError(error);
      }
      start.disabled = false;
      fill(start, text, icon("download"));
    };
    return start;
  }

  menu.addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") {
      revision = null;
      return;
    }
    const offered = FORMATS.filter(
      ({ latestOnly, stageOnly }) => !(latestOnly && revision !== null) && !(stageOnly && editor.isLevel),
    );
    problem.textContent = "";
    byId("export-title", HTMLElement).textContent = revision === null ? "Export" : `Export revision ${revision}`;
    fill(byId("export-formats", HTMLElement), ...offered.map(item));
  });

  return (wanted) => {
    menu.hidePopover();
    revision = wanted;
    menu.showPopover();
  };
}
