// What the tools that measure have found, and the jobs and files that tools offer, shown under the reply.

/** @import { Step } from "../service/types.js" */
/** @import { Responses } from "./turn.js" */
import { button, el, icon } from "../lib/dom.js";
import { counted, rounded } from "../lib/format.js";

/**
 * @typedef {{id: string, success: boolean, share: number, caption: string, picture: string}} Outcome
 * @typedef {object} Odds
 * @property {string} [event] Older conversations lack it.
 * @property {number} share
 * @property {[number, number]} interval
 * @property {number} successes
 * @property {number} worlds
 * @property {number} diverged
 * @property {{name: string} | null} curve
 * @property {string | null} plot
 * @property {Outcome[]} outcomes
 * @typedef {object} Parity
 * @property {boolean} agree
 * @property {boolean} chaotic
 * @property {number | null} parts_at
 * @property {{label: string, distance: number, degrees: number, parts_at: number | null}[]} bodies Widest gap first.
 * @typedef {(outcome: string) => Promise<unknown>} Apply
 */

const MOST_BODIES = 5;

/**
 * @param {Step} step
 * @param {Responses} responses
 */
export function findingsOf({ tool, ok, result }, { apply, download, follow }) {
  if (typeof result.job === "string") return [follow(result.job)];
  if (typeof result.export === "string")
    return [downloadButton(() => download(`${result.export}`, `${result.revision}`))];
  if (ok && tool === "what_if") return [oddsView(/** @type {Odds} */ (result), apply)];
  if (ok && tool === "parity") return [parityView(/** @type {Parity} */ (result))];
  return [];
}

/** @param {() => Promise<void>} save */
function downloadButton(save) {
  const start = button({ className: "plain download" }, icon("download"), "Download");
  start.onclick = async () => {
    start.disabled = true;
    await save();
    start.disabled = false;
  };
  return start;
}

/** @param {number} share It reads 0% or 100% only if it is so, or all but so. */
function percent(share) {
  const maximumFractionDigits = share <= 0.005 || share >= 0.995 ? 2 : 0;
  // Halves go the way that they do in the reply's words.
  return share.toLocaleString("en", { style: "percent", maximumFractionDigits, roundingMode: "halfEven" });
}

/** @type {(odds: Odds, apply: Apply) => HTMLElement} */
function oddsView(
  { event = "it succeeds", share, interval, successes, worlds, diverged, curve, plot, outcomes },
  apply,
) {
  const [low, high] = interval;
  const gauge = el("div", { className: "gauge", ariaHidden: "true" }, el("i"), el("b"));
  for (const [name, value] of Object.entries({ low, high, share })) gauge.style.setProperty(`--${name}`, `${value}`);
  return el(
    "section",
    { className: "finding", ariaLabel: "What if" },
    el(
      "header",
      {},
      el("strong", {}, percent(share)),
      el(
        "div",
        {},
        el(
          "b",
          { dir: "auto" },
          `${event}: ${successes.toLocaleString("en")} of ${counted(worlds - diverged, "world")}`,
        ),
        el("small", {}, `95% interval ${percent(low)} to ${percent(high)}`),
      ),
    ),
    gauge,
    plot && picture(plot, `How often ${event}, against ${curve?.name}`, 360, 240),
    outcomes.length > 0 &&
      el("ol", { className: "outcomes", ariaLabel: "Typical outcomes" }, ...outcomes.map(outcomeView(apply))),
  );
}

/** @type {(apply: Apply) => (outcome: Outcome) => HTMLElement} */
const outcomeView = (apply) => (outcome) => {
  const { id, success, share, caption } = outcome;
  const onclick = async () => {
    start.disabled = true;
    await apply(id);
    start.disabled = false;
  };
  const start = button({ className: "plain", title: `Make ${id} happen in the scene`, onclick }, "Apply this");
  const large = { href: outcome.picture, target: "_blank", title: "Open the picture" };
  return el(
    "li",
    {},
    el("a", large, picture(outcome.picture, caption, 640, 360)),
    verdict(success, `${percent(share)} of worlds`),
    el("small", { dir: "auto" }, caption),
    start,
  );
};

/** @type {(src: string, alt: string, width: number, height: number) => HTMLElement} */
function picture(src, alt, width, height) {
  // The service keeps only the latest batches.
  const onerror = () => (image.closest("a") ?? image).remove();
  const image = el("img", { loading: "lazy", src, alt, width, height, onerror });
  return image;
}

/** @type {(isGood: boolean, words: string) => HTMLElement} */
function verdict(isGood, words) {
  return el("h4", { className: isGood ? "good" : "bad" }, icon(isGood ? "check" : "close"), words);
}

/** @param {Parity} parity */
function parityView({ agree, chaotic, parts_at, bodies }) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) => el("tr", {}, ...cells.map((text) => el(tag, {}, text)));
  /** @param {number | null} seconds */
  const after = (seconds) => (seconds === null ? "never" : `${seconds.toFixed(2)} s`);
  const rows = bodies.slice(0, MOST_BODIES).map(({ label, distance, degrees, parts_at }) => {
    const gap = `${rounded(10 * distance, distance < 0.1 ? 3 : 1)} mm`;
    return row("td", [label, gap, `${rounded(degrees, 1)}°`, after(parts_at)]);
  });
  const rest = bodies.length - rows.length;
  return el(
    "section",
    { className: "finding", ariaLabel: "Solver parity" },
    verdict(agree, agree ? "The solvers agree" : `The solvers part after ${after(parts_at)}`),
    el("table", {}, el("thead", {}, row("th", ["Thing", "Gap", "Turn", "Parts at"])), el("tbody", {}, ...rows)),
    rest > 0 && el("small", {}, `And ${rest.toLocaleString("en")} more, with no wider gap`),
    chaotic && el("small", {}, "The scene is chaotic: trust many runs, not one"),
  );
}
