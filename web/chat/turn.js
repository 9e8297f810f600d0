/** @import { Candidate, Reply, Step } from "../service/types.js" */
import { el, fill, icon, showFraction } from "../lib/dom.js";
import { stepView } from "./steps.js";

/** @type {Record<Reply["status"], [symbol: string, word: string]>} */
const STATUSES = {
  done: ["check", "Done"],
  question: ["question", "Question"],
  refused: ["ban", "Not done"],
  failed: ["alert", "Failed"],
};

/** One request in the conversation: its words, its steps as they happen, and then its reply. */
export class TurnView {
  #steps = el("div", { className: "steps" });
  #doing = el("span", {}, "Thinking…");
  #bar = el("progress", { hidden: true, ariaLabel: "Progress" });
  #outcome = el("div", { className: "working" }, el("i", { className: "spinner" }), this.#doing, this.#bar);

  /** @param {string} text */
  constructor(text) {
    this.text = text;
    const asked = el("p", { className: "asked", dir: "auto" }, text);
    this.element = el("article", { className: "turn" }, asked, this.#steps, this.#outcome);
  }

  /** @param {Step} step */
  addStep(step) {
    this.#steps.append(stepView(step));
  }

  /** @type {(text: string, fraction: number | null) => void} */
  showProgress(text, fraction) {
    this.#doing.textContent = text || "Thinking…";
    showFraction(this.#bar, text ? fraction : null);
  }

  /**
   * @param {Reply} reply
   * @param {(candidate: Candidate) => void} choose
   */
  finish({ status, reply, calls, candidates, note }, choose) {
    // Steps that were all seen stay as they are, open or shut.
    if (this.#steps.childElementCount !== calls.length) fill(this.#steps, ...calls.map(stepView));
    const [symbol, word] = STATUSES[status];
    const choices = candidates.map((candidate, index) =>
      el(
        "button",
        { type: "button", className: "candidate", onclick: () => choose(candidate) },
        el("span", { className: "number" }, String(index + 1)),
        el("span", {}, el("b", {}, candidate.label), el("small", {}, candidate.description)),
      ),
    );
    this.#outcome.className = `reply ${status}`;
    fill(
      this.#outcome,
      el("h3", {}, icon(symbol), word),
      el("p", { dir: "auto" }, reply),
      choices.length > 0 && el("fieldset", { className: "candidates", ariaLabel: "Choose one" }, ...choices),
      note && el("blockquote", { dir: "auto" }, el("small", {}, "The model’s words, unchecked"), note),
    );
  }

  /** A later request has made this one's question moot. */
  closeQuestion() {
    this.#outcome.querySelector("fieldset")?.setAttribute("disabled", "");
  }
}
