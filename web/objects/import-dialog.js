/** @import { Editor } from "../editor.js" */
/** @import { ImportedAsset } from "../service/types.js" */
import { byId, el, fill, icon } from "../lib/dom.js";
import { counted, inWords, messageOf, rounded } from "../lib/format.js";
import { toast, toastError } from "../lib/toast.js";
import * as api from "../service/api.js";

/** @param {File} file */
const pathOf = (file) => file.webkitRelativePath || file.name;

/**
 * The form that uploads a robot or a mesh. It keeps the files, so that they can go again with other options.
 * @param {Editor} editor
 * @returns {(action: string, use: (asset: string) => void) => void} Opens it, to offer that action on the new asset.
 */
export function mountImportDialog(editor) {
  const dialog = byId("import", HTMLDialogElement);
  const form = byId("import-form", HTMLFormElement);
  const [start, accept] = [byId("start-import", HTMLButtonElement), byId("use-import", HTMLButtonElement)];
  const [problem, report] = [byId("import-problem", HTMLElement), byId("import-report", HTMLElement)];
  /** @type {File[]} */
  let files = [];
  let busy = false;
  let asset = "";

  /** @param {ImportedAsset | null} imported */
  function draw(imported = null) {
    const [first, second] = files;
    const folder = first?.webkitRelativePath.split("/")[0];
    const several = `${counted(files.length, "file")}${folder ? ` in ${folder}` : ""}`;
    byId("import-chosen", HTMLElement).textContent = second ? several : (first?.name ?? "Nothing chosen yet");
    byId("import-fields", HTMLFieldSetElement).disabled = busy;
    Object.assign(start, { hidden: !!imported, disabled: busy || !first, textContent: busy ? "Importing…" : "Import" });
    accept.hidden = report.hidden = !imported;
    problem.textContent = "";
    asset = imported?.asset ?? "";
    if (imported) fill(report, ...described(imported));
  }

  /** @param {File[]} chosen */
  function choose(chosen) {
    // A repository's history is large, and no part of the model.
    files = chosen.filter((file) => !/\/\./.test(pathOf(file)));
    draw();
  }

  for (const id of ["import-files", "import-folder"]) {
    const input = byId(id, HTMLInputElement);
    byId(`choose-${id}`, HTMLButtonElement).onclick = () => input.click();
    input.onchange = () => {
      choose([...(input.files ?? [])]);
      input.value = ""; // so that a mended file can be chosen again
      start.focus();
    };
  }
  form.oninput = () => draw();
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (asset) return accept.click();
    const upload = new FormData(form);
    for (const file of files) upload.append("file", file, pathOf(file));
    busy = true;
    draw();
    const outcome = await api.importAsset(upload).catch(messageOf);
    busy = false;
    if (typeof outcome === "string") {
      draw();
      problem.textContent = outcome;
      if (!dialog.open) toastError(outcome);
      return start.focus();
    }
    draw(outcome);
    editor.loadCatalogue();
    if (!dialog.open) toast(`${inWords(asset)} is imported. Find it under “Yours”.`);
    accept.focus();
  };
  byId("close-import", HTMLButtonElement).onclick = () => dialog.close();

  return (action, use) => {
    if (!busy) {
      form.reset();
      choose([]);
    }
    accept.textContent = action;
    accept.onclick = () => {
      dialog.close();
      use(asset);
    };
    dialog.showModal();
  };
}

/** @param {ImportedAsset} imported */
function described({ asset, size, mass, joints, bolted, notes }) {
  const facts = [
    `${[size.X, size.Y, size.Z].map((side) => rounded(side, 1)).join(" × ")} cm`,
    `${Number(mass.toPrecision(3))} kg`,
    joints.length > 0 && counted(joints.length, "joint"),
    bolted && "bolted down",
  ];
  return [
    el("h3", {}, icon("check"), `Imported as ${asset}`),
    el("p", {}, facts.filter(Boolean).join(" · ")),
    notes.length > 0 && el("ul", { ariaLabel: "Notes" }, ...notes.map((note) => el("li", {}, note))),
  ];
}
