/** @import { Editor } from "../editor.js" */
/** @import { Control } from "../service/types.js" */
/** @import { Motion } from "./rewind.js" */
import { byId, fill, icon } from "../lib/dom.js";
import { watchAll } from "../lib/signal.js";
import { FRAME_SECONDS } from "./rewind.js";

/** @typedef {ReturnType<typeof mountTransport>} Transport */

/** @param {number} seconds */
const frameAt = (seconds) => Math.round(seconds / FRAME_SECONDS);

/**
 * The bar that holds running physics for everyone, and lets this viewer look back through motion.
 * @param {Editor} editor
 */
export function mountTransport(editor) {
  const { stream, playback, rewind } = editor;
  const bar = byId("transport", HTMLElement);
  const toggle = byId("play-pause", HTMLButtonElement);
  const slider = byId("playhead", HTMLInputElement);
  const isIdle = () => playback.value.state === "idle";

  /** @returns {(Motion & {time: number}) | null} What the picture shows. */
  function position() {
    const { time, revision } = playback.value;
    const hasMotion = !isIdle() || (revision !== null && !editor.preview.value);
    return rewind.at.value ?? (hasMotion ? { revision, duration: time, time } : null);
  }

  /** @param {Control["action"]} action */
  function control(action) {
    if (action !== "pause") rewind.leave();
    stream.send({ type: "playback", action });
  }

  function playOrPause() {
    const at = position();
    if (!isIdle()) control(playback.value.state === "running" ? "pause" : "resume");
    else if (rewind.playing.value) rewind.hold();
    else if (at) rewind.play(at, frameAt(at.time) < frameAt(at.duration) ? at.time : 0);
  }

  /** @param {number} frame */
  function seek(frame) {
    const at = position();
    if (!at) return;
    // A run that went on would end, and take the picture away.
    if (playback.value.state === "running") control("pause");
    const duration = isIdle() ? at.duration : playback.value.time;
    const isPresent = at.revision === playback.value.revision && frame >= frameAt(duration);
    if (isPresent) rewind.leave();
    else rewind.show({ ...at, duration }, frame * FRAME_SECONDS);
  }

  /** @param {1 | -1} frames */
  function step(frames) {
    if (frames > 0 && !isIdle() && !rewind.at.value) control("step");
    else seek(frameAt(position()?.time ?? 0) + frames);
  }

  function draw() {
    const at = position();
    bar.hidden = !at;
    bar.dataset.state = playback.value.state;
    byId("looking-back", HTMLElement).hidden = !rewind.at.value;
    if (!at) return;
    const atEnd = frameAt(at.time) >= frameAt(at.duration);
    const moves = playback.value.state === "running" || rewind.playing.value;
    const [symbol, verb] = moves
      ? ["pause", "Pause"]
      : isIdle() && atEnd
        ? ["replay", "Replay"]
        : ["play", isIdle() ? "Play" : "Resume"];
    if (toggle.ariaLabel !== verb) fill(toggle, icon(symbol));
    Object.assign(toggle, { ariaLabel: verb, title: `${verb} (K)` });
    byId("stop-physics", HTMLButtonElement).hidden = isIdle();
    const time = `${at.time.toFixed(2)} s`;
    Object.assign(slider, { max: frameAt(isIdle() ? at.duration : playback.value.time), ariaValueText: time });
    slider.valueAsNumber = frameAt(at.time);
    byId("playtime", HTMLElement).textContent = time;
    byId("looking-at", HTMLElement).textContent = at.revision === null ? "This run" : `Revision ${at.revision}`;
  }

  toggle.onclick = playOrPause;
  slider.oninput = () => seek(slider.valueAsNumber);
  byId("step-frame", HTMLButtonElement).onclick = () => step(1);
  byId("stop-physics", HTMLButtonElement).onclick = () => stream.send({ type: "cancel" });
  byId("return-to-now", HTMLButtonElement).onclick = () => rewind.leave();
  watchAll([playback, rewind.at, rewind.playing, editor.preview], draw);
  // A replay of the latest motion ends in the present.
  rewind.at.watch((at) => {
    if (at?.revision && at.revision === playback.value.revision && at.time >= at.duration) rewind.leave();
  });
  return { playOrPause, step };
}
