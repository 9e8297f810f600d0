// The inspector's rows for joints, for what a simulation takes a thing to be, and for gravity.

/** @import { Editor } from "../editor.js" */
/** @import { Actor } from "../service/types.js" */
/** @import { Commit, Field } from "./fields.js" */
import { el } from "../lib/dom.js";
import { inWords, rounded } from "../lib/format.js";
import { choiceField, numberField, property, sliderField, switchField } from "./fields.js";
import { sectionOf } from "./kinds.js";

/**
 * @typedef {object} Form
 * @property {(tool: string, args: () => object) => Promise<boolean>} edit Calls a tool on the form's actor.
 * @property {<T>(field: Field<T>, read: (actor: Actor) => T) => HTMLElement} bound Keeps a field up to date.
 */

const DRIVE_SECONDS = 1.5;
const EARTH = 981;
/** cm/s², by the names that the service knows. */
const GRAVITIES = { earth: EARTH, moon: 162, mars: 371, none: 0 };

/** @param {Actor} actor */
const isRobot = ({ joints }) => joints.some(({ driven }) => driven);

/** @type {(actor: Actor, form: Form) => HTMLElement[]} */
export function jointRows(actor, { edit, bound }) {
  if (!actor.joints.length || actor.character === "person") return [];
  const drive = el("input", { type: "checkbox", className: "switch", role: "switch" });
  const rows = actor.joints.map(({ name, kind, limits: [low = 0, high = 0], driven }, index) => {
    /** @type {Commit<number | string>} */
    const commit = (value) =>
      edit("set_joints", () => ({
        values: { [name]: value },
        seconds: drive.checked && driven ? DRIVE_SECONDS : null,
      }));
    const field = sliderField(inWords(name), kind === "hinge" ? "°" : "cm", low, high, commit);
    return bound(field, ({ joints }) => joints[index]?.value ?? 0);
  });
  const title = "The servos take it there through physics, so that it pushes and grips things";
  const driving = isRobot(actor) && el("label", { title }, "Drive there", drive);
  return [el("hr"), el("div", { className: "section" }, el("h3", {}, "Joints"), driving), ...rows];
}

/** @type {(actor: Actor, form: Form) => HTMLElement[]} */
export function physicsRows(actor, { edit, bound }) {
  if (!actor.physics || actor.character === "person") return [];
  /** @type {(name: "mass" | "friction" | "bounce", mark?: string) => HTMLElement} */
  function quantity(name, mark = "") {
    const field = numberField(inWords(name), mark, (value) => edit("set_physics", () => ({ [name]: value })));
    const element = bound(field, ({ physics }) => String(Number(physics?.[name].toPrecision(4))));
    return el("div", {}, el("span", {}, inWords(name)), element);
  }
  const floats = switchField("Weightless", (weightless) => edit("set_physics", () => ({ weightless })));
  const falls = sectionOf(actor) === "Objects";
  const weightless =
    falls &&
    el(
      "label",
      {},
      "Weightless",
      bound(floats, ({ physics }) => !physics?.gravity),
    );
  // A robot's own model gives its masses and friction.
  const quantities = isRobot(actor)
    ? el("small", {}, `${rounded(actor.physics.mass, 2)} kg, with the friction of its own model`)
    : el("div", { className: "quantities" }, falls && quantity("mass", "kg"), quantity("friction"), quantity("bounce"));
  return [el("hr"), el("div", { className: "section" }, el("h3", {}, "Physics"), weightless), quantities];
}

/**
 * @param {Editor} editor
 * @returns {number} cm/s²
 */
export function gravityOf({ actors }) {
  return [...actors.value.values()].find(({ gravity }) => gravity !== null)?.gravity ?? EARTH;
}

/**
 * A choice of worlds, and a multiple of the Earth's.
 * @param {Commit<number | string>} commit
 * @returns {Field<number>} Shown cm/s².
 */
export function gravityField(commit) {
  const choice = choiceField("Gravity", Object.keys(GRAVITIES), inWords, commit);
  const multiple = numberField("Gravity, as a multiple of the Earth’s", "g", commit);
  return {
    element: property("Gravity", choice.element, multiple.element),
    show(gravity) {
      choice.show(Object.entries(GRAVITIES).find(([, each]) => Math.abs(each - gravity) < 0.01)?.[0] ?? "other");
      multiple.show(rounded(gravity / EARTH, 3));
    },
  };
}
