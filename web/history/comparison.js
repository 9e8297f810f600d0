/** @import { Editor } from "../editor.js" */
/** @import { Comparison, Revision } from "../service/types.js" */
import { byId, el, fill } from "../lib/dom.js";
import { messageOf, when } from "../lib/format.js";
import * as api from "../service/api.js";
import { differences } from "./differences.js";

const PICTURE_WIDTHS = { narrow: 640, wide: 1120 };
const MOST_LISTED = 200;

/**
 * A revision's before and after: two pictures under a slider, and what changed.
 * @param {Editor} editor
 * @returns {(revision: Revision) => void} Opens it.
 */
export function mountComparison(editor) {
  const dialog = byId("comparison", HTMLDialogElement);
  const wipe = byId("wipe", HTMLElement);
  const pictures = byId("wipe-pictures", HTMLElement);
  const slider = byId("wipe-slider", HTMLInputElement);
  const list = byId("differences", HTMLElement);
  const problem = byId("comparison-problem", HTMLElement);
  let opened = 0;

  const slide = () => wipe.style.setProperty("--split", `${slider.value}%`);
  slider.oninput = slide;
  byId("close-comparison", HTMLButtonElement).onclick = () => dialog.close();

  return async ({ revision, title, time }) => {
    const turn = ++opened;
    byId("comparison-title", HTMLElement).textContent = title;
    byId("comparison-revision", HTMLElement).textContent = `Revision ${revision} · ${when(time)}`;
    problem.textContent = "";
    slider.value = "50";
    slide();
    fill(list);
    fill(pictures, el("i", { className: "spinner" }));
    dialog.showModal();
    try {
      const comparison = await api.comparison(editor.id, revision);
      if (turn !== opened) return;
      fill(list, ...lines(comparison));
      const both = await Promise.all([
        picture(comparison.after_picture, "After"),
        picture(comparison.before_picture, "Before"),
      ]);
      if (turn === opened) fill(pictures, ...both);
    } catch (error) {
      if (turn !== opened) return;
      problem.textContent = messageOf(error);
      fill(pictures);
    }
  };
}

/** @type {(path: string, alt: string) => Promise<HTMLElement>} */
async function picture(path, alt) {
  const width = innerWidth < PICTURE_WIDTHS.narrow ? PICTURE_WIDTHS.narrow : PICTURE_WIDTHS.wide;
  const image = el("img", { src: `${path}?width=${width}`, alt });
  await image.decode().catch((cause) => {
    throw new Error("The pictures could not be drawn. Try again.", { cause });
  });
  return image;
}

/** @param {Comparison} comparison */
function lines({ before, after }) {
  const old = new Map(before.map((actor) => [actor.id, actor]));
  const kept = new Set(after.map(({ id }) => id));
  const changes = [
    ...after.map((actor) => {
      const was = old.get(actor.id);
      return {
        verb: was ? "Changed" : "Added",
        label: actor.label,
        how: was ? differences(was, actor).join(", ") : "",
      };
    }),
    ...before.filter(({ id }) => !kept.has(id)).map(({ label }) => ({ verb: "Removed", label, how: "" })),
  ];
  const listed = changes
    .slice(0, MOST_LISTED)
    .map(({ verb, label, how }) =>
      el(
        "li",
        { className: verb.toLowerCase() },
        el("small", {}, verb),
        el("p", {}, el("b", { dir: "auto" }, label), how && ` ${how}`),
      ),
    );
  const more = changes.length - listed.length;
  const remark = more ? `And ${more.toLocaleString("en")} more.` : !changes.length && "No object changed.";
  return [...listed, remark && el("li", {}, remark)];
}
