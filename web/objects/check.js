/** @import { Editor } from "../editor.js" */
import { button, el, fill, icon, iconButton } from "../lib/dom.js";
import { counted, rounded } from "../lib/format.js";
import { toast, toastError } from "../lib/toast.js";

/**
 * @typedef {object} Findings The result of the `check` tool.
 * @property {{ids: string[], labels: string[], depth: number}[]} collisions
 * @property {{id: string, label: string}[]} unsupported
 * @property {number} total
 */

/**
 * Lists and outlines what collides or floats, until the scene changes.
 * @param {Editor} editor
 */
export function sceneCheck(editor) {
  const start = button({ className: "plain", title: "Find what collides or floats" }, icon("shield"), "Check");
  const report = el("fieldset", { className: "findings", ariaLabel: "Findings", ariaLive: "polite" });

  function clear() {
    fill(report);
    if (editor.offenders.value.length) editor.offenders.value = [];
  }

  /** @param {Findings} findings */
  function show({ collisions, unsupported, total }) {
    const faults = [
      ...collisions.map(({ ids, labels, depth }) => ({
        ids,
        text: `${labels.join(" overlaps ")} by ${rounded(depth, 1)} cm`,
      })),
      ...unsupported.map(({ id, label }) => ({ ids: [id], text: `${label} is not held up` })),
    ];
    editor.offenders.value = [...new Set(faults.flatMap(({ ids }) => ids))];
    report.classList.toggle("sound", !total);
    const heading = el(
      "p",
      {},
      icon(total ? "alert" : "check"),
      el("b", {}, total ? counted(total, "problem") : "Nothing collides or floats"),
      total > 0 && button({ className: "primary", onclick: () => check(true) }, "Mend"),
      iconButton("close", "Dismiss the findings", clear),
    );
    const lines = faults.map(({ ids, text }) => button({ title: "Select", onclick: () => editor.select(ids) }, text));
    fill(report, heading, total > 0 && el("div", {}, ...lines));
    report.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} mend */
  async function check(mend) {
    start.disabled = report.disabled = true;
    const done = await editor.edit("check", { mend }).catch(toastError);
    start.disabled = report.disabled = false;
    if (!done) return;
    const findings = /** @type {Findings} */ (done.result);
    if (mend) toast(done.summary, findings.total ? "alert" : "check");
    if (done.revision === editor.scene.value?.revision) show(findings);
  }

  start.onclick = () => check(false);
  editor.scene.watch(clear);
  return { start, report };
}
