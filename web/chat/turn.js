/** @import { Candidate, Preview, Reply, Step, Usage } from "../service/types.js" */
import { button, el, fill, icon, showFraction } from "../lib/dom.js";
import { counted, listed } from "../lib/format.js";
import { previewedChange } from "../viewport/preview.js";
import { findingsOf } from "./findings.js";
import { stepView } from "./steps.js";

/**
 * @typedef {object} Responses What the reader can do about a reply.
 * @property {(candidate: Candidate) => void} choose
 * @property {(number: number) => void} pick Answers with one of the model's readings.
 * @property {(preview: string) => HTMLElement} decide Makes the buttons that accept and discard.
 * @property {() => void} reword
 * @property {(consent: string[]) => void} allow
 * @property {(ids: string[]) => string} name
 * @property {(outcome: string) => Promise<unknown>} apply
 * @property {(path: string, revision: string) => Promise<void>} download
 * @property {(job: string) => HTMLElement} follow Makes a job's card.
 */

/** @type {Record<Reply["status"] | "dropped", [symbol: string, word: string]>} */
const STATUSES = {
  done: ["check", "Done"],
  question: ["question", "Question"],
  refused: ["ban", "Not done"],
  failed: ["alert", "Failed"],
  preview: ["eye", "Preview"],
  dropped: ["close", "Not kept"],
};
// An accepted preview ends just before its turn comes again, and should not read as dropped in between.
const ACCEPTANCE_MS = 600;

/** @param {Usage} usage */
function usageLine({ model, calls, counted_calls, input_tokens, cached_tokens, output_tokens, seconds }) {
  const [read, cached, written] = [input_tokens, cached_tokens, output_tokens].map((n) => n?.toLocaleString("en"));
  const tokens = `${counted_calls < calls ? "At least " : ""}${read} tokens in, ${written} out`;
  const title = `${counted(calls, "call")} to ${model}${cached_tokens ? `; ${cached} input tokens were cached` : ""}`;
  const text = `${counted_calls ? tokens : "No token count"} · ${seconds.toFixed(1)} s`;
  return el("small", { className: "usage", title }, text);
}

/**
 * @param {number} number
 * @param {() => void} onclick
 * @param {string} title
 * @param {string} [detail]
 */
function choice(number, onclick, title, detail) {
  return button(
    { className: "candidate", onclick },
    el("span", { className: "number" }, String(number)),
    el("span", {}, el("b", {}, title), detail && el("small", {}, detail)),
  );
}

/** One request in the conversation: its words, its steps as they happen, and then its reply. */
export class TurnView {
  #steps = el("div", { className: "steps" });
  #doing = el("span", {}, "Thinking…");
  #bar = el("progress", { hidden: true, ariaLabel: "Progress" });
  #outcome = el("div", { className: "working" }, el("i", { className: "spinner" }), this.#doing, this.#bar);
  #responses;
  #previewIsOpen = false;
  /** @type {Reply | null} */
  reply = null;

  /**
   * @param {string} text
   * @param {Responses} responses
   */
  constructor(text, responses) {
    this.#responses = responses;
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
   * @param {Preview | null} open The scene's preview.
   */
  finish(reply, open) {
    // Steps that were all seen stay as they are, open or shut.
    const seen = !this.reply && this.#steps.childElementCount === reply.calls.length;
    if (!seen) fill(this.#steps, ...reply.calls.map(stepView));
    if (!this.reply) this.element.append(...reply.calls.flatMap((step) => findingsOf(step, this.#responses)));
    this.reply = reply;
    this.#previewIsOpen = open?.id === reply.preview;
    this.#draw();
  }

  /** @param {Preview | null} open */
  followPreview(open) {
    const isOpen = open?.id === this.reply?.preview;
    if (this.reply?.status !== "preview" || isOpen === this.#previewIsOpen) return;
    this.#previewIsOpen = isOpen;
    this.#outcome.querySelector("fieldset")?.setAttribute("disabled", "");
    setTimeout(() => this.reply?.status === "preview" && this.#draw(), isOpen ? 0 : ACCEPTANCE_MS);
  }

  #draw() {
    if (!this.reply) return;
    const { reply, candidates, readings, note, preview, consent, unconfirmed, usage } = this.reply;
    const { choose, pick, decide, reword, allow, name } = this.#responses;
    const status = preview && !this.#previewIsOpen ? "dropped" : this.reply.status;
    const [symbol, word] = STATUSES[status];
    const choices = [
      ...candidates.map((each, index) => choice(index + 1, () => choose(each), each.label, each.description)),
      ...readings.map((each, index) => choice(index + 1, () => pick(index + 1), each)),
    ];
    const words = readings.length > 0 ? reply.split("\n")[0] : reply; // The rest is the same list, as text.
    this.#outcome.className = `reply ${status}`;
    fill(
      this.#outcome,
      el("h3", {}, icon(symbol), word),
      el("p", { dir: "auto" }, preview ? previewedChange(reply) : words),
      choices.length > 0 && el("fieldset", { className: "candidates", ariaLabel: "Choose one" }, ...choices),
      consent.length > 0 &&
        el(
          "fieldset",
          { className: "caution consent" },
          el("span", {}, el("b", {}, "Cannot be undone or previewed: "), listed(consent)),
          button({ className: "primary", onclick: () => allow(consent) }, "Run it anyway"),
        ),
      unconfirmed.length > 0 &&
        el(
          "div",
          { className: "caution" },
          el("span", {}, el("b", {}, "May have changed in Unreal: "), name(unconfirmed)),
        ),
      note && el("blockquote", { dir: "auto" }, el("small", {}, "The model’s words, unchecked"), note),
      status === "preview" && preview && decide(preview),
      status === "dropped" && button({ className: "plain reword", onclick: reword }, "Edit the request"),
      usage && usageLine(usage),
    );
  }

  /** A later request has made this one's question moot. */
  closeQuestion() {
    this.#outcome.querySelector(".candidates, .consent")?.setAttribute("disabled", "");
  }
}
