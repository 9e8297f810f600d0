import numpy as np
import pytest
from msgspec import structs

from scenewright.scene.actors import mesh_actor
from scenewright.scene.cutaway import cut_away
from scenewright.scene.records import Transform, View
from scenewright.scene.templates import build_template
from tests.render.scenes import GREEN, labelled, shape, showing, with_root


def gone(scene, library, eye):
    return {scene[actor_id].label for actor_id in cut_away(scene, library, eye)}


def with_wall(scene, library):
    return scene.changed({"new": mesh_actor(library, "new", "new wall", library.build("wall"), Transform())})


@pytest.mark.parametrize(
    ("eye", "expected"),
    [
        ((0, 0, 150), set()),
        ((900, 0, 150), {"front wall", "ceiling"}),
        ((900, 900, 150), {"front wall", "left wall", "door", "ceiling"}),
        ((0, 0, 900), {"ceiling"}),
        ((0, 0, -900), {"floor"}),
    ],
)
def test_what_stands_between_the_eye_and_the_room_goes(living_room, library, eye, expected):
    found = gone(living_room, library, eye)
    ornaments = {actor.label for actor in living_room if actor.parent and living_room[actor.parent].label in expected}
    assert expected <= found <= expected | ornaments


def test_a_lone_wall_stays(library):
    assert not gone(with_wall(build_template("empty", library), library), library, (-500, 0, 150))


def test_a_partition_stays_for_an_eye_in_the_room(living_room, library):
    assert not gone(with_wall(living_room, library), library, (-150, 0, 150))


def test_what_hangs_from_a_ceiling_stays(living_room, library):
    pendant = structs.replace(shape(library, "pendant", (0, 0, 230), 30), parent=labelled(living_room, "ceiling").id)
    assert gone(living_room.changed({"pendant": pendant}), library, (0, 0, 900)) == {"ceiling"}


def test_the_room_is_seen_into_from_every_side(opengl, living_room, library):
    scene = living_room.changed({"marker": shape(library, "marker", (0, 0, 220), 50, GREEN)})
    for yaw in range(10, 360, 45):
        view = View(
            (-900 * np.cos(np.radians(yaw)).item(), -900 * np.sin(np.radians(yaw)).item(), 235), (0, yaw, 0), 30
        )
        opened, closed = (showing(opengl.render(scene, view, 48, 48, cutaway=cut), GREEN) for cut in (True, False))
        assert opened[25, 24] and not closed[25, 24]


def test_a_ceiling_that_is_cut_away_still_keeps_the_sun_out(renderer, living_room):
    sun = structs.replace(labelled(living_room, "sun"), transform=Transform(rotation=(-90, 0, 0)))
    scenes = (living_room.changed({sun.id: with_root(sun, cast_shadows=on)}) for on in (True, False))
    shaded, sunlit = (renderer.render(scene, View((100, 100, 600), (-90, 0, 0), 15), 32, 32).mean() for scene in scenes)
    assert shaded < 0.8 * sunlit
