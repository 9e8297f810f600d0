/** @import { Actor, Catalogue, ChangesEvent, ModelStatus, Scene, Vector } from "./service/types.js" */
import { Signal } from "./lib/signal.js";
import { toast, toastError } from "./lib/toast.js";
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
      api.catalogue().then((catalogue) => {
        this.catalogue.value = catalogue;
      }, toastError);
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

  /** @param {string} id Joins the selection, or leaves it. */
  toggle(id) {
    const others = this.selection.value.filter((other) => other !== id);
    this.select(others.length < this.selection.value.length ? others : [...others, id]);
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

  removeSelected() {
    const target = this.selection.value;
    if (!target.length) return;
    this.select([]);
    this.edit("remove", { target }).then(({ summary }) => toast(summary), toastError);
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
