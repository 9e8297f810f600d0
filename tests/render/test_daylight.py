import numpy as np
import pytest

from scenewright.core.errors import InvalidInput
from scenewright.core.rotations import rotator_to_matrix
from scenewright.scene.daylight import daylight


def towards_sun(hour):
    return -rotator_to_matrix(daylight(hour).sun_rotation)[:, 0]


@pytest.mark.parametrize(("hour", "bearing"), [(6, (0, 1)), (12.5, (-1, 0)), (19, (0, -1))])
def test_the_sun_goes_from_east_by_south_to_west(hour, bearing):
    level = towards_sun(hour)[:2]
    assert level / np.linalg.norm(level) == pytest.approx(bearing, abs=0.01)


def test_light_never_comes_from_below():
    assert all(towards_sun(hour)[2] > 0 for hour in np.linspace(0, 24, 97))


def test_the_afternoon_dims_and_reddens():
    days = [daylight(hour) for hour in (12.5, 16, 18, 19)]
    for field in ("sun_lux", "sun_kelvin", "sky_luminance"):
        assert (np.diff([getattr(day, field) for day in days]) < 0).all()
    assert daylight(0) == daylight(24) and daylight(0).sun_lux < 1


@pytest.mark.parametrize("hour", [-1, 24.5, float("nan")])
def test_other_hours_are_refused(hour):
    with pytest.raises(InvalidInput, match="0 to 24"):
        daylight(hour)
