// Camera geometry, in the scene's left-handed centimetres: X forward, Y right, Z up.

/** @import { Actor, Bounds, Vector, View } from "../service/types.js" */

/** @typedef {{view: View, distance: number}} Orbit A view, and how far ahead of it the pivot lies. */

const RADIANS = Math.PI / 180;
const STEEPEST_PITCH = 89;
const NEAREST_CM = 5;
const FARTHEST_CM = 200_000;
const USUAL_CM = 500;
const FRAMING_MARGIN = 1.25;
const VIEW_ASPECT = 1.25;
const VIEW_MARGIN = 1.06;
const WIDEST_FOV = 170;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(from: Vector, along: Vector, amount: number) => Vector} */
const step = (from, along, amount) => ({
  X: from.X + along.X * amount,
  Y: from.Y + along.Y * amount,
  Z: from.Z + along.Z * amount,
});

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

/** @type {(bounds: Bounds) => Vector} */
export const sizeOf = ({ min, max }) => step(max, min, -1);

/** @type {(bounds: Bounds) => Vector} */
export const centreOf = (bounds) => step(bounds.min, sizeOf(bounds), 0.5);

/** @type {(view: View) => number} Half the picture's width, one centimetre ahead. */
const spread = ({ fov }) => Math.tan((fov * RADIANS) / 2);

/** @param {View["rotation"]} rotation */
function axes({ Pitch, Yaw, Roll }) {
  const [sp, cp] = [Math.sin(Pitch * RADIANS), Math.cos(Pitch * RADIANS)];
  const [sy, cy] = [Math.sin(Yaw * RADIANS), Math.cos(Yaw * RADIANS)];
  const [sr, cr] = [Math.sin(Roll * RADIANS), Math.cos(Roll * RADIANS)];
  return {
    forward: { X: cp * cy, Y: cp * sy, Z: sp },
    right: { X: sr * sp * cy - cr * sy, Y: sr * sp * sy + cr * cy, Z: -sr * cp },
    up: { X: -(cr * sp * cy + sr * sy), Y: cy * sr - cr * sp * sy, Z: cr * cp },
  };
}

/**
 * A field of view is horizontal, so a low picture would crop the scene. This widens it until a 5:4 picture fits inside.
 * @type {(view: View, aspect: number) => View}
 */
export function widened(view, aspect) {
  const fov = (2 * Math.atan(spread(view) * VIEW_MARGIN * Math.max(aspect / VIEW_ASPECT, 1))) / RADIANS;
  return { ...view, fov: Math.min(fov, WIDEST_FOV) };
}

/**
 * Puts a view's pivot at the median depth of the objects ahead, but never under the ground.
 * @param {View} view
 * @param {Iterable<Actor>} actors
 * @returns {Orbit}
 */
export function orbitFrom(view, actors) {
  const { forward } = axes(view.rotation);
  const depths = [...actors]
    .flatMap(({ role, bounds }) => (role === "object" && bounds ? [centreOf(bounds)] : []))
    .map((centre) => dot(step(centre, view.location, -1), forward))
    .filter((depth) => depth > 0)
    .sort((a, b) => a - b);
  const toGround = forward.Z < -0.05 && view.location.Z > 0 ? -view.location.Z / forward.Z : undefined;
  const distance = Math.min(depths[depths.length >> 1] ?? toGround ?? USUAL_CM, toGround ?? Infinity);
  return { view, distance: clamp(distance, NEAREST_CM, FARTHEST_CM) };
}

/**
 * Circles the pivot, so that the near side of the scene goes right and down by these degrees.
 * @type {(orbit: Orbit, right: number, down: number) => Orbit}
 */
export function turned({ view, distance }, right, down) {
  const pivot = step(view.location, axes(view.rotation).forward, distance);
  const Pitch = clamp(view.rotation.Pitch - down, -STEEPEST_PITCH, STEEPEST_PITCH);
  const rotation = { Pitch, Yaw: (view.rotation.Yaw + right) % 360, Roll: 0 };
  return { view: { ...view, rotation, location: step(pivot, axes(rotation).forward, -distance) }, distance };
}

/**
 * Slides what is at the pivot's depth right and down, by fractions of the picture's width.
 * @type {(orbit: Orbit, right: number, down: number) => Orbit}
 */
export function panned({ view, distance }, right, down) {
  const frame = axes(view.rotation);
  const width = 2 * spread(view) * distance;
  const location = step(step(view.location, frame.right, -right * width), frame.up, down * width);
  return { view: { ...view, location }, distance };
}

/**
 * Scales the distance, holding still the place that is `right` and `down` of the picture's centre.
 * @type {(orbit: Orbit, factor: number, right: number, down: number) => Orbit}
 */
export function zoomed(orbit, factor, right, down) {
  const { view } = panned(orbit, -right, -down);
  const distance = clamp(orbit.distance * factor, NEAREST_CM, FARTHEST_CM);
  const location = step(view.location, axes(view.rotation).forward, orbit.distance - distance);
  return panned({ view: { ...view, location }, distance }, right, down);
}

/**
 * Keeps the direction, and fits all the boxes into a picture of this width over height.
 * @type {(orbit: Orbit, boxes: Bounds[], aspect: number) => Orbit}
 */
export function framed({ view }, boxes, aspect) {
  /** @type {(pick: (...values: number[]) => number, side: "min" | "max") => Vector} */
  const corner = (pick, side) => ({
    X: pick(...boxes.map((box) => box[side].X)),
    Y: pick(...boxes.map((box) => box[side].Y)),
    Z: pick(...boxes.map((box) => box[side].Z)),
  });
  const all = { min: corner(Math.min, "min"), max: corner(Math.max, "max") };
  const radius = Math.sqrt(dot(sizeOf(all), sizeOf(all))) / 2 || USUAL_CM / 10;
  const halfAngle = Math.atan(spread(view) / Math.max(aspect, 1));
  const distance = clamp((FRAMING_MARGIN * radius) / Math.sin(halfAngle), NEAREST_CM, FARTHEST_CM);
  return { view: { ...view, location: step(centreOf(all), axes(view.rotation).forward, -distance) }, distance };
}

/**
 * How far right and down of the picture's centre a point appears, in picture widths. Null if it is behind.
 * @param {View} view
 * @param {Vector} point
 */
export function project(view, point) {
  const { forward, right, up } = axes(view.rotation);
  const offset = step(point, view.location, -1);
  const width = 2 * spread(view) * dot(offset, forward);
  return width > 0 ? { right: dot(offset, right) / width, down: -dot(offset, up) / width } : null;
}
