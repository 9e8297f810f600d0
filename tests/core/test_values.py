import random

import numpy as np
import pytest

from scenewright.core import rotations, units, words
from scenewright.core.colors import color_family, parse_color, to_hex
from scenewright.core.errors import InvalidInput
from tests.solids import rotation_of


@pytest.mark.parametrize(
    ("text", "centimetres"),
    [
        (12, 12),
        ("12", 12),
        ("2 m", 200),
        ("3ft", 91.44),
        ("1,5 m", 150),
        ("5' 3\"", 160.02),
        ("-4 MM", -0.4),
        ("1,500.5 mm", 150.05),
    ],
)
def test_lengths(text, centimetres):
    assert units.parse_length(text) == pytest.approx(centimetres)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,500 mm", "ambiguous"),
        ("2 metrs", "Did you mean"),
        ("", "not a length"),
        (float("nan"), "finite"),
        ("3 in 5 ft", "not a length"),
        ("999 km", "100 km"),
    ],
)
def test_bad_lengths(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        units.parse_length(text)


def test_any_text_gives_a_finite_length_or_a_message():
    chance, read = random.Random(1), 0
    for _ in range(3000):
        text = "".join(
            chance.choices(["1", "05", ",", ".", " ", "m", "ft", "-", "e", "'", "９", "²"], k=chance.randint(1, 6))
        )
        try:
            assert abs(units.parse_length(text)) <= units.MAX_LENGTH_CM
            read += 1
        except InvalidInput as error:
            assert repr(text) in str(error)
    assert read > 100


def test_rotations_agree_with_scipy_and_come_back():
    for rotator in np.random.default_rng(2).uniform(-180, 180, (300, 3)).tolist() + [[90, 20, 30], [-90, 0, 45]]:
        expected = rotation_of(rotator).as_matrix()
        assert np.allclose(rotations.rotator_to_matrix(rotator), expected)
        assert np.allclose(rotations.quat_to_matrix(rotations.rotator_to_quat(rotator)), expected)
        assert np.allclose(rotations.rotator_to_matrix(rotations.matrix_to_rotator(expected)), expected, atol=1e-6)


def test_unreals_axes():
    assert np.allclose(rotations.rotator_to_matrix((0, 90, 0))[:, 0], (0, 1, 0))  # Yaw turns right.
    assert np.allclose(rotations.rotator_to_matrix((90, 0, 0))[:, 0], (0, 0, 1))  # Pitch lifts the nose.


def test_turning_commutes_with_the_change_of_handedness():
    chance = np.random.default_rng(3)
    for quat, point in zip(
        rotations.rotator_to_quat(chance.uniform(-180, 180, (50, 3))), chance.normal(size=(50, 3)), strict=True
    ):
        theirs = rotations.quat_to_matrix(np.roll(units.quats_to_right_handed(quat), -1)) @ units.points_to_metres(
            point
        )
        assert np.allclose(units.points_from_metres(theirs), rotations.quat_to_matrix(quat) @ point)


def test_colours():
    chance = random.Random(4)
    for code in (f"#{chance.randrange(1 << 24):06x}" for _ in range(200)):
        assert to_hex(parse_color(code.upper())) == code
    for name in ["red", "green", "blue", "yellow", "orange", "purple", "pink", "brown", "black", "white", "grey"]:
        assert color_family(parse_color(name)) == name
    assert color_family(parse_color("Dark Green")) == "green"
    with pytest.raises(InvalidInput, match="'purple'"):
        parse_color("purpel")


@pytest.mark.parametrize(
    "one", ["chair", "box", "bench", "bookshelf", "glass", "cactus", "teddy", "toy", "vase", "knife"]
)
def test_plurals_come_back(one):
    assert words.plural(one) != one and words.singular(words.plural(one)) == one


def test_slips():
    assert all(words.is_slip_of(typed, "table") for typed in ("tabel", "tble", "tablle"))
    assert not words.is_slip_of("cable", "table") and not words.is_slip_of("soda", "sofa")
