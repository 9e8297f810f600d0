/** @import { Actor, Catalogue, ChangesEvent, EngineStatus, ModelStatus, Playback, Preview, Scene, Vector, View } from "./service/types.js" */
import { confirmed } from "./lib/confirm.js";
import { counted, listed, messageOf } from "./lib/format.js";
import { Signal, watchAll } from "./lib/signal.js";
import { toast, toastError } from "./lib/toast.js";
import { Rewind } from "./motion/rewind.js";
import * as api from "./service/api.js";
import { remediesOf } from "./service/http.js";
import { Stream } from "./service/stream.js";

/** The most ids that the service takes in one message. */
export const MOST_IDS = 1000;
/** @type {Playback} */
const NO_MOTION = { state: "idle", time: 0, revision: null };

/** What the panels share: the scene as last reported, this viewer's selection, and the ways to edit. */
export class Editor {
  scene = new Signal(/** @type {Omit<Scene, "actors" | "view"> | null} */ (null));
  /** The scene's saved view. For a level, that is the editor's camera. */
  view = new Signal(/** @type {View | null} */ (null));
  engine = new Signal(/** @type {EngineStatus | null} */ (null));
  /** False for a level that Unreal does not have open and ready. */
  editable = new Signal(true);
  actors = new Signal(/** @type {ReadonlyMap<string, Actor>} */ (new Map()));
  selection = new Signal(/** @type {string[]} */ ([]));
  /** The clicked place that "there" refers to. */
  point = new Signal(/** @type {Vector | null} */ (null));
  /** The actors that an open question asks to choose between. */
  candidates = new Signal(/** @type {string[]} */ ([]));
  /** The actors that a check found fault with. */
  offenders = new Signal(/** @type {string[]} */ ([]));
  /** The change that every viewer sees, and that waits to be accepted or discarded. */
  preview = new Signal(/** @type {Preview | null} */ (null));
  /** The physics that is running, or else the latest revision's motion. */
  playback = new Signal(NO_MOTION);
  /** The person whom the keyboard is steering. */
  steered = new Signal(/** @type {string | null} */ (null));
  /** The exploration whose gallery is open. */
  explored = new Signal(/** @type {string | null} */ (null));
  model = new Signal(/** @type {ModelStatus | null} */ (null));
  catalogue = new Signal(/** @type {Catalogue | null} */ (null));
  /** Whether the scene is a level in Unreal. It is known before any actor is. */
  isLevel = false;
  /** @type {Promise<unknown>} */
  #lastEdit = Promise.resolve();

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.stream = new Stream(id);
    this.rewind = new Rewind(this);
    this.stream.on("playback", ({ playback }) => {
      this.playback.value = playback;
    });
    this.stream.connection.watch((connection) => {
      if (connection !== "live") this.playback.value = NO_MOTION;
    });
    this.stream.on("scene", ({ scene: { actors, view, ...scene } }) => {
      this.isLevel = scene.template === "level";
      this.#setActors(new Map(actors.map((actor) => [actor.id, actor])));
      this.#setView(view);
      this.scene.value = scene;
      this.preview.value = null;
      this.loadCatalogue();
      // Only Unreal's status comes by the stream.
      api.engine().then((engine) => {
        if (engine.kind === "stage") this.engine.value = engine;
      }, toastError);
    });
    this.stream.on("engine", ({ engine }) => {
      this.engine.value = engine;
      if (this.level?.view) this.#setView(this.level.view);
    });
    watchAll([this.scene, this.engine], () => {
      this.editable.value = !this.isLevel || !this.engine.value || this.level?.state === "ready";
    });
    this.stream.on("preview", ({ preview }) => {
      this.preview.value = preview;
    });
    this.stream.on("renamed", ({ name }) => {
      if (this.scene.value) this.scene.value = { ...this.scene.value, name };
    });
    this.stream.on("changes", (event) => this.#apply(event));
    this.stream.on("model", ({ model }) => {
      this.model.value = model;
    });
    this.stream.on("error", ({ detail }) => {
      if (this.editable.value || detail !== this.engine.value?.detail) toastError(detail);
    });
  }

  /** Unreal's status, if this scene is the level that it has open, or had last. */
  get level() {
    return this.engine.value?.scene === this.id ? this.engine.value : null;
  }

  /** @param {string[]} ids Some may be of actors that never reached the scene. */
  named(ids) {
    const labels = ids.flatMap((id) => this.actors.value.get(id)?.label ?? []);
    const others = ids.length - labels.length;
    return listed(others ? [...labels, counted(others, "unlisted actor")] : labels);
  }

  /** @param {string} id Or words, which stay as they are. */
  labelOf = (id) => this.actors.value.get(id)?.label ?? id;

  /** @returns {Actor[]} */
  get selected() {
    return this.selection.value.flatMap((id) => this.actors.value.get(id) ?? []);
  }

