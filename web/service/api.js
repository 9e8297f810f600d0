/** @import * as T from "./types.js" */

import { capitalised, messageOf } from "../lib/format.js";
import { eventsOf } from "./events.js";
import { failureOf, send } from "./http.js";
import { partsOf } from "./multipart.js";
import { signIn } from "./sign-in.js";

/**
 * Asks for the token if the service wants one, and throws a problem document's `detail`.
 * @param {Parameters<typeof send>} request
 */
async function answer(...request) {
  let response = await send(...request);
  if (response.status === 401) {
    await signIn();
    response = await send(...request);
  }
  if (!response.ok) throw await failureOf(response);
  return response;
}

/** @param {Parameters<typeof answer>} request */
async function call(...request) {
  const response = await answer(...request);
  return response.status === 204 ? null : response.json();
}

/** @param {string} id */
export const scenePath = (id) => `/v1/scenes/${encodeURIComponent(id)}`;

/** @type {() => Promise<T.Template[]>} */
export const templates = () => call("GET", "/v1/templates");

/** @type {() => Promise<T.SceneSummary[]>} */
export const scenes = () => call("GET", "/v1/scenes");

/** @type {(scene: T.NewScene) => Promise<T.Scene>} */
export const createScene = (scene) => call("POST", "/v1/scenes", scene);

/** @type {(id: string) => Promise<T.Scene>} */
export const copyScene = (id) => call("POST", `${scenePath(id)}/copy`);

/** @type {(id: string, name: string) => Promise<T.SceneSummary>} */
export const renameScene = (id, name) => call("PATCH", scenePath(id), { name });

/** @type {(id: string) => Promise<null>} */
export const deleteScene = (id) => call("DELETE", scenePath(id));

/** @type {(file: File) => Promise<T.OpenedArchive>} */
export function openArchive(file) {
  const upload = new FormData();
  upload.append("file", file);
  return call("POST", "/v1/archives", upload);
}

/** @type {(id: string, limit: number) => Promise<T.Revision[]>} */
export const history = (id, limit) => call("GET", `${scenePath(id)}/history?limit=${limit}`);

/** @type {(id: string, limit: number) => Promise<T.Turn[]>} */
export const conversation = (id, limit) => call("GET", `${scenePath(id)}/messages?limit=${limit}`);

/** @type {(id: string, direction: "undo" | "redo", how: {steps: number, skip_conflicts?: boolean}) => Promise<T.Scene>} */
export const travel = (id, direction, how) => call("POST", `${scenePath(id)}/${direction}?limit=0`, how);

/** @type {(id: string) => Promise<T.Checkpoint[]>} */
export const checkpoints = (id) => call("GET", `${scenePath(id)}/checkpoints`);

/** @type {(id: string, revision: number) => Promise<T.Comparison>} */
export const comparison = (id, revision) => call("GET", `${scenePath(id)}/revisions/${revision}`);

/** @type {(id: string, revision: number) => Promise<T.MotionFrame[]>} */
export const motion = (id, revision) => call("GET", `${scenePath(id)}/revisions/${revision}/motion`);

/** @type {(id: string, path: string, query: URLSearchParams) => Promise<{file: Blob, name: string, notes: string | null}>} */
export async function exported(id, path, query) {
  const response = await answer("GET", `${scenePath(id)}/${path}${path.includes("?") ? "&" : "?"}${query}`);
  const [, plain, full] =
    /filename="(.*?)"(?:.*UTF-8''(.*))?/.exec(response.headers.get("Content-Disposition") ?? "") ?? [];
  const notes = response.headers.get("Scenewright-Notes");
  return { file: await response.blob(), name: full ? decodeURIComponent(full) : (plain ?? path), notes };
}

/** @type {(id: string, upload: FormData, options: URLSearchParams) => ReturnType<typeof tool>} */
export const importLayout = (id, upload, options) => call("POST", `${scenePath(id)}/layout.csv?${options}`, upload);

/** @type {(id: string, preview: string, verdict: "accept" | "discard") => Promise<T.Reply | null>} */
export const decide = (id, preview, verdict) => call("POST", `${scenePath(id)}/previews/${preview}/${verdict}`);

/** @type {() => Promise<T.ToolDescription[]>} */
export const tools = () => call("GET", "/v1/tools");

