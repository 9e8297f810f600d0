/** @import { Editor } from "../editor.js" */
/** @import { Actor } from "../service/types.js" */
/** @import { Field } from "./fields.js" */
import { creatureRows, personRows } from "../characters/rows.js";
import { generatorRows, outputRows } from "../generators/rows.js";
import { el } from "../lib/dom.js";
import { messageOf, rounded } from "../lib/format.js";
import { toastError } from "../lib/toast.js";
import { sizeOf } from "../viewport/orbit.js";
import { choiceField, colorField, numberField, property, switchField, textField } from "./fields.js";
import { isLandscape, nameOf } from "./kinds.js";
import { gravityField, jointRows, physicsRows } from "./physics-rows.js";

const AXES = /** @type {const} */ (["X", "Y", "Z"]);
const ANGLES = /** @type {const} */ (["Pitch", "Yaw", "Roll"]);
/** @type {Record<string, string>} */
const UNIT_MARKS = { lumens: "lm", candelas: "cd", lux: "lx", unitless: "" };

/**
 * The fields of one actor. Each edit is a tool call, and so one step of the history.
 * @param {Editor} editor
 * @param {Actor} actor
 * @returns {Field<Actor>}
 */
export function actorForm(editor, actor) {
  const problem = el("p", { className: "problem", role: "alert" });
  /** @type {(() => void)[]} */
  const updates = [];

  /** @type {(tool: string, args: () => object) => Promise<boolean>} */
  async function edit(tool, args) {
    try {
      await editor.edit(tool, () => {
        actor = editor.actors.value.get(actor.id) ?? actor;
        return { target: actor.id, ...args() };
      });
      problem.textContent = "";
      return true;
    } catch (error) {
      // It tells scripts what a switch does here.
      const reason = messageOf(error).replace("Give seconds to drive it there", "Switch on “Drive there”");
      if (problem.isConnected) problem.textContent = reason;
      else toastError(reason);
      return false;
    }
  }

  /** @type {<T>(field: Field<T>, read: (actor: Actor) => T) => HTMLElement} */
  function bound(field, read) {
    updates.push(() => field.show(read(actor)));
    return field.element;
  }

  /** @type {(title: string, tool: string, key: "location" | "rotation" | "scale", decimals: number) => HTMLElement} */
  function triple(title, tool, key, decimals) {
    const values = () => /** @type {Record<string, number>} */ ({ ...actor[key] });
    const fields = (key === "rotation" ? ANGLES : AXES).map((part) => {
      const field = numberField(`${title} ${part}`, part.charAt(0), (value) =>
        edit(tool, () => ({ [key]: { ...values(), [part]: value } })),
      );
      return bound(field, () => rounded(values()[part] ?? 0, decimals));
    });
    return property(title, ...fields);
  }

  function meshRows() {
    const size = el("output", { ariaLabel: "Bounds" });
    updates.push(() => {
      const extent = actor.bounds && sizeOf(actor.bounds);
      size.textContent = extent && `${AXES.map((axis) => rounded(extent[axis], 0)).join(" × ")} cm`;
    });
    return [triple("Scale", "resize", "scale", 3), property("Bounds", size)];
  }

  function surfaceRows() {
    const color = colorField("Colour", (color) => edit("paint", () => ({ color })));
    const materials = editor.catalogue.value?.materials ?? [];
    const material = choiceField(
      "Material",
      materials,
      (name) => nameOf(editor, name),
      (material) => edit("paint", () => ({ material })),
    );
    return [
      el("hr"),
      property(
        "Colour",
        bound(color, () => actor.color ?? ""),
      ),
      property(
        "Material",
        bound(material, () => actor.material ?? ""),
      ),
    ];
  }

  /** @param {NonNullable<Actor["light"]>} light */
  function lightRows({ kind, units }) {
    const on = switchField("Light on", (on) => edit("light", () => ({ on })));
    const mark = UNIT_MARKS[units.toLowerCase()] ?? units;
    const intensity = numberField("Intensity", mark, (intensity) => edit("light", () => ({ intensity })));
    const warmth = numberField("Temperature", "K", (temperature) => edit("light", () => ({ temperature })));
    const color = colorField("Light colour", (color) => edit("light", () => ({ color })));
    return [
      el("hr"),
      property(
        "Light",
        bound(on, () => actor.light?.on ?? false),
      ),
      property(
        "Output",
        bound(intensity, () => rounded(actor.light?.intensity ?? 0, 2)),
        ...(kind === "sky" ? [] : [bound(warmth, () => actor.light?.temperature?.toFixed(0) ?? "")]),
      ),
      ...(actor.bounds
        ? []
        : [
            property(
              "Colour",
              bound(color, () => actor.color ?? ""),
            ),
          ]),
    ];
  }

  /** The actor that holds the scene's gravity has no place that matters. */
  function placeRows() {
    if (actor.gravity === null || editor.isLevel) {
      return [triple("Location", "move", "location", 1), triple("Rotation", "turn", "rotation", 1)];
    }
    const field = gravityField((gravity) => edit("set_physics", () => ({ target: null, gravity })));
    return [bound(field, ({ gravity }) => gravity ?? 0)];
  }

  const name = textField("Name", (label) => edit("rename", () => ({ label })));
  const element = el(
    "div",
    { className: "properties" },
    property(
      "Name",
      bound(name, () => actor.label),
    ),
    editor.isLevel && property("Class", el("output", { ariaLabel: "Class", title: actor.class }, actor.class)),
    ...outputRows(editor, actor, { edit, bound }),
    ...placeRows(),
    ...generatorRows(editor, actor, { edit, bound }),
    ...(actor.bounds ? meshRows() : []),
    ...creatureRows(editor, actor, { edit, bound }),
    ...personRows(editor, actor),
    ...(actor.bounds && !isLandscape(actor) ? surfaceRows() : []),
    ...(actor.light ? lightRows(actor.light) : []),
    ...jointRows(actor, { edit, bound }),
    ...physicsRows(actor, { edit, bound }),
    problem,
  );
  element.onkeydown = ({ key }) => {
    if (key === "Escape" && !element.querySelector("[aria-invalid]")) problem.textContent = "";
  };
  return {
    element,
    show(latest) {
      actor = latest;
      for (const update of updates) update();
    },
  };
}
