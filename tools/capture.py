"""Turns the arguments of `capture` into a plan."""

from scenewright.capture.plan import Instant, Plan, Shot
from scenewright.capture.rigs.around import Around
from scenewright.capture.rigs.framing import Setting
from scenewright.capture.things import things_of
from scenewright.core.arrays import vec3
from scenewright.core.rotations import look_along
from scenewright.render.pinhole import Pinhole
from scenewright.scene.records import View
from scenewright.scene.snapshot import Diff
from tools.capture_arguments import Capture
from tools.context import Context

__all__ = ["Capture", "plan_of"]


def plan_of(context: Context, args: Capture) -> Plan:
    width, height, draft = args.width or 640, args.height or 480, context.draft
    named = context.actors(args.target or [])
    subject = Setting(context.geometry, {}, args.cutaway, context.view.rotation[1]).subject(named)
    eyes, forwards, fov = Around(subject, width / height, context.cancel).stands(args.views or 24)
    views = [View(vec3(eye), look_along(way), fov) for eye, way in zip(eyes, forwards, strict=True)]
    return Plan(
        scene=draft.past.scene_id,
        revision=draft.base.revision,
        seed=args.seed,
        rig="orbit",
        targets=tuple(each.id for each in named),
        passes=tuple(args.passes),
        formats=tuple(args.format),
        quality=args.quality,
        cutaway=args.cutaway,
        fps=args.fps or 30.0,
        things=things_of(context.geometry, draft.snapshot),
        instants=(Instant(0.0, "", Diff()),),
        shots=tuple(Shot(f"{n:05}", f"{n:05}", 0, Pinhole.of(view, width, height)) for n, view in enumerate(views)),
    )