/** @type {(id: string, name: string, args: object) => Promise<T.ToolResult>} */
export const tool = (id, name, args) =>
  call("POST", `${scenePath(id)}/tools/${name}`, args).catch((error) => {
    throw Object.assign(error, { message: forPeople(messageOf(error), name) });
  });

/** @type {(id: string, name: string, args: object) => Promise<T.Job>} */
export const startJob = (id, name, args) =>
  call("POST", `${scenePath(id)}/tools/${name}`, args, { headers: { Prefer: "respond-async" } });

/**
 * Someone who filled in a field has no use for the tool's name and the argument's path: "move: location.X: …".
 * @param {string} detail
 * @param {string} name
 */
function forPeople(detail, name) {
  if (!detail.startsWith(`${name}: `)) return detail;
  const reason = detail.slice(`${name}: `.length).replace(/^[\w.]+: /, "");
  return capitalised(reason.replace(/^\w+(\.\w+)+/, (path) => path.replaceAll(".", " ")));
}

/** @type {(scene: string) => Promise<T.Job[]>} */
export const jobs = (scene) => call("GET", `/v1/jobs?scene=${encodeURIComponent(scene)}`);

/** @type {(job: string, action: "cancel" | "resume") => Promise<T.Job>} */
export const steerJob = (job, action) => call("POST", `/v1/jobs/${job}/${action}`);

/** @type {(job: string) => Promise<null>} */
export const deleteJob = (job) => call("DELETE", `/v1/jobs/${job}`);

/** @type {(id: string, stick: object) => Promise<null>} */
export const steer = (id, stick) => call("POST", `${scenePath(id)}/steering`, stick);

/** @type {() => Promise<T.Creature[]>} */
export const creatures = () => call("GET", "/v1/creatures");

/** @type {(job: string) => Promise<T.Training>} */
export const training = (job) => call("GET", `/v1/trainings/${job}`);

/** @type {(job: string, steps: number) => string} */
export const trainingPreview = (job, steps) => `/v1/trainings/${job}/preview.webp?at=${steps}`;

/** @type {(job: string) => Promise<T.Capture>} */
export const capture = (job) => call("GET", `/v1/captures/${job}`);

/** @type {(job: string, view: number, pass: string) => string} */
export const capturedView = (job, view, pass) => `/v1/captures/${job}/views/${view}/${pass}`;

/** @type {(job: string, judged?: URLSearchParams) => Promise<T.Exploration>} */
export const exploration = (job, judged) => call("GET", `/v1/explorations/${job}?${judged ?? ""}`);

/** @type {() => Promise<T.GeneratorKind[]>} */
export const generators = () => call("GET", "/v1/generators");

/**
 * Ever cleaner pictures, up to a `share` of 1.
 * @param {string} id
 * @param {{view: T.View, width: number, height: number, cutaway: boolean}} wanted
 * @param {AbortSignal} signal
 */
export async function* photograph(id, wanted, signal) {
  for await (const { headers, body } of partsOf(await answer("POST", `${scenePath(id)}/photos`, wanted, { signal }))) {
    yield { picture: body, share: Number(headers.get("X-Progress")) };
  }
}

/** @type {() => Promise<T.Catalogue>} */
export const catalogue = () => call("GET", "/v1/assets");

/** @type {(upload: FormData, show: (progress: T.ImportProgress) => void, signal: AbortSignal) => Promise<T.ImportedAsset>} */
export async function importAsset(upload, show, signal) {
  const response = await answer("POST", "/v1/assets", upload, { headers: { Accept: "text/event-stream" }, signal });
  for await (const { name, data } of eventsOf(response)) {
    if (name === "result") return data;
    if (name === "problem") throw new Error(data.detail);
    show(data);
  }
  throw new Error("The import broke off. Check that Scenewright is still running, then try again.");
}

/** @type {() => Promise<T.EngineStatus>} */
export const engine = () => call("GET", "/v1/engine");

/** @type {() => Promise<T.Graphics>} */
export const graphics = () => call("GET", "/v1/graphics");

/** @type {() => Promise<T.ModelSettings>} */
export const modelSettings = () => call("GET", "/v1/model");

/** @type {(choice: T.ModelChoice) => Promise<T.ModelSettings>} */
export const chooseModel = (choice) => call("PUT", "/v1/model", choice);

/** @type {(choice: T.ModelChoice) => Promise<string[]>} */
export const listModels = (choice) => call("POST", "/v1/model/list", choice);
