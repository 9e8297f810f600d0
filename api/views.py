"""Records as the documents that routes and the stream give out."""

import contextlib
from collections.abc import Iterable

from api import documents
from scenewright.core.arrays import vec3
from scenewright.core.colors import to_hex
from scenewright.core.errors import ScenewrightError
from scenewright.physics.bodies import gravity_of
from scenewright.scene import records
from scenewright.scene.geometry import Geometry
from scenewright.scene.whereabouts import material_of
from scenewright.session.draft import Head
from scenewright.session.session import Session
from scenewright.store.database import TurnRow
from tools.characters.kinds import character_of
from tools.growing.documents import generator_document
from tools.values import Actor, Bounds, Joint, Light, Physics, Rotator, Vector, View


def actor_document(geometry: Geometry, actor: records.Actor) -> Actor:
    bounds, lamp = geometry.bounds(actor), next(iter(actor.lights), None)
    color = geometry.color(actor) or (lamp.color if lamp else None)
    box = None if bounds is None else [Vector.of(vec3(corner)) for corner in bounds.round(4)]
    return Actor(
        id=actor.id,
        label=actor.label,
        class_name=actor.class_name,
        asset=geometry.kind(actor),
        location=Vector.of(actor.transform.location),
        rotation=Rotator.of(actor.transform.rotation),
        scale=Vector.of(actor.transform.scale),
        bounds=Bounds(min=box[0], max=box[1]) if box else None,
        color=to_hex(color) if color else None,
        material=material_of(actor),
        role=geometry.role(actor),
        parent=actor.parent,
        group=actor.folder or None,
        hidden=actor.hidden,
        locked=actor.locked,
        components=[component.name for component in actor.components],
        light=_light_document(actor, lamp) if lamp else None,
        character=character_of(geometry, actor),
        joints=_joint_documents(geometry, actor),
        physics=_physics_document(geometry, actor),
        gravity=gravity_of(geometry.snapshot) if actor.class_name == "WorldSettings" else None,
        generator=generator_document(geometry.snapshot, actor) if actor.pcg else None,
        instances=actor.instance_count,
    )


def _joint_documents(geometry: Geometry, actor: records.Actor) -> list[Joint]:
    return [
        Joint(name=joint.name, kind=joint.kind, value=value, limits=list(joint.limits), driven=bool(joint.servo))
        for joint, value in geometry.joints(actor)
    ]


def _physics_document(geometry: Geometry, actor: records.Actor) -> Physics | None:
    if not ((mesh := actor.mesh) and mesh.mesh and mesh.slots):
        return None
    material = geometry.library.material(mesh.slots[0].material)
    return Physics(
        mass=geometry.mass(actor),
        friction=material.friction if mesh.friction is None else mesh.friction,
        bounce=material.bounce if mesh.bounce is None else mesh.bounce,
        gravity=mesh.gravity,
    )


def _light_document(actor: records.Actor, lamp: records.LightComponent) -> Light:
    return Light(
        component=f"{actor.id}.{lamp.name}",
        kind=lamp.kind,
        on=lamp.visible,
        intensity=lamp.intensity,
        units={"directional": "Lux", "sky": "cd/m²"}.get(lamp.kind, lamp.units),
        temperature=lamp.temperature if lamp.use_temperature else None,
    )


def scene_document(session: Session, head: Head, page: Iterable[records.Actor] | None = None) -> documents.Scene:
    geometry = Geometry(head.snapshot, session.library)
    return documents.Scene(
        id=session.id,
        name=session.name,
        template=session.template,
        revision=head.revision,
        view=View.of(head.snapshot.view),
        actors=[actor_document(geometry, actor) for actor in (head.snapshot if page is None else page)],
        actor_count=len(head.snapshot),
        can_undo=bool(head.history.done),
        can_redo=bool(head.history.undone),
    )


def playback_document(session: Session) -> documents.Playback:
    playback, revision = session.playback, session.head.revision
    if running := playback.running:
        return documents.Playback(state=playback.state, time=running.duration, revision=None)
    with contextlib.suppress(ScenewrightError):
        if session.past.has_motion(revision):
            return documents.Playback(state="idle", time=session.past.motion(revision).duration, revision=revision)
    return documents.Playback(state="idle", time=0, revision=None)


def turn_document(row: TurnRow) -> documents.Turn:
    return documents.Turn(id=row.id, time=row.time, text=row.text, reply=documents.Reply.model_validate_json(row.reply))
