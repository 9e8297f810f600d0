// Generated from the service's models by `python -m tests.page.client_types`. Do not edit.

/** Says that one frame was shown. With `?ack=true`, at most two frames are ever on their way. */
export interface Ack {
  type: "ack";
}

export interface Actor {
  id: string;
  label: string;
  class: string;
  asset: string | null;
  location: Vector;
  rotation: Rotator;
  scale: Vector;
  bounds: Bounds | null;
  /** The main colour, as #rrggbb. */
  color: string | null;
  material: string | null;
  /** object, covering, ground, floor, wall or ceiling. */
  role: string | null;
  parent: string | null;
  group: string | null;
  hidden: boolean;
  locked: boolean;
  components: string[];
  light: Light | null;
  joints: Joint[];
  physics: Physics | null;
  /** creature or person, if `go` can send it somewhere. */
  character: string | null;
  /** Of a WorldSettings actor: the scene's, downwards, in cm/s². */
  gravity: number | null;
  generator: Generator | null;
  /** How many copies of its mesh it shows, if it is instanced. */
  instances: number | null;
}

export interface AssetKind {
  name: string;
  synonyms: string[];
  category: string;
  description: string;
}

/** The world-aligned box. */
export interface Bounds {
  min: Vector;
  max: Vector;
}

/** Moves this viewer's camera, and makes no revision. A null `view` follows the scene's saved one. */
export interface Camera {
  type: "camera";
  view?: View | null;
  width?: number;
  height?: number;
}

/** Stops the scene's running requests. */
export interface Cancel {
  type: "cancel";
}

export interface Candidate {
  id: string;
  label: string;
  description: string;
}

export interface Capture {
  passes: string[];
  /** All that are planned, in the order in which they are written. */
  views: CapturedView[];
  /** How many of them have been written. */
  done: number;
  /** The URL path of the zip, once the job is done. */
  download: string | null;
}

export interface CapturedView {
  index: number;
  name: string;
  camera: string;
  time: number;
  lighting: string;
}

export interface Catalogue {
  assets: AssetKind[];
  materials: string[];
}

/** Actor ids, as read back from the engine. */
export interface Changes {
  added: string[];
  removed: string[];
  modified: string[];
}

/** A new revision, whoever made it. */
export interface ChangesEvent {
  type: "changes";
  revision: number;
  changes: Changes;
  /** The added and modified actors. */
  actors: Actor[];
  /** The saved view, if it changed. */
  view: View | null;
  can_undo: boolean;
  can_redo: boolean;
}

export interface Checkpoint {
  name: string;
  revision: number;
  time: number;
}

/** A checkpoint was saved, which makes no revision. */
export interface CheckpointsEvent {
  type: "checkpoints";
}

export interface Comparison {
  revision: number;
  changes: Changes;
  /** The removed and modified actors, as they were. */
  before: Actor[];
  /** The added and modified actors. */
  after: Actor[];
  /** The URL path of a PNG. */
  before_picture: string;
  after_picture: string;
}

/** Holds the scene's running physics, for everyone, or lets it go on. */
export interface Control {
  action: "pause" | "resume" | "step";
  /** How many of 1/30 s a step lets pass. */
  frames?: number;
  type: "playback";
}

export interface Creature {
  name: string;
  legs: string[];
  /** As make_creature takes it. Luxo has none. */
  anatomy: Record<string, unknown> | null;
  /** The usual weights. */
  rewards: Record<string, number>;
  /** The record of the one in use: command, seed, steps, scores. */
  policy: Record<string, unknown> | null;
}

export interface CurvePoint {
  steps: number;
  seconds: number;
  /** For a second of its life. */
  reward: number;
  /** The share of its latest goals, while it explores and is shoved. */
  reached: number | null;
  /** In a minute of its life. */
  falls: number;
  lesson: string;
}

export interface EngineCapabilities {
  /** `end` sees the very frame that `begin` changed. */
  same_frame_reads: boolean;
  single_step: boolean;
  /** A preview leaves the engine alone. Without it, one is put in and taken out. */
  forking: boolean;
  passes: string[];
}

/** With Unreal: on connecting, and whenever its state, level, camera or selection changes. */
export interface EngineEvent {
  type: "engine";
  engine: EngineStatus;
}

