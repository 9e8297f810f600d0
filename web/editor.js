/** @import { Actor, Catalogue, ChangesEvent, ModelStatus, Preview, Scene, Vector } from "./service/types.js" */
import { Signal } from "./lib/signal.js";
import { toastError } from "./lib/toast.js";
import * as api from "./service/api.js";
import { Stream } from "./service/stream.js";

/** The most ids that the service takes in one message. */
export const MOST_IDS = 1000;

/** What the panels share: the scene as last reported, this viewer's selection, and the ways to edit. */
export class Editor {
  scene = new Signal(/** @type {Omit<Scene, "actors"> | null} */ (null));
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
  model = new Signal(/** @type {ModelStatus | null} */ (null));
  catalogue = new Signal(/** @type {Catalogue | null} */ (null));
  /** @type {Promise<unknown>} */
  #lastEdit = Promise.resolve();

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.stream = new Stream(id);
    this.stream.on("scene", ({ scene: { actors, ...scene } }) => {
      this.#setActors(new Map(actors.map((actor) => [actor.id, actor])));
      this.scene.value = scene;
      this.preview.value = null;
      this.loadCatalogue();
    });
    this.stream.on("preview", ({ preview }) => {
      this.preview.value = preview;
    });
    this.stream.on("changes", (event) => this.#apply(event));
    this.stream.on("model", ({ model }) => {
      this.model.value = model;
    });
    this.stream.on("error", ({ detail }) => toastError(detail));
  }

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
    this.selection.value = ids.filter((id) => this.actors.value.has(id)).slice(0, MOST_IDS);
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

  /** @param {"undo" | "redo"} direction */
  travel(direction, steps = 1) {
    const attempt = async () => (this.scene.value?.[`can_${direction}`] ? api.travel(this.id, direction, steps) : null);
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
    this.scene.value = { ...scene, revision, view: view ?? scene.view, can_undo, can_redo };
  }

  /** @param {Map<string, Actor>} actors */
  #setActors(actors) {
    this.actors.value = actors;
    if (this.selection.value.some((id) => !actors.has(id))) this.select(this.selection.value);
  }
}
