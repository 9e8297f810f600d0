"""What a hash cannot show of someone else's records and assets: that they are such as we would have written.

Each check raises `ValueError` with the fault.
"""

import contextlib
import io
import re
import zipfile
from xml.etree import ElementTree

import numpy as np

from scenewright.assets.creatures.bodies import skeleton_of
from scenewright.assets.figure import BONES
from scenewright.assets.form import Asset, Material, Mesh, Panorama
from scenewright.characters.creatures import policy
from scenewright.core.errors import InvalidInput, quoted
from scenewright.engines.stage.actors import MAX_COMPONENTS
from scenewright.engines.stage.meshes import MAX_INSTANCES
from scenewright.scene.records import Actor
from scenewright.scene.snapshot import Snapshot

_INSTANCE_BYTES = 40
_MOST_MJCF_BYTES = 64 << 20


def check_actor(actor_id: str, actor: Actor, last_actor: int) -> None:
    found = re.fullmatch(r"a([0-9]{1,16})|[\w-]{1,100}", actor.id)
    if actor.id != actor_id or not found or int(found[1] or 0) > last_actor:
        raise ValueError(f"the id {quoted(actor.id)} is not one that the scene gave out")
    if not 1 <= len(actor.components) <= MAX_COMPONENTS:
        raise ValueError(f"the actor {actor.id} has {len(actor.components)} components")


def check_instances(data: bytes) -> None:
    if len(data) % _INSTANCE_BYTES or len(data) > MAX_INSTANCES * _INSTANCE_BYTES:
        raise ValueError(f"an array of instances has {len(data):,} bytes")
    if not np.isfinite(np.frombuffer(data, "<f4")).all():
        raise ValueError("an instance is at no finite place")


def check_ancestry(snapshot: Snapshot, actor_id: str) -> None:
    seen, actor = {actor_id}, snapshot.get(actor_id)
    while actor and actor.parent:
        if actor.parent in seen:
            raise ValueError(f"the actor {actor_id} is attached to itself")
        seen.add(actor.parent)
        actor = snapshot.get(actor.parent)


def check_asset(asset: Asset) -> None:
    for part in asset.parts:
        if not (_is_whole(part.mesh) and 0 <= part.slot < len(asset.slots)):
            raise ValueError(f"the part {quoted(part.name)} of {quoted(asset.name)} is no mesh")
    for index, joint in enumerate(asset.joints):
        is_within = all(0 <= each < len(asset.parts) for each in joint.parts) and all(
            0 <= each < len(asset.colliders) for each in joint.colliders
        )
        if not (is_within and (joint.parent is None or 0 <= joint.parent < index)):
            raise ValueError(f"the joint {quoted(joint.name)} of {quoted(asset.name)} moves what is not there")
    if any(node.parent is not None and not 0 <= node.parent < index for index, node in enumerate(asset.nodes)):
        raise ValueError(f"the nodes of {quoted(asset.name)} are no tree")
    if asset.mjcf and not _stands_alone(asset.mjcf):
        raise ValueError(f"the robot {quoted(asset.name)} refers to files outside the archive")
    if asset.lit_joint is not None and not 0 <= asset.lit_joint < len(asset.joints):
        raise ValueError(f"the light of {quoted(asset.name)} is on a joint that is not there")
    if asset.stature and not (asset.stature > 0 and len(asset.joints) == 3 + 3 * len(BONES)):
        raise ValueError(f"the person {quoted(asset.name)} lacks joints")
    if asset.creature and not _is_grown(asset):
        raise ValueError(f"the creature {quoted(asset.name)} is not what its description says")


def checked_policy(data: bytes, fingerprint: str) -> bytes:
    with contextlib.suppress(InvalidInput):
        if policy.decode(data).record["body"] == fingerprint:
            return data
    raise ValueError("it is not a policy for that body")


def _is_grown(asset: Asset) -> bool:
    try:
        skeleton = skeleton_of(asset.creature)
    except InvalidInput:
        return False
    kept = [muscle.name for muscle, is_kept in zip(skeleton.muscles, skeleton.is_present, strict=True) if is_kept]
    return bool(asset.mjcf) and sorted(kept) == sorted(joint.name for joint in asset.joints)


def check_material(material: Material) -> None:
    for field in material.__struct_fields__:
        texture = getattr(material, field)
        if isinstance(texture, np.ndarray) and not (texture.dtype == np.uint8 and texture.ndim in (2, 3)):
            raise ValueError(f"a texture of {quoted(material.name)} is no picture")


def check_sky(sky: Panorama) -> None:
    if sky.radiance.ndim != 3 or sky.radiance.shape[2] != 3 or not sky.radiance.size:
        raise ValueError(f"the sky {quoted(sky.name)} is no picture")


def _is_whole(mesh: Mesh) -> bool:
    count, triangles = len(mesh.positions), mesh.triangles
    shapes = mesh.positions.shape, mesh.normals.shape, mesh.uvs.shape, triangles.shape[1:]
    return bool(
        shapes == ((count, 3), (count, 3), (count, 2), (3,))
        and triangles.dtype.kind in "iu"
        and (not triangles.size or 0 <= triangles.min() <= triangles.max() < count)
        and np.isfinite(mesh.positions).all()
    )


def _stands_alone(mjcf: bytes) -> bool:
    """A stored robot is one document with its meshes inline. MuJoCo would read any file that it named."""
    try:
        with zipfile.ZipFile(io.BytesIO(mjcf)) as package:
            (entry,) = package.infolist()
            if entry.file_size > _MOST_MJCF_BYTES or entry.compress_type > zipfile.ZIP_DEFLATED:
                return False
            text = package.read(entry)
        # Parsers differ on what a comment, a declaration or an instruction hides, and ours have none.
        elements = [] if b"<!" in text or b"<?" in text else list(ElementTree.fromstring(text).iter())
    except (zipfile.BadZipFile, ElementTree.ParseError, RuntimeError):
        return False
    named = (value for each in elements for name, value in each.items() if name.lower().startswith("file"))
    return bool(elements) and not any(named)
