/** @import { Editor } from "../editor.js" */
import { button, byId, fill, icon } from "../lib/dom.js";

const ANYWHERE = [
  "Add a dining table",
  "Put six chairs around the table, facing it",
  "Put a plate in front of each chair",
  "Build a 4 by 5 metre home office with a window, warm evening light",
  "Grow a pine forest",
  "Add a Luxo lamp and have it hop to the table",
  "Drop five balls on the table",
  "Capture the table with depth and masks",
];

/** @type {Record<string, string[]>} */
const BY_TEMPLATE = {
  living_room: [
    "Put a red vase on the coffee table",
    "Capture the coffee table with depth and masks",
    "Show me twelve layouts of this room",
    "Make the lamp nearest the window a bit taller",
    "How far is the sofa from the TV?",
    "Swap the coffee table's and the floor's materials",
    "Add a person and have her walk to the window",
    "Add a lizard and have it walk to the bookshelf",
    "Drop five balls on the sofa",
    "Make it evening",
  ],
  level: ["What is in this level?", "Does anything float or collide?", "Is anything unsaved?", "Make the fog thicker"],
  robot_table: [
    "Have the arm stack the red cube on the blue one",
    "Have the arm put the die in the bowl",
    "What are the odds of throwing the ball into the bowl?",
    "Open the arm's gripper",
    "Use the Moon's gravity",
    "Drop five dice in the bowl",
  ],
  tabletop: [
    "Move the two cubes until they almost touch",
    "Put keys in the bowl",
    "Capture the bowl with depth and masks",
    "What is on the table?",
    "Put a spotlight over the apple",
    "Drop five balls on the table",
    "Make it evening",
  ],
};

/** @type {Record<string, string[]>} */
const BY_GENERATOR = {
  room: ["Show me twelve layouts of this room", "Try another layout"],
  street: ["Fill the street with 30 pedestrians", "Try another layout"],
  forest: ["Denser, and fewer rocks", "Show me six versions of the forest"],
};
const ANY_GENERATOR = ["Show me six versions of it", "Try another layout"];
const IN_GALLERY = ["More like number 1", "Use number 1"];

/**
 * Offers example requests that have not been tried yet: for the open gallery, or the latest generator and the template.
 * @param {Editor} editor
 * @param {string[]} asked
 * @param {(text: string) => void} say
 */
export function showSuggestions(editor, asked, say) {
  const template = editor.scene.value?.template;
  const tried = new Set(asked.map((text) => text.toLowerCase()));
  const latest = [...editor.actors.value.values()].findLast(({ generator }) => generator?.outputs.length)?.generator;
  const own = latest ? (BY_GENERATOR[latest.name] ?? ANY_GENERATOR) : [];
  const offered = editor.explored.value ? IN_GALLERY : new Set([...own, ...(BY_TEMPLATE[template ?? ""] ?? ANYWHERE)]);
  const fresh = template ? [...offered].filter((text) => !tried.has(text.toLowerCase())) : [];
  const list = byId("suggestions", HTMLElement);
  if (list.textContent === fresh.join("")) return;
  fill(list, ...fresh.map((text) => button({ onclick: () => say(text) }, text, icon("arrow"))));
}
