// What buttons and keys do to actors. Each is one tool call, and so one undo step.

/** @import { Editor } from "../editor.js" */
/** @import { Actor } from "../service/types.js" */
import { confirmed } from "../lib/confirm.js";
import { messageOf } from "../lib/format.js";
import { toast, toastError } from "../lib/toast.js";
import { remediesOf } from "../service/http.js";

/** @param {Actor[]} actors */
export const idsOf = (actors) => actors.map(({ id }) => id);

/**
 * Calls a tool, tells what it did, and selects whatever it made. What cannot be undone is asked about first.
 * @param {Editor} editor
 * @param {string} tool
 * @param {object} args
 * @param {string} verb On the button that gives consent.
 */
export function perform(editor, tool, args, verb = "Run it anyway") {
  /** @param {unknown} error */
  async function withConsent(error) {
    const { consent } = remediesOf(error);
    if (!consent) throw error;
    const agreed = await confirmed("This cannot be undone", messageOf(error), verb);
    return agreed ? editor.edit(tool, { ...args, consent }) : null;
  }
  return editor
    .edit(tool, args)
    .catch(withConsent)
    .then((done) => {
      if (done) toast(done.summary);
      if (done?.changes.added.length) editor.select(done.changes.added);
    }, toastError);
}

/** @param {Editor} editor */
export function removeSelected(editor) {
  const target = editor.selection.value;
  if (!target.length) return;
  // A key that repeats must not ask twice, but what is locked will stay.
  if (!editor.selected.some(({ locked }) => locked)) editor.select([]);
  perform(editor, "remove", { target });
}

/** @param {Editor} editor */
export function duplicateSelected(editor) {
  if (editor.selected.length) perform(editor, "duplicate", { target: editor.selection.value });
}

/** @param {Editor} editor */
export function groupSelected(editor) {
  if (canGroup(editor)) perform(editor, "group", { target: editor.selection.value });
}

/** @param {Editor} editor */
export function ungroupSelected(editor) {
  const target = idsOf(editor.selected.filter(({ group }) => group));
  if (target.length) perform(editor, "ungroup", { target });
}

/** @param {Editor} editor */
export function canGroup(editor) {
  return editor.selected.length > 1 && !selectedGroup(editor);
}

/**
 * The label of the group that is selected, if the selection is all of one and nothing else.
 * @param {Editor} editor
 */
export function selectedGroup({ selected, actors }) {
  const label = selected[0]?.group;
  if (!label || selected.length < 2 || selected.some(({ group }) => group !== label)) return null;
  return [...actors.value.values()].filter(({ group }) => group === label).length === selected.length ? label : null;
}

/** The two states that a click turns on and off, each with its icon and its verb while off, and while on. */
export const FLAGS = /** @type {const} */ ({
  hidden: { tool: "hide", icons: ["eye", "hidden"], verbs: ["Hide", "Show"] },
  locked: { tool: "lock", icons: ["unlocked", "lock"], verbs: ["Lock", "Unlock"] },
});

/**
 * How a flag's control looks. It is on only if that is so for all the actors.
 * @param {keyof typeof FLAGS} flag
 * @param {Actor[]} actors
 */
export function flagState(flag, actors) {
  const on = actors.length > 0 && actors.every((actor) => actor[flag]);
  return { on, symbol: FLAGS[flag].icons[on ? 1 : 0], verb: FLAGS[flag].verbs[on ? 1 : 0] };
}

/** @type {(editor: Editor, flag: keyof typeof FLAGS, actors: Actor[]) => void} */
export function flip(editor, flag, actors) {
  const args = () => {
    const latest = actors.map((actor) => editor.actors.value.get(actor.id) ?? actor);
    return { target: idsOf(actors), [flag]: !flagState(flag, latest).on };
  };
  editor.edit(FLAGS[flag].tool, args).catch(toastError);
}
