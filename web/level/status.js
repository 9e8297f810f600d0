/** @import { Editor } from "../editor.js" */
/** @import { EngineStatus } from "../service/types.js" */
import { byId, el, fill, write } from "../lib/dom.js";
import { counted, listed } from "../lib/format.js";
import { watchAll } from "../lib/signal.js";
import { perform } from "../objects/actions.js";
import { sceneUrl } from "../shell/scenes.js";

const STATES = { ready: "Connected", playing: "Playing", absent: "Away" };
const LINKS = { stage: "Stage", "remote-control": "Remote Control", spear: "SPEAR" };

/**
 * How things stand in Unreal: the header's status and its details, saving, and purging.
 * @param {Editor} editor
 */
export function mountStatus(editor) {
  const chip = byId("open-engine", HTMLButtonElement);
  const save = byId("save-level", HTMLButtonElement);
  const purge = byId("purge", HTMLButtonElement);
  const link = byId("engine-level-link", HTMLAnchorElement);
  let described = "";

  /** @type {(control: HTMLButtonElement, action: string, verb?: string) => void} */
  function acts(control, action, verb) {
    control.onclick = async () => {
      if (control.ariaBusy) return;
      control.ariaBusy = "true";
      await perform(editor, "level", { action }, verb);
      control.ariaBusy = null;
    };
  }
  const details = byId("engine", HTMLElement);
  details.addEventListener("beforetoggle", () => details.style.setProperty("--left", `${chip.offsetLeft}px`));
  acts(save, "save");
  acts(purge, "purge", "Purge");

  watchAll([editor.engine, editor.editable], () => {
    const engine = editor.engine.value;
    chip.hidden = !engine || engine.kind === "stage";
    if (!engine) return;
    const { level } = editor;
    chip.dataset.state = engine.state;
    byId("engine-level", HTMLElement).textContent = engine.level;
    write(byId("engine-state", HTMLElement), STATES[engine.state]);
    write(byId("engine-detail", HTMLElement), engine.detail);
    link.hidden = !engine.scene || Boolean(level);
    link.href = sceneUrl(engine.scene ?? "");

    save.hidden = !level?.editor || !level.unsaved.length;
    save.title = `Unsaved in Unreal: ${listed(engine.unsaved)}`;
    byId("removed", HTMLElement).hidden = !level?.removed;
    byId("removed-count", HTMLElement).textContent = `${counted(engine.removed, "removed actor")}, only hidden`;
    save.disabled = purge.disabled = !editor.editable.value;

    const facts = factsOf(engine);
    if (String(facts) === described) return;
    described = String(facts);
    fill(byId("engine-facts", HTMLElement), ...facts.flatMap(([name, is]) => [el("dt", {}, name), el("dd", {}, is)]));
    const limits = limitsOf(engine);
    byId("engine-limits-section", HTMLElement).hidden = !limits.length;
    fill(byId("engine-limits", HTMLElement), ...limits.map((limit) => el("li", {}, limit)));
  });
}

/** @param {EngineStatus} engine */
function factsOf({ kind, state, address, version, level, editor, unsaved, indexed, capabilities }) {
  const facts = [
    ["Link", `${LINKS[kind]}${address ? ` at ${address}` : ""}`],
    ["Version", version?.split("-")[0]],
    ["Level", level && `${level}, in ${editor ? "the editor" : "a running game"}`],
    ["Unsaved", editor && (listed(unsaved) || "Nothing")],
    ["Passes", capabilities.passes.join(", ")],
    ["API", state === "ready" && !indexed && "Still being read, so a search may miss functions"],
  ];
  return facts.flatMap(([name, is]) => (is ? [[name, is]] : []));
}

/** @param {EngineStatus} engine */
function limitsOf({ capabilities, editor, level }) {
  return [
    !capabilities.same_frame_reads && "Hold a frame: a change is read back in a later one.",
    !capabilities.single_step && "Step one frame at a time.",
    !capabilities.forking && "Try a change on a copy: a preview is put into the level, and taken out again.",
    level !== null && !editor && "Save: a running game keeps no edits.",
  ].filter((limit) => limit !== false);
}
