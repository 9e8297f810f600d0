"""A posed asset is drawn link by link. The reference is a rigid asset whose vertices have been moved."""

import numpy as np
from msgspec.structs import replace

from scenewright.assets.posing import posed
from scenewright.scene.actors import mesh_actor
from scenewright.scene.geometry import Geometry
from scenewright.scene.records import Transform, View
from scenewright.scene.snapshot import Snapshot
from scenewright.scene.tracing import pick
from tests.render.scenes import difference, light, slab, with_root

VIEW = View((260, 120, 170), (-18, -155, 0), 50)


def scenes(library):
    """A fridge: shut, open, and a rigid copy of it open."""
    shut = mesh_actor(library, "a", "fridge", library.build("fridge"), Transform((0, 0, 0), (0, 20, 0), (1, -1.4, 0.8)))
    opened = posed(library.mesh(shut.mesh.mesh), (70.0, 30.0), shut.transform.scale)
    rigid = library.add_mesh(replace(opened, parts=tuple(opened.parts), joints=()))
    around = [slab(library), light("SkyLight"), light("DirectionalLight", rotation=(-50, 160, 0))]
    return [
        Snapshot([*around, each]) for each in (shut, with_root(shut, joints=(70.0, 30.0)), with_root(shut, mesh=rigid))
    ]


def test_links_are_drawn_shadowed_and_outlined_where_they_are(renderer, library):
    shut, opened, rigid = (renderer.render(each, VIEW, 96, 96, highlight=["a"]) for each in scenes(library))
    assert difference(opened, rigid).mean() < 0.1 * difference(shut, rigid).mean()


def test_links_are_picked_where_they_are(library):
    def hits(scene):
        found = (pick(Geometry(scene, library), VIEW, x, y, 1) for x in np.linspace(0.2, 0.8, 6) for y in (0.4, 0.7))
        return np.array([[*hit.point, *hit.normal] if hit else [0] * 6 for hit in found])

    shut, opened, rigid = map(hits, scenes(library))
    assert np.allclose(opened, rigid, atol=1e-2) and not np.allclose(shut, rigid, atol=1)
