"""Scenes for references, laid out by coordinates so that what each phrase means can be read off them.

The viewer stands far along -X and looks along +X: +Y is to the right, and a greater X is farther away.
"""

from msgspec.structs import replace

from scenewright.core.colors import parse_color
from scenewright.core.errors import Ambiguous, NotFound
from scenewright.scene.actors import mesh_actor
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Transform, View
from scenewright.scene.references import Resolver
from scenewright.scene.snapshot import Snapshot

VIEW = View((-2000.0, 0.0, 160.0), (0.0, 0.0, 0.0))


class Furnished:
    def __init__(self, library):
        self.library, self.actors, self._geometry = library, {}, None

    def put(self, label, x=0, y=0, *, kind=None, on=None, z=0, yaw=0, scale=1, color=None, material=None, **fields):
        """Given `on`, x and y are from the middle of that thing's top. The kind defaults to the label's words."""
        mesh = self.library.build(kind or label.rstrip(" 0123456789").replace(" ", "_"), **fields.pop("params", {}))
        if on:
            below = self.actors[on]
            tops = [each.center for each in self.library.mesh(below.mesh.mesh).surfaces if not each.inside]
            x, y, z = (below.transform.apply(max(tops, key=lambda top: top[2])) + (x, y, 0)).tolist()
        pose = Transform((float(x), float(y), float(z)), (0.0, float(yaw), 0.0), (float(scale),) * 3)
        actor = mesh_actor(self.library, f"a{len(self.actors) + 1}", label, mesh, pose, "Movable")
        main, *others = actor.mesh.slots
        main = replace(main, material=self.library.build_material(material), color=None) if material else main
        main = replace(main, color=parse_color(color)) if color else main
        components = (replace(actor.mesh, slots=(main, *others)), *actor.components[1:])
        self.actors[label], self._geometry = replace(actor, components=components, **fields), None
        return self

    def resolver(self, changed=(), selected=()):
        self._geometry = self._geometry or Geometry(Snapshot(self.actors.values()), self.library)
        ids = ([self.actors[label].id for label in labels] for labels in (changed, selected))
        return Resolver(self._geometry, VIEW, *ids)

    def meant(self, words, changed=(), selected=()):
        """The labels in alphabetical order; "?" and the candidates for a question; "-" for nothing."""
        try:
            return ", ".join(sorted(actor.label for actor in self.resolver(changed, selected).many(words)))
        except Ambiguous as question:
            return "? " + ", ".join(sorted(each["label"] for each in question.extra["candidates"]))
        except NotFound:
            return "-"


def flat(library):
    """Six metres by eight, with a window in the right wall."""
    scene = Furnished(library).put("floor", params={"width": 800, "depth": 600})
    scene.put("back wall", 306, 0, kind="wall", yaw=180, params={"width": 800})
    scene.put("left wall", 0, -406, kind="wall", yaw=90, params={"width": 600})
    scene.put("right wall", 0, 406, kind="wall", yaw=-90, params={"width": 600})
    scene.put("window", 0, 406, z=90, yaw=-90, parent="a4")
    scene.put("picture", 298, 0, z=130, yaw=180, parent="a2")
    scene.put("sofa", 250, 0, yaw=180, color="green")
    scene.put("cushion", 0, -50, on="sofa", color="navy").put("cushion 2", 0, 50, on="sofa", color="lightblue")
    scene.put("coffee table", 120, 0).put("vase", 0, 30, on="coffee table", color="red")
    scene.put("book", 0, -25, on="coffee table", color="blue")
    scene.put("dining table", -120, -150, material="pine")
    scene.put("mug", 0, -40, on="dining table", color="white").put("wine bottle", 0, 20, on="dining table")
    scene.put("chair", -210, -280, color="red").put("chair 2", -230, -150, color="blue", scale=1.2)
    scene.put("chair 3", -210, 0, color="red").put("chair 4", -150, 330, yaw=180, material="steel")
    scene.put("desk", 30, 345, yaw=90).put("table lamp", 30, 0, on="desk")
    scene.put("mug 2", -10, 0, on="desk", material="gold").put("book 2", -40, 0, on="desk", color="yellow")
    scene.put("floor lamp", 260, -360).put("side table", 250, 170).put("tv", -280, 150, z=100)
    return scene
