/** @import { CurvePoint, Job, Training } from "../service/types.js" */
import { el, fill } from "../lib/dom.js";
import { rounded } from "../lib/format.js";
import * as api from "../service/api.js";

const [WIDTH, HEIGHT, LEFT, FOOT] = [300, 110, 30, 16];
const CURVE_MS = 2000;
/** Drawing a preview takes a core from the training for a second or two. */
const PREVIEW_MS = 15000;

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {number} steps */
const inSteps = (steps) => steps.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });

/**
 * Reward and the share of goals reached, against steps, with a line where each lesson begins.
 * @type {(curve: CurvePoint[], total: number) => SVGElement}
 */
function chart(curve, total) {
  const rewards = curve.map(({ reward }) => reward);
  const [low, high] = [Math.min(...rewards), Math.max(...rewards)];
  const x = (/** @type {number} */ steps) => LEFT + (WIDTH - LEFT - 2) * Math.min(steps / total, 1);
  const y = (/** @type {number} */ share) => 4 + (HEIGHT - FOOT - 4) * (1 - share);
  /** @type {(name: string, share: (point: CurvePoint) => number | null) => SVGElement} */
  function line(name, share) {
    const known = curve.filter((point) => share(point) !== null);
    const points = known.map((point) => `${x(point.steps).toFixed(1)},${y(share(point) ?? 0).toFixed(1)}`);
    return shape("polyline", { class: name, points: points.join(" ") });
  }
  const starts = curve.filter(({ lesson }, index) => lesson !== (curve[index - 1]?.lesson ?? lesson));
  const label = `Reward went from ${rounded(rewards[0] ?? 0, 1)} to ${rounded(rewards.at(-1) ?? 0, 1)}`;
  return shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    shape("path", { d: `M${LEFT} ${y(1)}V${y(0)}H${WIDTH}` }),
    ...starts.map(({ steps, lesson }) =>
      shape("path", { class: "lesson", d: `M${x(steps)} ${y(1)}V${y(0)}` }, shape("title", {}, lesson)),
    ),
    line("reached", ({ reached }) => reached),
    line("reward", ({ reward }) => (reward - low) / (high - low || 1)),
    shape("text", { x: LEFT - 4, y: y(1) + 6, "text-anchor": "end" }, rounded(high, 1)),
    shape("text", { x: LEFT - 4, y: y(0), "text-anchor": "end" }, rounded(low, 1)),
    shape("text", { x: WIDTH, y: HEIGHT - 2, "text-anchor": "end" }, `${inSteps(total)} steps`),
  );
}

/** What a training's card shows: its latest checkpoint at work, and its curve. */
export class TrainingView {
  #preview = el("img", {
    alt: "The creature, moving as it has learned to so far",
    width: 336,
    height: 224,
    hidden: true,
  });
  #chart = el("div");
  #legend = el("p", { className: "legend" });
  element = el("div", { className: "training" }, this.#preview, this.#chart, this.#legend);
  #state = "";
  #curveAt = 0;
  #previewAt = 0;

  /** @param {Job} job */
  async draw({ id, state, done }) {
    const hasChanged = state !== this.#state;
    if (!done || !(hasChanged || (state === "running" && Date.now() > this.#curveAt + CURVE_MS))) return;
    [this.#state, this.#curveAt] = [state, Date.now()];
    const training = await api.training(id).catch(() => null);
    if (training?.curve.length) this.#show(training, hasChanged);
  }

  /** @type {(training: Training, hasChanged: boolean) => void} */
  #show({ job, curve }, hasChanged) {
    const last = /** @type {CurvePoint} */ (curve.at(-1));
    const reached = curve.findLast((point) => point.reached !== null)?.reached ?? 0;
    fill(this.#chart, chart(curve, job.total));
    fill(
      this.#legend,
      el("span", { className: "reward" }, `Reward ${rounded(last.reward, 1)}`),
      el("span", { className: "reached" }, `Goals reached in practice ${Math.round(100 * reached)}%`),
    );
    const isUnseen = !this.element.checkVisibility() && job.state === "running";
    if (isUnseen || !(hasChanged || Date.now() > this.#previewAt + PREVIEW_MS)) return;
    this.#previewAt = Date.now();
    this.#preview.loading = "lazy";
    this.#preview.hidden = false;
    this.#preview.src = api.trainingPreview(job.id, last.steps);
  }
}
