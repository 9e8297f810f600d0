"""Collects solids, surfaces, lights and joints into an asset."""

import contextlib
from collections.abc import Callable, Iterator

import numpy as np
from msgspec import structs

from scenewright.assets.form import Asset, Emitter, Joint, Mesh, Mount, Part, Role, Slot, Surface
from scenewright.assets.kit.boxes import Span, ends
from scenewright.assets.kit.solid import Solid, join
from scenewright.core.arrays import Vec3, vec3
from scenewright.core.colors import parse_color


class Kit:
    """What a builder function adds to."""

    def __init__(self, pin_material: Callable[[str], str], mass: float) -> None:
        self._mass = mass
        self._pin_material = pin_material
        self._finishes: list[tuple[str, str | None, float | None]] = []
        self._solids: dict[tuple[int, bool, int | None], list[Solid]] = {}
        self._joints: list[Joint] = []
        self._link: int | None = None  # the joint that moves what is being added
        self._surfaces: list[Surface] = []
        self._emitters: list[Emitter] = []

    def add(
        self,
        material: str,
        *solids: Solid,
        color: str | None = None,
        roughness: float | None = None,
        glows: bool = False,
    ) -> None:
        """Each distinct material, colour and roughness is one slot. The first added is the one that takes paint."""
        if (finish := (material, color, None if roughness is None else float(roughness))) not in self._finishes:
            self._finishes.append(finish)
        self._solids.setdefault((self._finishes.index(finish), glows, self._link), []).extend(solids)

    def hinge(
        self, name: str, origin: Vec3, axis: Vec3, limits: tuple[float, float], rest: float = 0.0, stiff: bool = False
    ) -> contextlib.AbstractContextManager[None]:
        """What is added within this block swings. A block within another hangs from that one's link."""
        joint = Joint(name=name, kind="hinge", parts=(), colliders=(), origin=origin, axis=axis, limits=limits)
        return self.jointed(structs.replace(joint, rest=rest, stiff=stiff))

    def slide(self, name: str, z: float, travel: float, rest: float = 0.0) -> contextlib.AbstractContextManager[None]:
        """What is added within this block, at about the height `z`, pulls out along +X."""
        origin, limits = (0, 0, z), (0, travel)
        joint = Joint(name=name, kind="slide", parts=(), colliders=(), origin=origin, axis=(1, 0, 0), limits=limits)
        return self.jointed(structs.replace(joint, rest=rest))

    @contextlib.contextmanager
    def jointed(self, joint: Joint) -> Iterator[None]:
        parent, self._link = self._link, len(self._joints)
        low, high, rest = map(float, (*joint.limits, joint.rest))  # A whole number would be stored differently.
        placed = {"origin": vec3(joint.origin), "axis": vec3(joint.axis)}
        self._joints.append(structs.replace(joint, **placed, limits=(low, high), rest=rest, parent=parent))
        yield
        self._link = parent

    def surface(self, name: str, x: Span, y: Span, z: float, *, round: bool = False, inside: bool = False) -> None:
        """A level area at height `z`, which must be the top of a collider. Add the most natural one first."""
        (back, front), (left, right) = ends(x), ends(y)
        center, size = vec3(((back + front) / 2, (left + right) / 2, z)), (float(front - back), float(right - left))
        self._surfaces.append(Surface(name=name, center=center, size=size, round=round, inside=inside))
        if self._link is not None:
            joint = self._joints[self._link]
            self._joints[self._link] = structs.replace(joint, surfaces=(*joint.surfaces, len(self._surfaces) - 1))

    def light(self, location: Vec3, lumens: float, *, kelvin: float = 2900.0, aim: Vec3 | None = None) -> None:
        """A bulb's light: all round, or a spot if given a rotator to `aim` along."""
        emitter = Emitter(location=vec3(location), lumens=float(lumens), kelvin=float(kelvin))
        self._emitters.append(structs.replace(emitter, kind="spot", rotation=vec3(aim)) if aim else emitter)

    def finish(self, name: str, has_front: bool, mount: Mount, role: Role) -> Asset:
        merged = [(slot, glows, join(solids)) for (slot, glows, _), solids in self._solids.items() if solids]
        links = [link for (_, _, link), solids in self._solids.items() if solids]

        def of_link(link: int, counts: list[int]) -> tuple[int, ...]:
            return tuple(np.flatnonzero(np.repeat(np.equal(np.array(links), link), counts)).tolist())

        joints = tuple(
            structs.replace(
                joint,
                parts=of_link(link, [1] * len(merged)),
                colliders=of_link(link, [len(solid.colliders) for _, _, solid in merged]),
                proxy=of_link(link, [len(solid.proxy) for _, _, solid in merged]),
            )
            for link, joint in enumerate(self._joints)
        )
        parts = tuple(
            Part(name=f"{self._finishes[slot][0]} {index}", mesh=_mesh_of(solid), slot=slot, glows=glows)
            for index, (slot, glows, solid) in enumerate(merged)
        )
        points = np.concatenate([solid.positions for _, _, solid in merged]).round(5)
        return Asset(
            name=name,
            parts=parts,
            slots=tuple(
                Slot(
                    material=self._pin_material(material), color=parse_color(color) if color else None, roughness=rough
                )
                for material, color, rough in self._finishes
            ),
            bounds=(vec3(points.min(axis=0)), vec3(points.max(axis=0))),
            colliders=tuple(
                structs.replace(shape, slot=slot) for slot, _, solid in merged for shape in solid.colliders
            ),
            proxy=tuple(structs.replace(shape, slot=slot) for slot, _, solid in merged for shape in solid.proxy),
            mass=float(self._mass),
            surfaces=tuple(self._surfaces),
            emitters=tuple(self._emitters),
            joints=joints,
            has_front=has_front,
            mount=mount,
            role=role,
        )


def _mesh_of(solid: Solid) -> Mesh:
    return Mesh(
        positions=solid.positions.round(5).astype(np.float32),
        normals=solid.normals.astype(np.float32),
        uvs=solid.uvs.astype(np.float32),
        triangles=solid.triangles.astype(np.uint32),
    )