export interface EngineStatus {
  kind: "stage" | "remote-control" | "spear";
  state: "ready" | "absent" | "playing";
  /** Why it is not ready, and what to do. */
  detail: string;
  capabilities: EngineCapabilities;
  address: string | null;
  version: string | null;
  /** The level is open in an editor, and can be saved. */
  editor: boolean;
  /** The id of the scene of the level that is open, or was last. */
  scene: string | null;
  level: string | null;
  /** The editor's camera. */
  view: View | null;
  /** The ids of what is selected in the editor. */
  selection: string[];
  unsaved: string[];
  /** How many actors are removed but only hidden, until they are purged. */
  removed: number;
  /** The ids that an interrupted write may have changed. */
  unconfirmed: string[];
  /** What became of the last interrupted write. */
  notice: string;
  /** The whole reflected API has been read. */
  indexed: boolean;
}

export interface ErrorEvent {
  type: "error";
  detail: string;
}

export interface Exploration {
  job: string;
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  title: string;
  /** Of the scene that was explored. */
  revision: number;
  generator: string;
  /** The generator's actor, unless applying a variant is to make it. */
  target: string | null;
  sampling: "grid" | "quasi-random" | "like" | "search";
  /** How many variants are wanted. */
  count: number;
  progress: number;
  varied: string[];
  /** Of what is varied: its values, or its least and greatest. */
  ranges: Record<string, unknown[]>;
  /** What every variant was given, but for what is varied. */
  params: Record<string, unknown>;
  /** The JSON Schema of the generator's parameters. */
  parameters: Record<string, unknown>;
  look_at: string | null;
  /** What orders `ranking`, in words. Empty, it is the number. */
  ranked_by: string;
  /** The filter, in words. */
  conditions: string;
  /** Those that are made so far, by number. */
  variants: Variant[];
  /** The numbers of those that pass the filter, the best first. */
  ranking: number[];
  /** How many were made to choose these from. */
  tries: number;
  /** Whether a finished search has found what it was to find. */
  met: boolean | null;
  /** The URL path of the contact sheet, once the job is done. */
  sheet: string | null;
  /** And of the CSV. */
  table: string | null;
  summary: string;
}

export interface FailedFile {
  file: string;
  reason: string;
}

export interface FrameHeader {
  revision: number;
  width: number;
  height: number;
  /** False for a quick frame, which may be smaller and is refined at rest. */
  refined: boolean;
  /** Shows work in progress on top of `revision`, such as falling objects. */
  live: boolean;
  /** The instant of a motion that this viewer has scrubbed to. */
  time: number | null;
  view: View;
}

/** What a generator runs with. `regenerate` changes it. */
export interface Generator {
  /** Of a level's own PCG component, the path of its graph. */
  name: string;
  seed: number;
  /** Every parameter's value, with defaults and what the seed chose. */
  params: Record<string, unknown>;
  /** The JSON Schema of params. */
  parameters: Record<string, unknown>;
  /** The ids of the actors that it has made. */
  outputs: string[];
}

export interface GeneratorKind {
  name: string;
  description: string;
  /** The JSON Schema of its params. */
  parameters: Record<string, unknown>;
}

export interface Graphics {
  backend: string;
  device: string;
  accelerated: boolean;
  advice: string | null;
}

export interface ImportProgress {
  done: number;
  /** Models. */
  total: number;
  detail: string;
}

/** Of several models, the first, with the notes that are about them all. */
export interface ImportedAsset {
  /** Its name, for add. */
  asset: string;
  /** At rest. */
  size: Vector;
  /** Where the file's own origin lies, from the pivot. */
  origin: Vector;
  mass: number;
  bolted: boolean;
  joints: ImportedJoint[];
  /** What was assumed, added or left out. */
  notes: string[];
  /** A sky's name is for light, and it has no size. */
  kind: "model" | "sky";
  /** If there were several models. */
  kit: ImportedKit | null;
}

export interface ImportedJoint {
  name: string;
  kind: "hinge" | "slide";
  /** Degrees or centimetres. */
  limits: [number, number];
  rest: number;
  /** Whether a servo holds it. */
  driven: boolean;
}

export interface ImportedKit {
  /** For correct_asset. */
  name: string;
  models: ImportedModel[];
  failed: FailedFile[];
  /** What would give the models life size, if they seem to lack it. */
  likely_scale: number | null;
}

export interface ImportedModel {
  asset: string;
  file: string;
  size: Vector;
  origin: Vector;
  mass: number;
  /** Those that the others do not all share. */
  notes: string[];
}

export type Incoming = Camera | Say | Pick | Select | Cancel | Control | Scrub | Ack;

export interface Job {
  id: string;
  /** capture, dataset, exploration, training, motion_training, or tool for any other. */
  kind: string;
  scene: string;
  /** The scene's, when the job was made. */
  revision: number;
  title: string;
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  done: number;
  /** A capture's views, or a training's steps. For a tool it is 100. */
  total: number;
  seconds_left: number | null;
  /** What it is doing, what it made, or why it stopped. */
  detail: string;
  result: Record<string, unknown> | null;
}

