from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import binomtest, chi2_contingency, kstest

from scenewright.whatif.odds import Curve, Odds, most_telling
from scenewright.whatif.plot import percent, plot
from scenewright.whatif.trial import Dice


@pytest.mark.parametrize(("successes", "worlds"), [(0, 1), (1, 1), (0, 128), (31, 128), (2047, 2048), (7, 7)])
def test_the_interval_is_wilsons(successes, worlds):
    expected = binomtest(successes, worlds).proportion_ci(0.95, "wilson")
    assert Odds(successes, worlds).interval == pytest.approx(tuple(expected), abs=1e-12)


def test_dice_follow_the_ranges_that_they_report():
    dice = Dice(500, 1)
    assert kstest(dice.evenly("speed", "cm/s", 100, 300), "uniform", (100, 200)).statistic <= 1 / 500
    assert kstest(dice.around("aim", "°", 10, 3), "triang", (0.5, 7, 6)).statistic <= 1 / 500
    assert (dice.around("mass", "%", 100, 0) == 100).all()
    assert [each[:4] for each in dice.factors.values()] == [("speed", "cm/s", 100, 300), ("aim", "°", 7, 13)]


def test_the_telling_quantity_and_its_window_are_found_through_noise():
    dice = Dice(1000, 2)
    _, speeds = dice.around("aim", "°", 0, 3), dice.evenly("speed", "cm/s", 200, 600)
    won = dice.random.random(1000) < np.where((speeds > 380) & (speeds < 440), 0.7, 0.03)
    curve = most_telling(list(dice.factors.values()), won)
    assert curve.factor.name == "speed" and curve.works[:3] == pytest.approx((380, 440, 410), abs=6)
    idle = Curve(dice.factors["aim"], won)
    assert idle.works is None
    assert idle.chance == pytest.approx(chi2_contingency([idle.successes, idle.worlds - idle.successes]).pvalue)

    drawing = ElementTree.fromstring(plot(curve, Odds.of(won)))
    assert {"Speed (m/s)", "Success (%)", "4"} <= set(drawing.itertext())
    highest = min(drawing.findall("{*}circle"), key=lambda each: float(each.get("cy")))
    (four,) = (each for each in drawing.findall("{*}text") if each.text == "4")
    assert abs(float(highest.get("cx")) - float(four.get("x"))) < 25


def test_a_rare_exception_is_not_rounded_away():
    assert [percent(each) for each in (0, 1 / 2048, 0.5, 2047 / 2048, 1)] == ["0%", "0.05%", "50%", "99.95%", "100%"]
