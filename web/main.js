import { Jobs } from "./capture/jobs.js";
import { mountCaptures } from "./capture/panel.js";
import { mountSteering } from "./characters/steering.js";
import { mountChat } from "./chat/chat.js";
import { Editor } from "./editor.js";
import { mountVariants } from "./explore/gallery.js";
import { mountHistory } from "./history/history.js";
import { mountBanners } from "./level/banners.js";
import { followEditor } from "./level/following.js";
import { mountStatus } from "./level/status.js";
import { waitForLevel } from "./level/waiting.js";
import { byId } from "./lib/dom.js";
import { messageOf } from "./lib/format.js";
import { mountTransport } from "./motion/transport.js";
import { mountAssetPicker } from "./objects/asset-picker.js";
import { mountInspector } from "./objects/inspector.js";
import { mountLayoutDialog } from "./objects/layout-dialog.js";
import { mountOutliner } from "./objects/outliner.js";
import * as api from "./service/api.js";
import { mountSignOut } from "./service/sign-in.js";
import { mountArchives } from "./shell/archives.js";
import { mountExport } from "./shell/export.js";
import { mountHeader } from "./shell/header.js";
import { mountScenes, sceneUrl } from "./shell/scenes.js";
import { mountSettings } from "./shell/settings.js";
import { mountShortcuts } from "./shell/shortcuts.js";
import { Camera } from "./viewport/camera.js";
import { mountViewport } from "./viewport/viewport.js";

const RETRY_MS = 3000;

/** The scene in the address, or else the level that is open in Unreal, the latest scene, or a new living room. */
async function chooseScene() {
  const named = new URLSearchParams(location.search).get("scene");
  if (named) return api.engine().then(() => named); // which asks for the token, if one is needed
  const id =
    (await waitForLevel()) ?? ((await api.scenes())[0] ?? (await api.createScene({ template: "living_room" }))).id;
  history.replaceState(null, "", sceneUrl(id));
  return id;
}

/** @param {string} sceneId */
function openEditor(sceneId) {
  const editor = new Editor(sceneId);
  const camera = new Camera(editor);
  const jobs = new Jobs(editor);
  mountHeader(editor);
  mountSignOut();
  mountScenes(editor);
  mountArchives();
  mountSettings(editor);
  mountViewport(editor, camera);
  mountOutliner(editor, camera);
  mountInspector(editor, camera);
  mountAssetPicker(editor);
  mountLayoutDialog(editor);
  mountChat(editor, camera, jobs);
  mountCaptures(editor, camera, jobs);
  mountVariants(editor, camera, jobs);
  mountHistory(editor, mountExport(editor));
  mountShortcuts(editor, camera, mountTransport(editor));
  mountSteering(editor, camera);
  mountStatus(editor);
  mountBanners(editor);
  followEditor(editor);
  editor.stream.open();
}

function start() {
  chooseScene().then(openEditor, (error) => {
    byId("curtain-text", HTMLElement).textContent = messageOf(error);
    setTimeout(start, RETRY_MS);
  });
}

start();