export interface Joint {
  name: string;
  kind: "hinge" | "slide";
  /** Degrees for a hinge, centimetres for a slide. A door or drawer is shut at 0. */
  value: number;
  /** The least and the greatest value. */
  limits: number[];
  /** A servo holds it. */
  driven: boolean;
}

export interface Light {
  /** The target for reflected calls. */
  component: string;
  kind: "point" | "spot" | "rect" | "directional" | "sky";
  on: boolean;
  intensity: number;
  units: string;
  temperature: number | null;
}

export interface ModelChoice {
  base_url?: string | null;
  model?: string | null;
  /** Null keeps the key already given for this endpoint; empty forgets it. */
  api_key?: string | null;
}

/** On connecting, and whenever the model's state changes. */
export interface ModelEvent {
  type: "model";
  model: ModelStatus;
}

export interface ModelSettings {
  /** An OpenAI-compatible endpoint; null means the local model. */
  base_url: string | null;
  model: string;
  has_key: boolean;
  status: ModelStatus;
}

export interface ModelStatus {
  name: string;
  ready: boolean;
  kind: "local" | "endpoint";
  /** Where text and pictures go, in words. */
  destination: string;
  /** What it is doing, or why it is not ready. */
  detail: string;
  /** From 0 to 1 while it downloads or loads. */
  progress: number | null;
  failed: boolean;
}

export interface MotionFrame {
  time: number;
  /** By id, of the actors that have moved so far. */
  poses: Record<string, Pose>;
  /** By id, in the order of the actor's `joints`. */
  joints: Record<string, number[]>;
}

export interface NewScene {
  template?: string;
  name?: string | null;
}

export interface OpenedArchive {
  /** It has a new id. */
  scene: SceneSummary;
  /** For each imported or composed asset or sky in it, its name here. */
  assets: Record<string, string>;
  /** What was named otherwise, or left out. */
  notes: string[];
}

export type Outgoing = SceneEvent | ChangesEvent | RequestEvent | StepEvent | ProgressEvent | ReplyEvent | PreviewEvent | CheckpointsEvent | RenamedEvent | ModelEvent | EngineEvent | PlaybackEvent | PickedEvent | ErrorEvent;

/** What a simulation takes it to be. Friction and bounce are its own, or else those of its main material. */
export interface Physics {
  /** Kilograms. */
  mass: number;
  friction: number;
  bounce: number;
  gravity: boolean;
}

/** Asks what is at a point of the picture, from (0, 0) at the top left to (1, 1). */
export interface Pick {
  type: "pick";
  x: number;
  y: number;
}

export interface PickedEvent {
  type: "picked";
  actor: string | null;
  point: Vector | null;
}

export interface Playback {
  state: "idle" | "running" | "paused";
  /** How many seconds the running physics has come, or the last one lasted. */
  time: number;
  /** While idle, the latest revision, if it has motion. */
  revision: number | null;
}

/** While physics runs, and when there comes to be, or ceases to be, motion to look back through. */
export interface PlaybackEvent {
  type: "playback";
  playback: Playback;
}

export interface Pose {
  location: Vector;
  rotation: Rotator;
}

/** A change that viewers see, and that is kept only if it is accepted. */
export interface Preview {
  id: string;
  summary: string;
  changes: Changes;
}

/** A preview has opened, or was open on connecting. Null when it has ended. */
export interface PreviewEvent {
  type: "preview";
  preview: Preview | null;
}

/** An RFC 9457 problem document. */
export interface Problem {
  type: string;
  title: string;
  status: number;
  detail: string;
}

export interface ProgressEvent {
  type: "progress";
  /** Null for a tool called directly. */
  request: string | null;
  /** Empty when the work has ended. */
  text: string;
  fraction: number | null;
}

/** The scene has a new name, which makes no revision. */
export interface RenamedEvent {
  type: "renamed";
  name: string;
}

export interface Reply {
  /** preview only if asked for. */
  status: "done" | "question" | "refused" | "failed" | "preview";
  reply: string;
  revision: number;
  changes: Changes;
  calls: Step[];
  /** What a question asks to choose between. */
  candidates: Candidate[];
  /** What an unsure model thinks may be meant. Answer with one's number. */
  readings: string[];
  /** The model's own words, which nothing has checked. */
  note: string | null;
  /** The id by which to accept or discard it. */
  preview: string | null;
  /** To agree to what cannot be undone, send the message again with this. */
  consent: string[];
  /** The ids that an engine, lost in mid-write, may have changed. */
  unconfirmed: string[];
  /** What the model spent on it. Null if no model was asked. */
  usage: Usage | null;
}

