import { byId, fill, write } from "../lib/dom.js";
import * as api from "../service/api.js";
import { sceneLink } from "../shell/scenes.js";

const POLL_MS = 700;

/** The status names a level's scene before the level has been read. Asking for a scene waits for that, or fails. */
export const levelOnceRead = () =>
  api.createScene({}).then(
    ({ id }) => id,
    () => null,
  );

/** The id of the open level's scene, or null with Stage. Until Unreal is reached, the page says what is in the way. */
export async function waitForLevel() {
  const screen = byId("waiting", HTMLElement);
  const detail = byId("waiting-detail", HTMLElement);
  try {
    for (;;) {
      const engine = await api.engine();
      if (engine.kind === "stage") return null;
      const id = engine.scene && (await levelOnceRead());
      if (id) return id;
      if (screen.hidden) api.scenes().then(offerEarlier, () => {});
      screen.hidden = false;
      write(detail, engine.detail);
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
