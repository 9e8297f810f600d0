/** @import { FrameHeader, Incoming, Outgoing } from "./types.js" */
import { Signal } from "../lib/signal.js";
import * as api from "./api.js";

/** @typedef {"connecting" | "live" | "reconnecting" | "missing"} Connection */
/** @typedef {{header: FrameHeader, picture: Blob, acknowledge: () => void}} Frame */
/** @typedef {{[Event in Outgoing as Event["type"]]: Event} & {frame: Frame}} Events */

const UNKNOWN_SCENE = 4404;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;

/** A scene's WebSocket, which reconnects by itself. Every connection begins with a `scene` event. */
export class Stream {
  connection = new Signal(/** @type {Connection} */ ("connecting"));
  #events = new EventTarget();
  #retryMs = FIRST_RETRY_MS;
  /** @type {WebSocket | null} */
  #socket = null;
  #url;

  /** @param {string} sceneId */
  constructor(sceneId) {
    this.#url = `${location.origin.replace("http", "ws")}${api.scenePath(sceneId)}/stream?ack=true`;
    this.on("scene", () => {
      this.#retryMs = FIRST_RETRY_MS;
      this.connection.value = "live";
    });
  }

  /**
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {(event: Events[Type]) => void} listener
   */
  on(type, listener) {
    this.#events.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /**
   * Nothing is queued: listeners to `scene` send again whatever still matters.
   * @param {Incoming} message
   */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  open() {
    const socket = new WebSocket(this.#url);
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    const acknowledge = () => {
      if (socket === this.#socket) this.send({ type: "ack" });
    };
    socket.onmessage = ({ data }) => {
      const detail = typeof data === "string" ? JSON.parse(data) : { type: "frame", ...unpack(data), acknowledge };
      this.#events.dispatchEvent(new CustomEvent(detail.type, { detail }));
    };
    socket.onclose = ({ code }) => {
      this.connection.value = code === UNKNOWN_SCENE ? "missing" : "reconnecting";
      if (code !== UNKNOWN_SCENE) this.#retry();
    };
  }

  #retry() {
    // A browser hides why a WebSocket was refused, so a plain request goes first: it can ask for the token.
    const attempt = () =>
      api.templates().then(
        () => this.open(),
        () => this.#retry(),
      );
    setTimeout(attempt, this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
  }
}

/**
 * A frame is its header's length as four little-endian bytes, the header as JSON, then a JPEG.
 * @param {ArrayBuffer} data
 */
function unpack(data) {
  const length = new DataView(data).getUint32(0, true);
  return {
    header: JSON.parse(new TextDecoder().decode(new Uint8Array(data, 4, length))),
    picture: new Blob([new Uint8Array(data, 4 + length)], { type: "image/jpeg" }),
  };
}
