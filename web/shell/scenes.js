/** @import { Editor } from "../editor.js" */
/** @import { SceneSummary, Template } from "../service/types.js" */
import { button, byId, el, fill, icon } from "../lib/dom.js";
import { inWords, messageOf, when } from "../lib/format.js";
import * as api from "../service/api.js";

/** @param {string} id */
export const sceneUrl = (id) => `/?${new URLSearchParams({ scene: id })}`;

/** @type {(scene: SceneSummary, current: boolean) => HTMLElement} */
export function sceneLink({ id, name, template, updated }, current) {
  const kind = template === "level" ? "Level in Unreal" : inWords(template);
  return el(
    "a",
    { href: sceneUrl(id), className: "item", ariaCurrent: current ? "page" : null },
    el("span", {}, el("b", {}, name), el("small", {}, `${kind} · ${when(updated)}`)),
    current && icon("check"),
  );
}

/**
 * The list of scenes and templates. A scene is a link, so Back and "open in a new tab" work as they do elsewhere.
 * @param {Editor} editor
 */
export function mountScenes(editor) {
  const problem = byId("scenes-problem", HTMLElement);
  const choices = byId("templates", HTMLFieldSetElement);
  const name = byId("new-scene-name", HTMLInputElement);

  /** @param {unknown} error */
  function explain(error) {
    problem.textContent = messageOf(error);
  }

  /** @param {Template} template */
  function templateButton({ name: template, description }) {
    const onclick = async () => {
      choices.disabled = true;
      const created = api.createScene({ template, name: name.value.trim() || null });
      await created.then(({ id }) => location.assign(sceneUrl(id)), explain);
      choices.disabled = false;
    };
    const text = el("span", {}, el("b", {}, inWords(template)), el("small", {}, description));
    return button({ className: "item", onclick }, text, icon("plus"));
  }

  byId("scenes", HTMLElement).addEventListener("beforetoggle", ({ newState }) => {
    if (newState !== "open") return;
    problem.textContent = "";
    api
      .scenes()
      .then(
        (scenes) =>
          fill(byId("scene-list", HTMLElement), ...scenes.map((scene) => sceneLink(scene, scene.id === editor.id))),
        explain,
      );
    api.templates().then((templates) => fill(choices, ...templates.map(templateButton)), explain);
  });
}
