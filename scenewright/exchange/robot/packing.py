"""The model that physics attaches: one XML file with all that moves and collides, and nothing that is only seen."""

import io
import itertools
import zipfile
from typing import Any
from xml.etree.ElementTree import SubElement, fromstring, tostring

import mujoco
import numpy as np
from scipy.spatial import ConvexHull

from scenewright.core.arrays import Floats
from scenewright.exchange.descriptions import some
from scenewright.exchange.robot.geoms import colliding, compiled_mesh, kind_of, mesh_frame
from scenewright.exchange.robot.loading import Loaded, unused

_SCENE_SETTINGS = ("option", "size", "visual", "statistic", "keyframe", "custom")


def ensure_colliders(model: Loaded, shown: list[int]) -> None:
    """A base or a whole model that has no collision shapes collides as it looks, though never with itself."""
    mj, spec = model.mj, model.spec
    collides, in_base = colliding(mj), mj.body_weldid[mj.geom_bodyid] == 0
    bare = [geom for geom in shown if not collides.any() or (in_base[geom] and not collides[in_base].any())]
    bare = [geom for geom in bare if kind_of(mj, geom) != "mesh" or mj.geom_size[geom].min() > 1e-5]
    if not bare:
        return
    model.notes.append(f"{'The base' if collides.any() else 'It'} has no collision shapes, and collides as it looks.")
    for geom in map(spec.geoms.__getitem__, bare):
        geom.contype, geom.conaffinity = 1, 0
    _exclude(model, set(itertools.product(mj.geom_bodyid[bare], mj.geom_bodyid[collides])))
    model.compile()


def part_overlaps(model: Loaded, rest: Floats) -> None:
    """Keeps the base from colliding with the links that it carries, as a base that moves is kept by MuJoCo."""
    mj = model.mj
    first_links = np.flatnonzero((mj.body_weldid != 0) & (mj.body_weldid[mj.body_parentid[mj.body_weldid]] == 0))
    pairs = set(itertools.product(np.flatnonzero(mj.body_weldid == 0), first_links))
    if model.is_urdf:  # It cannot say which links never collide.
        data = mujoco.MjData(mj)
        data.qpos[:] = rest
        mujoco.mj_fwdPosition(mj, data)
        if sunk := {(min(pair), max(pair)) for pair in mj.geom_bodyid[data.contact.geom]} - pairs:
            names = [mj.body(body).name for body in sorted({body for pair in sunk for body in pair})]
            model.notes.append(f"Links that overlap at rest pass through each other: {some(names)}.")
            pairs |= sunk
    _exclude(model, {pair for pair in pairs if mj.body_geomnum[list(pair)].all()})


def _exclude(model: Loaded, pairs: set[tuple[Any, Any]]) -> None:
    known = {frozenset((each.bodyname1, each.bodyname2)) for each in model.spec.excludes}
    for pair in sorted(pairs):
        first, second = (model.mj.body(body).name for body in pair)
        if first != second and frozenset((first, second)) not in known:
            known.add(frozenset((first, second)))
            model.spec.add_exclude(bodyname1=first, bodyname2=second)


def packed(model: Loaded, offset: Floats) -> bytes:
    """Turned by `model.turn`, and then moved by `offset`. This uses up the model."""
    _strip(model)
    model.spec.compiler.savecompiled = False
    root = fromstring(model.spec.to_xml())
    root[:] = [each for each in root if each.tag not in _SCENE_SETTINGS]
    world = root.find("worldbody")
    assert world is not None
    contents, world[:] = list(world), []
    pose = {"pos": offset, "quat": model.turn.as_quat(scalar_first=True)}
    # What the file fixed to the world is fixed to this body, which goes wherever the actor does.
    mount = SubElement(world, "body", {name: " ".join(map(str, values.tolist())) for name, values in pose.items()})
    mount.set("name", name := unused("mount", {body.name for body in model.spec.bodies}))
    mount.extend(contents)
    for element in root.iter():
        for attribute in ("body1", "body2", "objname", "refname", "body", "target"):
            if element.get(attribute) == "world":
                element.set(attribute, name)
    for tie in root.findall("equality/*[@body1]"):
        tie.attrib.setdefault("body2", name)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:  # Undated, so that its hash is always one.
        archive.writestr(zipfile.ZipInfo("model.xml"), tostring(root), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _strip(model: Loaded) -> None:
    mj, spec = model.mj, model.spec
    for body in spec.bodies[1:]:  # From here on, masses no longer come from geoms.
        body.explicitinertial, body.fullinertia, body.ialt.type = True, [np.nan] * 6, mujoco.mjtOrientation(0)
        body.mass, body.inertia = mj.body_mass[body.id], mj.body_inertia[body.id]
        body.ipos, body.iquat = mj.body_ipos[body.id], mj.body_iquat[body.id]
        body.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_AUTO
    spec.compiler.settotalmass = -1
    spec.compiler.inertiafromgeom = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_AUTO
    wrapped = mj.wrap_objid[
        np.isin(mj.wrap_type, [int(mujoco.mjtWrap.mjWRAP_SPHERE), int(mujoco.mjtWrap.mjWRAP_CYLINDER)])
    ]
    kept = colliding(mj)
    kept[wrapped] = True
    used = {geom.meshname for geom in spec.geoms if kept[geom.id]}
    fitted = {geom.meshname for geom in spec.geoms if kind_of(mj, geom.id) != "mesh"}
    for mesh in [each for each in spec.meshes if each.name in used]:
        patch = compiled_mesh(mj, mesh.id).moved(*mesh_frame(mj, mesh.id))
        is_whole = mesh.name in fitted
        points = patch.positions if is_whole else patch.positions[ConvexHull(patch.positions).vertices]
        mesh.file, mesh.content_type, mesh.material = "", "", ""
        mesh.scale, mesh.refpos, mesh.refquat = (1, 1, 1), (0, 0, 0), (1, 0, 0, 0)
        mesh.usernormal = mesh.usertexcoord = mesh.userfacenormal = mesh.userfacetexcoord = []
        mesh.uservert, mesh.userface = points.round(7).ravel(), patch.triangles.ravel() if is_whole else []
    for geom in spec.geoms:
        geom.group = 0  # In a scene's model, a group says what kind of thing a geom belongs to.
    model.remove([geom for geom in spec.geoms if not kept[geom.id]])
    model.remove([*(mesh for mesh in spec.meshes if mesh.name not in used), *spec.hfields])
    for material in spec.materials:
        material.textures = [""] * len(material.textures)
    model.remove([*spec.textures, *spec.tuples])
