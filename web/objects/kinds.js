/** @import { Actor } from "../service/types.js" */
import { el, icon } from "../lib/dom.js";

export const SECTIONS = /** @type {const} */ (["Objects", "Room and ground", "Lights and cameras"]);

/**
 * @param {Actor} actor
 * @returns {(typeof SECTIONS)[number]}
 */
export function sectionOf({ role, bounds }) {
  if (!bounds) return "Lights and cameras";
  return role === null || role === "object" || role === "covering" ? "Objects" : "Room and ground";
}

/** @param {Actor} actor */
export function actorIcon(actor) {
  if (actor.light) return icon(actor.light.kind === "directional" || actor.light.kind === "sky" ? "sun" : "bulb");
  if (!actor.bounds) return icon(actor.class === "CameraActor" ? "camera" : "cloud");
  return icon(sectionOf(actor) === "Objects" ? "cube" : "plane");
}

/** @param {string} color */
export function swatch(color) {
  const element = el("i", { className: "swatch" });
  element.style.backgroundColor = color;
  return element;
}
