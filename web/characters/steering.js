// Steering a person with the keyboard. The whole walk is one tool call, and so one undo step.

/** @import { Editor } from "../editor.js" */
/** @import { Camera } from "../viewport/camera.js" */
import { button, byId, el, icon } from "../lib/dom.js";
import { perform } from "../objects/actions.js";
import * as api from "../service/api.js";

/** @type {Record<string, [ahead: number, right: number]>} By the key's place, whatever the layout. */
const WAYS = {
  KeyW: [1, 0],
  ArrowUp: [1, 0],
  KeyS: [-1, 0],
  ArrowDown: [-1, 0],
  KeyA: [0, -1],
  ArrowLeft: [0, -1],
  KeyD: [0, 1],
  ArrowRight: [0, 1],
};
/** The service ends the walk if it hears nothing for some seconds. */
const HEARTBEAT_MS = 400;

/** @type {(editor: Editor, camera: Camera) => void} */
export function mountSteering(editor, camera) {
  /** @type {Set<string>} */
  const held = new Set();
  const done = button({ className: "plain", onclick: () => end() }, icon("check"), "Done");
  const hint = el("span", {}, "Steer with WASD or the arrows. Hold Shift to run, or Space to jog.");
  const banner = el("div", { id: "steering", role: "status", hidden: true }, hint, done);
  let isEnding = false;
  let sending = Promise.resolve();
  byId("picture", HTMLElement).after(banner);

  function send() {
    const ways = [...held].flatMap((code) => (WAYS[code] ? [WAYS[code]] : []));
    const [ahead, right] = ways.reduce(([a, r], [da, dr]) => [a + da, r + dr], [0, 0]);
    const turn = (Math.atan2(right, ahead) * 180) / Math.PI;
    const heading = ahead || right ? (camera.view?.rotation.Yaw ?? 0) + turn : null;
    const pace = held.has("ShiftLeft") || held.has("ShiftRight") ? "run" : held.has("Space") ? "jog" : "walk";
    // In order. One that comes before the walk has begun is refused, and the next heartbeat repeats it.
    sending = sending.then(() => api.steer(editor.id, { heading, pace, end: isEnding }).catch(() => null)).then();
  }

  function end() {
    isEnding = true;
    send();
  }

  /** @param {KeyboardEvent} event */
  function listen(event) {
    const { code, type, repeat } = event;
    const isOurs = code in WAYS || ["Space", "ShiftLeft", "ShiftRight", "Escape", "Enter"].includes(code);
    if (banner.hidden || !isOurs || (type === "keydown" && (event.ctrlKey || event.metaKey))) return;
    event.preventDefault();
    event.stopPropagation();
    if (type === "keyup") held.delete(code);
    else held.add(code);
    if (type === "keydown" && (code === "Escape" || code === "Enter")) end();
    else if (!repeat) send();
  }
  addEventListener("keydown", listen, true);
  addEventListener("keyup", listen, true);
  addEventListener("blur", () => held.clear());

  editor.steered.watch(async (target) => {
    if (!target) return;
    [isEnding, banner.hidden] = [false, false];
    held.clear();
    const heartbeat = setInterval(send, HEARTBEAT_MS);
    await perform(editor, "steer", { target });
    clearInterval(heartbeat);
    banner.hidden = true;
    editor.steered.value = null;
  });
}
