// The inspector's rows for what moves by itself.

/** @import { Editor } from "../editor.js" */
/** @import { Form } from "../objects/physics-rows.js" */
/** @import { Actor } from "../service/types.js" */
import { button, el, fill, icon, write } from "../lib/dom.js";
import { inWords } from "../lib/format.js";
import { toast, toastError } from "../lib/toast.js";
import { perform } from "../objects/actions.js";
import { property } from "../objects/fields.js";
import * as api from "../service/api.js";

const MOST_GOALS = 200;

/**
 * A list of the nearest things, and a button that sends it to the chosen one.
 * @type {(editor: Editor, actor: Actor, more?: () => object) => HTMLElement}
 */
function goRow(editor, actor, more = () => ({})) {
  const goal = el("select", { ariaLabel: "Where to go" });
  const offer = () => {
    const here = editor.actors.value.get(actor.id)?.location ?? actor.location;
    const far = (/** @type {Actor} */ { location }) => Math.hypot(location.X - here.X, location.Y - here.Y);
    const things = [...editor.actors.value.values()].filter(
      ({ id, role }) => id !== actor.id && (role === "object" || role === "covering"),
    );
    const nearest = things.sort((a, b) => far(a) - far(b)).slice(0, MOST_GOALS);
    const chosen = goal.value;
    fill(goal, ...nearest.map(({ id, label }) => el("option", { value: id, selected: id === chosen }, label)));
    go.disabled = !nearest.length;
  };
  const onclick = () => perform(editor, "go", { target: actor.id, anchor: goal.value, ...more() });
  const go = button({ className: "plain", onclick }, icon("play"), "Go");
  goal.onfocus = offer;
  offer();
  return property("Go to", goal, go);
}

/** @type {(editor: Editor, actor: Actor, form: Form) => HTMLElement[]} */
export function creatureRows(editor, actor, { edit }) {
  if (actor.character !== "creature") return [];
  const weights = el("div", { className: "weights" });
  const legs = el("div");
  const train = button({ className: "plain" }, icon("sparkle"), "Train");
  const summary = el("summary", {}, "Training");
  train.onclick = () => {
    const changed = [...weights.querySelectorAll("input")].filter((each) => each.value !== each.defaultValue);
    const rewards = Object.fromEntries(changed.map(({ name, value }) => [name, Number(value)]));
    api
      .startJob(editor.id, "train", { target: actor.id, rewards })
      .then(({ title }) => toast(`${title}. Follow it under Captures.`), toastError);
  };
  api.creatures().then((all) => {
    const own = all.find(({ name }) => name === actor.asset);
    if (!own) return;
    write(summary, own.policy ? "Training: done" : "Training: not yet");
    const field = (/** @type {[string, number]} */ [name, weight]) =>
      el(
        "label",
        {},
        inWords(name),
        el("input", { type: "number", min: "0", step: "any", name, defaultValue: `${weight}` }),
      );
    fill(weights, ...Object.entries(own.rewards).map(field));
    if (own.legs.length < 6) return;
    const leg = el("select", { ariaLabel: "Leg" }, ...own.legs.map((value) => el("option", { value }, inWords(value))));
    const remove = () => edit("remove_leg", () => ({ leg: leg.value }));
    fill(legs, property("Leg", leg, button({ className: "plain", onclick: remove }, "Remove")));
  }, toastError);
  const heading = el("div", { className: "section" }, el("h3", {}, "Creature"));
  return [
    el("hr"),
    heading,
    goRow(editor, actor),
    legs,
    el("details", { className: "lessons" }, summary, weights, train),
  ];
}

/** @type {(editor: Editor, actor: Actor) => HTMLElement[]} */
export function personRows(editor, actor) {
  if (actor.character !== "person") return [];
  const paces = ["walk", "jog", "run"].map((value) => el("option", { value }, inWords(value)));
  const pace = el("select", { ariaLabel: "Pace" }, ...paces);
  const onclick = () => {
    editor.steered.value ??= actor.id;
  };
  const steer = button({ className: "plain", title: "With the keyboard", onclick }, "Steer");
  const heading = el("div", { className: "section" }, el("h3", {}, "Person"));
  return [el("hr"), heading, goRow(editor, actor, () => ({ pace: pace.value })), property("Pace", pace, steer)];
}
