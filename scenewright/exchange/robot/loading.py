"""A description as a MuJoCo spec that holds the robot alone, with hinges and slides and no other joint."""

import io
import re
from typing import Any
from xml.etree.ElementTree import tostring

import mujoco
import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from scenewright.core.errors import InvalidInput, quoted
from scenewright.core.words import listed
from scenewright.exchange.bundle import PICTURES, Bundle, suffix_of
from scenewright.exchange.descriptions import HOME_KEYS, Description, some
from scenewright.exchange.mesh_files import read_mesh
from scenewright.exchange.patches import MAX_PICTURE_PIXELS, UPRIGHT, Patch, in_bytes, merged
from scenewright.exchange.readers.looks import PICTURE_FORMATS
from scenewright.exchange.shading import welded

HINGE, _BALL, _FREE = mujoco.mjtJoint.mjJNT_HINGE, mujoco.mjtJoint.mjJNT_BALL, mujoco.mjtJoint.mjJNT_FREE
MAX_JOINTS = 300
_TERRAIN = (mujoco.mjtGeom.mjGEOM_PLANE, mujoco.mjtGeom.mjGEOM_HFIELD)
_LEFT_TO_MUJOCO = (".obj", ".msh")  # MJCF lays its own textures on these
_SHARED_BY_HINGES = ("pos", "damping", "armature", "stiffness", "frictionloss", "limited", "range")


