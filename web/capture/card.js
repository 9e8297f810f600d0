/** @import { Exploration, Job } from "../service/types.js" */
/** @import { Jobs } from "./jobs.js" */
import { TrainingView } from "../characters/training.js";
import { confirmed } from "../lib/confirm.js";
import { button, el, fill, icon, iconButton, showFraction, write } from "../lib/dom.js";
import { capitalised, counted, messageOf } from "../lib/format.js";
import * as api from "../service/api.js";
import { isUnderWay } from "./jobs.js";

const STRIP_VIEWS = 4;
/** @type {Record<Job["state"], string>} */
const STATES = { queued: "Waiting", running: "Running", done: "Done", failed: "Failed", cancelled: "Cancelled" };

/** @param {string} kind */
const hasViews = (kind) => kind === "capture" || kind === "dataset";

/** @param {number} seconds An estimate, so it is rounded. */
function timeLeft(seconds) {
  if (seconds < 5) return "a few seconds left";
  if (seconds < 90) return `about ${5 * Math.round(seconds / 5)} s left`;
  return seconds < 5400 ? `about ${Math.round(seconds / 60)} min left` : `about ${(seconds / 3600).toFixed(1)} h left`;
}

/** @param {number} bytes */
function inBytes(bytes) {
  return bytes < 1e9 ? `${Math.max(bytes / 1e6, 0.1).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** @param {Job} job */
export function progressOf({ kind, state, done, total, seconds_left, result }) {
  const views = `${done < total ? `${done.toLocaleString("en")} of ` : ""}${counted(total, "view")}`;
  const amount = hasViews(kind) ? views : state === "running" && `${Math.floor((100 * done) / total)}%`;
  const size = typeof result?.bytes === "number" && inBytes(result.bytes);
  return [amount, size, seconds_left !== null && timeLeft(seconds_left)].filter(Boolean).join(" · ");
}

/**
 * A link to a capture's zip, which is hidden until there is one.
 * @type {(link: HTMLAnchorElement, job: Job) => void}
 */
export function offerDownload(link, { result }) {
  link.hidden = typeof result?.download !== "string";
  if (!link.hidden) link.href = String(result?.download);
}

/** One job, and what can be done with it. It changes in place, and so keeps the focus. */
export class JobCard {
  #title = el("h3", { dir: "auto" });
  #state = el("b", { role: "status" });
  #amount = el("span");
  #bar = el("progress", { ariaLabel: "Progress" });
  #strip = el("div", { className: "strip", ariaHidden: "true" });
  #training = new TrainingView();
  #detail = el("small", { dir: "auto" });
  #problem = el("p", { className: "problem", role: "alert" });
  #gallery = button({ className: "plain" }, icon("views"), "Gallery");
  #download = el("a", { className: "plain", download: "" }, icon("download"), "Download");
  #steer = button({ className: "plain" });
  #delete = iconButton("trash", "Delete the job", () => this.#askToDelete());
  #actions = el("footer", {}, this.#gallery, this.#download, this.#steer, this.#delete);
  #status = el("p", {}, this.#state, this.#amount);
  // The conversation is read out as it changes, which would include every count.
  element = el("article", { className: "job", tabIndex: -1, ariaLive: "off" });
  #refusal = "";
  #jobs;
  #id;

  /**
   * @param {Jobs} jobs
   * @param {string} id
   */
  constructor(jobs, id) {
    this.#jobs = jobs;
    this.#id = id;
    this.#gallery.onclick = this.#strip.onclick = () => jobs.openGallery(id);
    fill(
      this.element,
      this.#title,
      this.#status,
      this.#bar,
      this.#strip,
      this.#training.element,
      this.#detail,
      this.#problem,
      this.#actions,
    );
  }

  /** @param {Job} job */
  draw(job) {
    const { kind, state, title, done, total, detail } = job;
    const isCapture = hasViews(kind);
    const action = isUnderWay(job) ? "cancel" : "resume";
    this.element.dataset.state = state;
    this.element.ariaLabel = title;
    if (this.#title.textContent !== title) this.#title.textContent = title;
    write(this.#state, STATES[state]);
    this.#amount.textContent = progressOf(job);
    showFraction(this.#bar, state === "done" ? null : done / total);
    // Until a capture's last view, its detail only repeats the count.
    const hasNews = isCapture ? state === "running" && done === total : state === "running" || state === "done";
    // A data set's last word has its splits, its warnings and a preview's estimate.
    this.#detail.textContent = hasNews || (kind === "dataset" && state === "done") ? detail : "";
    write(this.#problem, this.#refusal || (state === "failed" ? detail : ""));
    this.#gallery.hidden = !isCapture && kind !== "exploration";
    offerDownload(this.#download, job);
    write(this.#steer, capitalised(action));
    this.#steer.onclick = () => this.#attempt(() => api.steerJob(this.#id, action));
    if (state === "done" && document.activeElement === this.#steer) this.element.focus();
    this.#steer.hidden = state === "done";
    if (kind === "training") this.#training.draw(job);
    if (isCapture) this.#fillStrip(job);
    if (kind === "exploration" && done > 0) this.#showFirstVariants(job);
  }

  /** @param {Job} job */
  async #showFirstVariants({ result }) {
    if (this.#strip.childElementCount === STRIP_VIEWS) return;
    const found = /** @type {Exploration | null} */ (result ?? (await api.exploration(this.#id).catch(() => null)));
    const pictures = found?.variants.flatMap(({ thumbnail }) => thumbnail ?? []) ?? [];
    const missing = pictures.slice(this.#strip.childElementCount, STRIP_VIEWS);
    this.#strip.append(...missing.map((src) => el("img", { loading: "lazy", alt: "", src })));
  }

  /**
   * A few views from all over the capture, each once it is written.
   * @param {Job} job
   */
  async #fillStrip({ done, total, result }) {
    const count = Math.min(STRIP_VIEWS, total);
    const views = Array.from({ length: count }, (_, place) => Math.floor((place * total) / count));
    const missing = () => views.filter((view) => view < done).slice(this.#strip.childElementCount);
    if (!missing().length) return;
    const plan = result ?? (await this.#jobs.plan(this.#id).catch(() => null));
    const [pass] = Array.isArray(plan?.passes) ? plan.passes : [];
    if (!pass) return;
    const picture = (/** @type {number} */ view) => api.capturedView(this.#id, view, pass);
    this.#strip.append(...missing().map((view) => el("img", { loading: "lazy", alt: "", src: picture(view) })));
  }

  async #askToDelete() {
    const text = `“${this.#title.textContent}” goes for good, with all the files that it has made. The scene stays as it is.`;
    if (await confirmed("Delete this job?", text, "Delete")) this.#attempt(() => api.deleteJob(this.#id));
  }

  /** @param {() => Promise<unknown>} request */
  async #attempt(request) {
    if (this.#actions.ariaBusy) return;
    this.#actions.ariaBusy = "true";
    this.#refusal = await request().then(() => "", messageOf);
    await this.#jobs.refresh();
    this.#actions.ariaBusy = null;
    const job = this.#jobs.get(this.#id);
    if (job) this.draw(job);
  }
}

/**
 * The card under a reply, which follows its job for as long as there is one.
 * @param {Jobs} jobs
 * @param {string} id
 */
export function followingCard(jobs, id) {
  const card = new JobCard(jobs, id);
  const place = el("div", { className: "job-place", tabIndex: -1 });
  jobs.all.watch(() => {
    const job = jobs.get(id);
    if (job) card.draw(job);
    if (job && !card.element.parentNode) fill(place, card.element);
    // One that is missing from the list may only be newer than it.
    if (job || !card.element.parentNode) return;
    const hadFocus = place.contains(document.activeElement);
    fill(place, el("small", {}, "This job has been deleted."));
    if (hadFocus) place.focus();
  });
  if (jobs.all.value && !jobs.get(id)) jobs.refresh();
  return place;
}
