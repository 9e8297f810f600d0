/** @import { Editor } from "../editor.js" */
import { Signal, watchAll } from "../lib/signal.js";
import { clamp } from "../viewport/orbit.js";

/** @typedef {{revision: number | null, duration: number}} Motion A revision's, or else the one that is running. */

export const FRAME_SECONDS = 1 / 30;
const LONGEST_WAIT_MS = 300;

/** This viewer's look back through a motion. It changes neither the scene nor what others see. */
export class Rewind {
  /** Null while the picture shows the present. */
  at = new Signal(/** @type {(Motion & {time: number}) | null} */ (null));
  playing = new Signal(false);
  #timer = 0;

  /** @param {Editor} editor */
  constructor({ stream, scene, playback, preview }) {
    // One instant is on its way at a time, so that a slow renderer skips some and never falls behind.
    let [told, waiting] = [this.at.value, 0];
    const tell = () => {
      clearTimeout(waiting);
      waiting = 0;
      if (told === this.at.value) return;
      told = this.at.value;
      stream.send({ type: "scrub", time: told?.time ?? null, revision: told?.revision ?? null });
      waiting = setTimeout(tell, LONGEST_WAIT_MS);
    };
    this.at.watch((at) => (at && waiting) || tell());
    stream.on("frame", tell);

    // Whatever happens in the present is there to be seen.
    watchAll([stream.connection, scene, preview], () => this.leave());
    let wasIdle = true;
    playback.watch(({ state }) => {
      if (wasIdle !== (state === "idle")) this.leave();
      wasIdle = state === "idle";
    });
  }

  /** @type {(motion: Motion, time: number) => void} */
  show(motion, time) {
    this.hold();
    this.at.value = { ...motion, time: clamp(time, 0, motion.duration) };
  }

  /** @type {(motion: Motion, from?: number) => void} */
  play(motion, from = 0) {
    this.show(motion, from);
    const began = performance.now();
    this.playing.value = true;
    this.#timer = setInterval(() => {
      const time = from + (performance.now() - began) / 1000;
      if (time < motion.duration) this.at.value = { ...motion, time };
      else this.show(motion, time);
    }, FRAME_SECONDS * 1000);
  }

  hold() {
    clearInterval(this.#timer);
    this.playing.value = false;
  }

  leave() {
    this.hold();
    this.at.value = null;
  }
}
