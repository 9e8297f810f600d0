/** @import { Actor } from "../service/types.js" */
import { rounded } from "../lib/format.js";

/** @param {string | null} name Unreal's names, which have capitals, stay as they are. */
const spaced = (name) => (name === name?.toLowerCase() ? name.replaceAll("_", " ") : name);

/** @type {[name: string, read: (actor: Actor) => string | null | undefined][]} */
const VALUES = [
  ["name", ({ label }) => label],
  ["asset", ({ asset }) => spaced(asset)],
  ["rotation", ({ rotation: { Pitch, Yaw, Roll } }) => [Pitch, Yaw, Roll].map((a) => `${rounded(a, 1)}°`).join(" ")],
  ["scale", ({ scale: { X, Y, Z } }) => [X, Y, Z].map((factor) => rounded(factor, 2)).join(" × ")],
  ["colour", ({ color }) => color],
  ["material", ({ material }) => spaced(material)],
  ["group", ({ group }) => group],
  ["light", ({ light }) => light && (light.on ? "on" : "off")],
  ["intensity", ({ light }) => light && rounded(light.intensity, 1)],
  ["temperature", ({ light }) => (light?.temperature ? `${rounded(light.temperature, 0)} K` : null)],
];

/**
 * How an actor changed, in short phrases.
 * @param {Actor} before
 * @param {Actor} after
 */
export function differences(before, after) {
  const [from, to] = [before.location, after.location];
  const distance = rounded(Math.hypot(to.X - from.X, to.Y - from.Y, to.Z - from.Z), 1);
  return [
    distance !== "0" && `moved ${distance} cm`,
    ...VALUES.map(([name, read]) => {
      const [was, is] = [before, after].map((actor) => read(actor) ?? "none");
      return was !== is && `${name} ${was} → ${is}`;
    }),
    before.hidden !== after.hidden && (after.hidden ? "hidden" : "shown"),
    before.locked !== after.locked && (after.locked ? "locked" : "unlocked"),
  ].filter((phrase) => phrase !== false);
}
