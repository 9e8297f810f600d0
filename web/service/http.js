/** @import { Problem } from "./types.js" */

/**
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body] Sent as JSON.
 */
export async function send(method, path, body) {
  const content = body === undefined ? {} : { headers: { "Content-Type": "application/json" } };
  try {
    return await fetch(path, { method, body: JSON.stringify(body), ...content });
  } catch (cause) {
    throw new Error("Scenewright cannot be reached. Check that it is still running, then try again.", { cause });
  }
}

/** @param {Response} response */
export async function failureOf(response) {
  /** @type {Problem | null} */
  const problem = await response.json().catch(() => null);
  return new Error(problem?.detail ?? `The service answered with status ${response.status}. Try again.`);
}
