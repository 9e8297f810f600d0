/** @import { Editor } from "../editor.js" */
import { byId, el, fill, icon } from "../lib/dom.js";

const ANYWHERE = [
  "Add a dining table",
  "Put four chairs around the table",
  "Drop five balls on the table",
  "Make it evening",
];

/** @type {Record<string, string[]>} */
const BY_TEMPLATE = {
  living_room: [
    "Put a red vase on the coffee table",
    "Drop five balls on the sofa",
    "Paint the sofa dark green",
    "Make it evening",
  ],
  tabletop: [
    "Put the red cube on the blue cube",
    "Drop five balls on the table",
    "Put the apple in the bowl",
    "Make it evening",
  ],
};

/**
 * Offers the template's example requests that have not been tried yet.
 * @param {Editor} editor
 * @param {string[]} asked
 * @param {(text: string) => void} say
 */
export function showSuggestions(editor, asked, say) {
  const template = editor.scene.value?.template;
  const tried = new Set(asked.map((text) => text.toLowerCase()));
  const fresh = template ? (BY_TEMPLATE[template] ?? ANYWHERE).filter((text) => !tried.has(text.toLowerCase())) : [];
  fill(
    byId("suggestions", HTMLElement),
    ...fresh.map((text) => el("button", { type: "button", onclick: () => say(text) }, text, icon("arrow"))),
  );
}
