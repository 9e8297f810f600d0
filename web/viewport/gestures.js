/** @import { Camera } from "./camera.js" */
import { clamp, panned, turned, zoomed } from "./orbit.js";

const DEGREES_PER_PIXEL = 0.3;
const CLICK_SLACK_PIXELS = 5;
const KEY_PIXELS = 24;
const KEY_ZOOM = 1.15;
const WHEEL_LINE_PIXELS = 32;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1 / KEY_ZOOM, "=": 1 / KEY_ZOOM, "-": KEY_ZOOM };

/**
 * Turns mouse, trackpad, touch and keys on the canvas into camera moves and clicks.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {(x: number, y: number, adding: boolean) => void} onClick Takes fractions of the picture.
 */
export function listenForGestures(canvas, camera, onClick) {
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let dragging = false;

  /** @type {(dx: number, dy: number) => void} */
  const turn = (dx, dy) => camera.move((orbit) => turned(orbit, dx * DEGREES_PER_PIXEL, dy * DEGREES_PER_PIXEL));
  /** @type {(dx: number, dy: number) => void} */
  const pan = (dx, dy) => camera.move((orbit) => panned(orbit, dx / canvas.clientWidth, dy / canvas.clientWidth));
  /** @type {(factor: number, x: number, y: number) => void} */
  const zoom = (factor, x, y) => {
    const { clientWidth: width, clientHeight: height } = canvas;
    camera.move((orbit) => zoomed(orbit, factor, x / width - 0.5, (y - height / 2) / width));
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    dragging = pointers.size > 1;
  });

  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const { offsetX: x, offsetY: y } = event;
    const [dx, dy] = [x - last.x, y - last.y];
    dragging ||= Math.hypot(dx, dy) > CLICK_SLACK_PIXELS;
    if (!dragging) return;
    canvas.classList.add("dragging");
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, { x, y });
    if (other) {
      const [before, after] = [Math.hypot(last.x - other.x, last.y - other.y), Math.hypot(x - other.x, y - other.y)];
      pan(dx / 2, dy / 2);
      if (before && after) zoom(before / after, (x + other.x) / 2, (y + other.y) / 2);
    } else if (event.shiftKey || event.buttons > 1) pan(dx, dy);
    else turn(dx, dy);
  });

  canvas.addEventListener("pointerup", (event) => {
    if (dragging || event.button !== 0 || !pointers.has(event.pointerId)) return;
    const [x, y] = [event.offsetX / canvas.clientWidth, event.offsetY / canvas.clientHeight];
    onClick(clamp(x, 0, 1), clamp(y, 0, 1), event.shiftKey || event.ctrlKey || event.metaKey);
  });

  canvas.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    canvas.classList.remove("dragging");
  });

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PIXELS;
      const [dx, dy] = [event.deltaX * scale, event.deltaY * scale];
      // A trackpad's pinch arrives as a wheel with Ctrl held, in much smaller steps.
      const zoomPerPixel = event.ctrlKey ? 0.01 : 0.0012;
      if (event.shiftKey) pan(-dx, -dy);
      else if (Math.abs(dx) > Math.abs(dy)) turn(-dx, 0);
      else zoom(Math.exp(clamp(dy * zoomPerPixel, -0.4, 0.4)), event.offsetX, event.offsetY);
    },
    { passive: false },
  );

  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [arrow, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (arrow) (event.shiftKey ? pan : turn)(arrow[0] * KEY_PIXELS, arrow[1] * KEY_PIXELS);
    else if (factor) zoom(factor, canvas.clientWidth / 2, canvas.clientHeight / 2);
    else if (event.key === "Enter") onClick(0.5, 0.5, event.shiftKey);
    else return;
    event.preventDefault();
  });
}