/** A request has ended. When its preview is accepted, the turn comes again under the same id. */
export interface ReplyEvent {
  type: "reply";
  request: string;
  turn: Turn;
}

/** A request in words has begun, from any door. Its steps, progress and reply carry the same `request`. */
export interface RequestEvent {
  type: "request";
  request: string;
  text: string;
}

export interface Revision {
  revision: number;
  /** Someone made an outside one in Unreal. */
  kind: "create" | "edit" | "undo" | "redo" | "outside";
  title: string;
  time: number;
  /** An edit that has been taken back. */
  undone: boolean;
  /** Physics led to it, and its frames are kept. */
  has_motion: boolean;
}

/** Degrees. Positive yaw turns right, and positive pitch lifts the nose. */
export interface Rotator {
  Pitch: number;
  Yaw: number;
  Roll: number;
}

/** A request. `view` defaults to this viewer's camera. */
export interface Say {
  /** What left and right refer to; by default the scene's saved view. */
  view?: View | null;
  /** The actor ids that "this" refers to. */
  selection?: string[];
  /** The place that "there" refers to. */
  point?: Vector | null;
  /** What may run though it cannot be undone, as a refusal named it. */
  consent?: string[];
  text: string;
  /** Shows the change, and waits for it to be accepted or discarded. */
  preview?: boolean;
  type: "message";
}

export interface Scene {
  id: string;
  name: string;
  template: string;
  revision: number;
  view: View;
  actors: Actor[];
  actor_count: number;
  can_undo: boolean;
  can_redo: boolean;
}

/** The whole scene, on connecting. A `request` follows for each one that is running. */
export interface SceneEvent {
  type: "scene";
  scene: Scene;
}

export interface SceneSummary {
  id: string;
  name: string;
  template: string;
  revision: number;
  /** Seconds since 1970. */
  updated: number;
}

/** Shows this viewer one instant of a revision's motion, or of the running one. A null `time` ends that. */
export interface Scrub {
  type: "scrub";
  time: number | null;
  revision?: number | null;
}

/** Outlines these actors in this viewer's frames. */
export interface Select {
  type: "select";
  ids: string[];
}

/** One tool call and what came of it. */
export interface Step {
  tool: string;
  arguments: unknown;
  ok: boolean;
  /** What was read back, or why the call failed. */
  summary: string;
  result: Record<string, unknown>;
  changes: Changes;
  /** The reflected calls that were sent, at most 200. */
  reflected: Record<string, unknown>[];
}

export interface StepEvent {
  type: "step";
  request: string;
  step: Step;
}

export interface Template {
  name: string;
  description: string;
}

export interface ToolDescription {
  name: string;
  description: string;
  /** The JSON Schema of the arguments. */
  parameters: Record<string, unknown>;
  examples: Record<string, unknown>[];
}

export interface ToolResult {
  revision: number;
  changes: Changes;
  result: Record<string, unknown>;
  summary: string;
  /** The id by which to accept or discard it, if that was asked for. */
  preview: string | null;
}

export interface Training {
  job: Job;
  name: string;
  command: string;
  rewards: Record<string, number>;
  lessons: string[];
  /** Thinned to 400 points. */
  curve: CurvePoint[];
}

/** One request of a scene's conversation. */
export interface Turn {
  id: number;
  time: number;
  text: string;
  reply: Reply;
}

/** As the model counted. Nothing is estimated, so tokens are null if it gave no count. */
export interface Usage {
  model: string;
  backend: "local" | "endpoint";
  /** How often the model was asked, retries included. */
  calls: number;
  /** Those of them that the tokens cover. */
  counted_calls: number;
  /** Of all calls together, the cached ones included. */
  input_tokens: number | null;
  /** Input that the model did not have to read again. */
  cached_tokens: number | null;
  output_tokens: number | null;
  /** Spent waiting for the model's answers. */
  seconds: number;
}

export interface Variant {
  number: number;
  seed: number;
  /** Every parameter's value, with what the seed chose. */
  params: Record<string, unknown>;
  /** One that is still to come is absent. */
  measures: Record<string, number | number | null>;
  /** The URL path of a JPEG. */
  thumbnail: string | null;
  /** Why the generator could not make it. */
  refused: string | null;
}

/** Centimetres. X is forward, Y right and Z up. */
export interface Vector {
  X: number;
  Y: number;
  Z: number;
}

/** A camera, with its horizontal field of view in degrees. */
export interface View {
  location: Vector;
  rotation: Rotator;
  fov: number;
}
