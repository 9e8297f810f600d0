import { byId, fill } from "../lib/dom.js";
import * as api from "../service/api.js";
import { sceneLink } from "../shell/scenes.js";

const POLL_MS = 700;

/** The id of the open level's scene, or null with Stage. Until Unreal is reached, the page says what is in the way. */
export async function waitForLevel() {
  const screen = byId("waiting", HTMLElement);
  const detail = byId("waiting-detail", HTMLElement);
  try {
    for (;;) {
      const engine = await api.engine();
      if (engine.kind === "stage") return null;
      if (engine.scene) return engine.scene;
      if (screen.hidden) api.scenes().then(offerEarlier, () => {});
      screen.hidden = false;
      // Left alone while it is the same, so that a command in it can be selected and copied.
      if (detail.textContent !== engine.detail) detail.textContent = engine.detail;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
  } finally {
    screen.hidden = true;
  }
}

/** @param {import("../service/types.js").SceneSummary[]} scenes */
function offerEarlier(scenes) {
  byId("earlier", HTMLElement).hidden = !scenes.length;
  fill(byId("earlier-scenes", HTMLElement), ...scenes.map((scene) => sceneLink(scene, false)));
}