class Loaded:
    """`mj` is compiled from `spec`. `home` has the home keyframe's joint values, and `turn` its turn of the base."""

    def __init__(self, bundle: Bundle, main: str) -> None:
        description = Description(bundle, main)
        self.main, self.name, self.is_urdf, self.notes = main, description.name, description.is_urdf, description.notes
        self.patches: dict[str, list[Patch]] = {}  # of a URDF's meshes, by name, with the materials of their files
        self.home: dict[str, float] = {}
        self.turn, self.is_floating = Rotation.identity(), False
        self._parse(bundle, description)
        self._name_everything()
        self.compile()
        self._read_home()
        self._keep_robot()
        self._split_balls()
        self.compile()
        if self.mj.njnt > MAX_JOINTS:
            raise InvalidInput(f"{quoted(main)} has {self.mj.njnt} joints, and an asset may have {MAX_JOINTS}.")

    def compile(self) -> None:
        try:
            self.mj = self.spec.compile()
        except (ValueError, mujoco.FatalError) as error:
            raise self._refusal(error) from None

    def _refusal(self, error: Exception) -> InvalidInput:
        # The lines are those of the rewritten text, and would mislead.
        reason = re.sub(r"(XML )?Error: |,? ?(at )?line \d+|, id -?\d+", "", str(error)).strip().replace("\n", "; ")
        return InvalidInput(f"MuJoCo cannot load {quoted(self.main)}: {reason[:300]}. Mend the file.")

    def _parse(self, bundle: Bundle, description: Description) -> None:
        root, assets = description.root, {}
        read: dict[str, list[Patch]] = {}
        for key, name in description.sources.items():
            if key in description.meshes and (self.is_urdf or suffix_of(name) not in _LEFT_TO_MUJOCO):
                read[key] = self._read(bundle, name)
            else:
                is_picture = suffix_of(name) in (".png", *PICTURES)
                assets[key] = _as_png(name, bundle.read(name)) if is_picture else bundle.read(name)
        for link in root.iter("link"):
            unread = {each.get("filename") for each in link.iter("mesh")} - {key for key in read if read[key]}
            link[:] = [each for each in link if not any(mesh.get("filename") in unread for mesh in each.iter("mesh"))]
        try:
            self.spec = mujoco.MjSpec.from_string(tostring(root, "unicode"), description.models, assets)
        except (ValueError, mujoco.FatalError) as error:
            raise self._refusal(error) from None
        for texture in self.spec.textures:
            if suffix_of(texture.file) not in ("", ".png", ".ktx"):
                texture.content_type = "image/png"
        for mesh in self.spec.meshes:
            if patches := read.get(mesh.file):
                positions, triangles = welded(*merged(patches))
                mesh.file = ""
                mesh.uservert, mesh.userface = positions.ravel(), triangles.ravel()
                if self.is_urdf:
                    self.patches[mesh.name] = patches
                    if np.linalg.svd(positions - positions.mean(0), compute_uv=False)[-1] < 1e-7:
                        mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL

    def _read(self, bundle: Bundle, name: str) -> list[Patch]:
        try:
            file = read_mesh(bundle, name)
        except InvalidInput as error:
            if not self.is_urdf:
                raise
            self.notes.append(f"{error} Its link has its other shapes instead.")
            return []
        self.notes += file.notes * self.is_urdf
        # As in ROS: COLLADA's unit counts and its up axis does not, and glTF is turned a quarter about X.
        turn = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]) if suffix_of(name) in (".gltf", ".glb") else UPRIGHT["z"]
        return [patch.moved(turn * (file.metres or 1.0)) for patch in file.patches]

    def _name_everything(self) -> None:
        for elements, word in ((self.spec.bodies, "body"), (self.spec.joints, "joint"), (self.spec.actuators, "motor")):
            taken = {each.name for each in elements}
            for number, each in enumerate(elements):
                each.name = each.name or unused(f"{word}{number}", taken)
        for joint in self.spec.joints:
            joint.align = 0

    def _read_home(self) -> None:
        mj = self.mj
        keys = {mj.key(index).name.casefold(): mj.key_qpos[index] for index in range(mj.nkey)}
        home = next((keys[name] for name in HOME_KEYS if name in keys), None)
        self._turns: dict[str, Rotation] = {}
        for joint in map(mj.joint, range(mj.njnt) if home is not None else ()):
            at, values = joint.qposadr[0], np.asarray(home)
            if joint.type[0] == _FREE:
                now, built = (
                    Rotation.from_quat(each[at + 3 : at + 7], scalar_first=True) for each in (values, mj.qpos0)
                )
                self._turns[joint.name] = now * built.inv()
            elif joint.type[0] == _BALL:
                angles = Rotation.from_quat(values[at : at + 4], scalar_first=True).as_euler("XYZ")
                self.home |= {f"{joint.name}_{axis}": angle for axis, angle in zip("xyz", angles, strict=True)}
            else:
                self.home[joint.name] = float(values[at])
        for key in list(self.spec.keys):
            self.spec.delete(key)

    def _keep_robot(self) -> None:
        """It is the loose body with the most joints, unless what is fixed to the world has more."""
        spec, mj = self.spec, self.mj
        floors = [
            geom
            for geom in spec.geoms
            if geom.type in _TERRAIN or (geom.parent.name == "world" and geom.name.casefold() in ("floor", "ground"))
        ]
        tops = [body for body in spec.bodies[1:] if mj.body_parentid[body.id] == 0]
        loose = [body for body in tops if any(joint.type == _FREE for joint in body.joints)]
        markers = [body for body in tops if body.mocap and not (mj.body_rootid[mj.jnt_bodyid] == body.id).any()]
        fixed = [body for body in tops if body not in loose and body not in markers]

        def size(roots: list[int]) -> tuple[int, int]:
            joints = np.isin(mj.body_rootid[mj.jnt_bodyid], roots) & (mj.jnt_type != int(_FREE))
            geoms = np.isin(mj.body_rootid[mj.geom_bodyid], roots)
            geoms[[floor.id for floor in floors]] = False
            return int(joints.sum()), int(geoms.sum())

        robot = max(loose, key=lambda body: size([body.id]), default=None)
        self.is_floating = robot is not None and size([robot.id]) >= size([0, *(body.id for body in fixed)])
        left = [body for body in tops if body != robot] if self.is_floating else loose + markers
        scenery = [geom for geom in spec.geoms if geom.parent.name == "world" and geom not in floors] * self.is_floating
        told = ["the floor"] * bool(floors) + ["lights"] * bool(spec.lights) + ["the scenery"] * bool(scenery)
        if told or left:
            self.notes.append(f"Left out {listed(told + ([some([body.name for body in left])] if left else []))}.")
        # A geom that is only in a pair with the floor is still meant to collide.
        paired = {name for pair in spec.pairs for name in (pair.geomname1, pair.geomname2)}
        for geom in spec.geoms:
            if (geom.name in paired or geom.contype or geom.conaffinity) and not (geom.contype | geom.conaffinity) & 1:
                geom.contype |= 1
        free = list(robot.joints) if robot is not None and self.is_floating else []
        self.turn = self._turns.get(free[0].name, self.turn) if free else self.turn
        for body in fixed:
            body.mocap = False
        self.remove([*floors, *spec.lights, *free])
        for body in left:  # This takes with it the tendons and constraints that it was part of.
            spec.delete(body)
        self.remove(scenery)

    def remove(self, elements: list[Any]) -> None:
        """Along with what refers to them by name."""
        spec, gone = self.spec, {(type(each).__name__[3:].upper(), each.name) for each in elements if each.name}

        def is_gone(kind: Any, name: str) -> bool:
            return (kind.name.partition("_")[2].removesuffix("INPARENT"), name) in gone

        users = [pair for pair in spec.pairs if {("GEOM", pair.geomname1), ("GEOM", pair.geomname2)} & gone]
        users += [
            each for each in spec.sensors if is_gone(each.objtype, each.objname) or is_gone(each.reftype, each.refname)
        ]
        users += [each for each in spec.actuators if is_gone(each.trntype, each.target)]
        if users:
            self.remove(users)
        for element in elements:
            spec.delete(element)

    def _split_balls(self) -> None:
        spec = self.spec
        balls = [joint for joint in spec.joints if joint.type == _BALL]
        if balls:
            self.notes.append(
                f"Each ball joint became three hinges, NAME_x, _y and _z: {some([j.name for j in balls])}."
            )
        for ball in balls:
            name = ball.name
            self.remove([each for each in spec.sensors if each.objname == name and "JOINT" in each.objtype.name])
            for motor in [each for each in spec.actuators if each.target == name and "JOINT" in each.trntype.name]:
                if len(axes := np.flatnonzero(motor.gear[:3])) == 1:
                    motor.target, motor.gear = f"{name}_{'xyz'[axes[0]]}", [motor.gear[axes[0]], 0, 0, 0, 0, 0]
                else:
                    self.notes.append(f"Left out the actuator {quoted(motor.name)}, which turns about several axes.")
                    self.remove([motor])
            ball.range = (-ball.range[1], ball.range[1])
            # Where two of the axes line up, only this keeps the mass matrix from being singular.
            ball.armature = max(ball.armature, 1e-3 * float(self.mj.dof_M0[self.mj.joint(name).dofadr[0]]))
            for number, axis in enumerate("xyz"):
                hinge = ball.parent.add_joint() if number else ball
                for field in _SHARED_BY_HINGES * bool(number):
                    setattr(hinge, field, getattr(ball, field))
                if number and ball.frame:
                    hinge.set_frame(ball.frame)
                hinge.name, hinge.type, hinge.axis = f"{name}_{axis}", HINGE, np.eye(3)[number]
                hinge.ref = hinge.springref = 0


def _as_png(name: str, data: bytes) -> bytes:
    try:
        picture = Image.open(io.BytesIO(data), formats=PICTURE_FORMATS)
        if picture.width * picture.height > MAX_PICTURE_PIXELS:
            raise Image.DecompressionBombError
        if suffix_of(name) == ".png":
            return data
        in_bytes(picture).convert("RGB").save(png := io.BytesIO(), "png")
    except Image.DecompressionBombError:
        raise InvalidInput(f"The texture {quoted(name)} has more than 8,192 × 8,192 pixels. Make it smaller.") from None
    except OSError:
        raise InvalidInput(f"The texture {quoted(name)} is damaged. Save it again, as PNG.") from None
    return png.getvalue()


def unused(name: str, taken: set[str]) -> str:
    """`name`, lengthened until it is new, and from now on taken."""
    while name in taken:
        name += "_"
    taken.add(name)
    return name
