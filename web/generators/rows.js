// What the inspector shows of a generator, and of what one has made.

/** @import { Editor } from "../editor.js" */
/** @import { Form } from "../objects/physics-rows.js" */
/** @import { Actor } from "../service/types.js" */
/** @import { Field } from "../objects/fields.js" */
import { button, el, icon, iconButton } from "../lib/dom.js";
import { toastError } from "../lib/toast.js";
import { perform } from "../objects/actions.js";
import { numberField, property } from "../objects/fields.js";
import { parameterField, parametersIn, randomSeed } from "./parameters.js";

/** @type {(editor: Editor, actor: Actor, form: Form) => HTMLElement[]} */
export function generatorRows(editor, actor, { edit, bound }) {
  if (!actor.generator) return [];
  const target = actor.id;
  /** @param {object} args */
  async function regenerate(args) {
    section.ariaBusy = "true";
    const accepted = await edit("regenerate", () => args);
    section.ariaBusy = null;
    return accepted;
  }
  const fields = parametersIn(actor.generator.parameters).map(([name, schema]) => {
    const field = parameterField(name, schema, (value) => regenerate({ params: { [name]: value } }), editor.labelOf);
    return bound(field, ({ generator }) => generator?.params[name]);
  });
  const seed = numberField("Seed", "#", (seed) => regenerate({ seed }));
  const reseed = iconButton("dice", "New seed", () => regenerate({ seed: randomSeed() }));
  const explore = button(
    {
      className: "plain",
      title: "See a gallery of other layouts",
      onclick: () => editor.explore({ target }).catch(toastError),
    },
    icon("views"),
    "Explore",
  );
  const bake = button(
    {
      className: "plain",
      title: "Turn what it has made into ordinary objects",
      onclick: () => perform(editor, "bake", { target }),
    },
    icon("cube"),
    "Bake",
  );
  const section = el(
    "fieldset",
    { className: "parameters", ariaLabel: "Generator" },
    el("div", { className: "buttons" }, explore, bake),
    property(
      "Seed",
      bound(seed, ({ generator }) => String(generator?.seed ?? "")),
      reseed,
    ),
    ...fields,
  );
  return [el("hr"), section];
}

/** @type {(editor: Editor, actor: Actor) => Actor | undefined} */
export const makerOf = (editor, { id }) =>
  [...editor.actors.value.values()].find(({ generator }) => generator?.outputs.includes(id));

/** @type {(editor: Editor, actor: Actor, form: Form) => HTMLElement[]} */
export function outputRows(editor, actor, { bound }) {
  const maker = makerOf(editor, actor);
  const count = el("output", { ariaLabel: "Instances" });
  /** @type {(element: HTMLElement) => Field<string>} */
  const text = (element) => ({ element, show: (words) => element.replaceChildren(words) });
  const rows = [];
  if (maker) {
    const label = bound(text(el("span")), () => editor.labelOf(maker.id));
    const onclick = () => editor.select([maker.id]);
    const link = button({ className: "plain maker", title: "Show its parameters", onclick }, icon("sparkle"), label);
    rows.push(property("Made by", link));
  }
  if (actor.instances === null) return rows;
  const instances = bound(text(count), ({ instances }) => (instances ?? 0).toLocaleString("en"));
  return [...rows, property("Instances", instances)];
}
