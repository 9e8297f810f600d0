/** @import { Editor } from "../editor.js" */
import { button, el, icon } from "../lib/dom.js";
import { toast, toastError } from "../lib/toast.js";
import { sceneCheck } from "./check.js";
import { mountRoomDialog } from "./room-dialog.js";

/** @type {[name: string, symbol: string, hour: number][]} */
const TIMES = [
  ["Morning", "sunrise", 8],
  ["Noon", "sun", 12.5],
  ["Evening", "sunset", 18.5],
  ["Night", "moon", 23],
];
const SIMULATED_SECONDS = 3;

/**
 * What the inspector offers while nothing is selected.
 * @param {Editor} editor
 */
export function sceneForm(editor) {
  /** @type {(tool: string, args: object) => () => void} */
  const run = (tool, args) => () => editor.edit(tool, args).then(({ summary }) => toast(summary), toastError);
  const times = TIMES.map(([name, symbol, time]) => button({ onclick: run("light", { time }) }, icon(symbol), name));
  const simulate = button(
    { className: "plain", onclick: run("simulate", { seconds: SIMULATED_SECONDS }) },
    icon("play"),
    "Run physics",
  );
  editor.scene.watch(() => {
    simulate.title = editor.isLevel ? "Moves only what was added here. For anything else, name it in a request" : "";
  });
  const check = sceneCheck(editor);
  return el(
    "div",
    { className: "properties" },
    check.report, // above the buttons, which then stay under the pointer
    el("fieldset", { className: "times", ariaLabel: "Time of day" }, ...times),
    el("div", { className: "buttons" }, simulate, check.start),
    button({ className: "plain", onclick: mountRoomDialog(editor) }, icon("home"), "Build a room"),
  );
}