  /**
   * @param {string[]} ids
   * @param {Vector | null} point
   */
  select(ids, point = null) {
    this.point.value = point;
    const known = ids.filter((id) => this.actors.value.has(id));
    if (known.length > MOST_IDS) toast(`Only the first ${counted(MOST_IDS, "actor")} are selected.`, "alert");
    this.selection.value = known.slice(0, MOST_IDS);
  }

  /** @param {string[]} ids They join the selection, or leave it if all are in it. */
  toggle(ids) {
    const others = this.selection.value.filter((other) => !ids.includes(other));
    this.select(others.length + ids.length === this.selection.value.length ? others : [...others, ...ids]);
  }

  loadCatalogue() {
    api.catalogue().then((catalogue) => {
      if (JSON.stringify(catalogue) !== JSON.stringify(this.catalogue.value)) this.catalogue.value = catalogue;
    }, toastError);
  }

  /**
   * Calls a tool once earlier edits have shown up.
   * @param {string} name
   * @param {object | (() => object)} args A function, if they depend on what those edits leave.
   */
  edit(name, args) {
    return this.#inTurn(() => api.tool(this.id, name, typeof args === "function" ? args() : args));
  }

  /**
   * @param {File} file A spreadsheet with a row for each thing.
   * @param {URLSearchParams} options
   */
  importLayout(file, options) {
    const upload = new FormData();
    upload.append("file", file);
    return this.#inTurn(() => api.importLayout(this.id, upload, options));
  }

  /**
   * Starts an exploration of the scene as earlier edits leave it, and opens its gallery.
   * @param {object} args
   */
  async explore(args) {
    await this.#lastEdit;
    this.explored.value = (await api.startJob(this.id, "explore", args)).id;
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction, steps = 1) {
    /** @param {unknown} error */
    const aroundConflict = async (error) => {
      if (!remediesOf(error).skip_conflicts) throw error;
      // Its last sentence tells scripts what the button offers here.
      const conflict = messageOf(error).replace(/ To leave that as it is.*skip_conflicts\.$/, "");
      const agreed = await confirmed(
        "This conflicts with an edit in Unreal",
        conflict,
        `Keep theirs and ${direction} the rest`,
      );
      return agreed ? api.travel(this.id, direction, { steps, skip_conflicts: true }) : null;
    };
    const attempt = async () =>
      this.scene.value?.[`can_${direction}`] ? api.travel(this.id, direction, { steps }).catch(aroundConflict) : null;
    this.#inTurn(attempt).catch(toastError);
  }

  /** An open preview is the latest change in sight, so that is what goes. */
  undo() {
    const preview = this.preview.value;
    if (preview) this.decide(preview.id, "discard");
    else this.travel("undo");
  }

  /**
   * @param {string} preview
   * @param {"accept" | "discard"} verdict
   */
  decide(preview, verdict) {
    // The second half of a double click finds it closed.
    const attempt = async () => (this.preview.value?.id === preview ? api.decide(this.id, preview, verdict) : null);
    return this.#inTurn(attempt).catch(toastError);
  }

  /**
   * @template {{revision: number} | null} Result
   * @param {() => Promise<Result>} work
   */
  #inTurn(work) {
    // It could wait unseen for as long as the pause lasts.
    if (this.playback.value.state === "paused") {
      return Promise.reject(new Error("Physics is paused. Resume or stop it first."));
    }
    const done = this.#lastEdit.then(work).then(async (result) => {
      if (result) await this.#reached(result.revision);
      return result;
    });
    this.#lastEdit = done.catch(() => {});
    return done;
  }

  /**
   * An answer can overtake its `changes` event, so this waits for the stream to catch up.
   * @param {number} revision
   */
  async #reached(revision) {
    let stop = () => {};
    await new Promise((resolve) => {
      stop = this.scene.watch((scene) => scene && scene.revision >= revision && resolve(null));
    });
    stop();
  }

  /** @param {ChangesEvent} event */
  #apply({ revision, changes, actors, view, can_undo, can_redo }) {
    const scene = this.scene.value;
    if (!scene || revision <= scene.revision) return;
    const next = new Map(this.actors.value);
    for (const id of changes.removed) next.delete(id);
    for (const actor of actors) next.set(actor.id, actor);
    this.#setActors(next);
    if (view) this.#setView(view);
    this.scene.value = { ...scene, revision, can_undo, can_redo };
  }

  /** @param {View} view */
  #setView(view) {
    if (JSON.stringify(view) !== JSON.stringify(this.view.value)) this.view.value = view;
  }

  /** @param {Map<string, Actor>} actors */
  #setActors(actors) {
    this.actors.value = actors;
    if (this.selection.value.some((id) => !actors.has(id))) this.select(this.selection.value);
  }
}
