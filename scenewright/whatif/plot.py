"""Success against one quantity, as an SVG for a narrow column."""

import math
from xml.sax.saxutils import escape

import numpy as np

from scenewright.whatif.odds import Curve, Odds

_WIDTH, _HEIGHT = 360, 240
_LONGEST_TITLE = 40  # characters that fit
_LEFT, _RIGHT, _TOP, _BOTTOM = 54, 342, 60, 196
_GROUND, _GRID, _TEXT, _SOFT, _LINE, _GOOD = "#202226", "#3a3d44", "#ececee", "#b4b6bd", "#f5a742", "#5ecf95"


def plot(curve: Curve, overall: Odds, happens: str = "success") -> bytes:
    """`happens` is what the odds are of, such as "the vase stays up"."""
    factor, works = curve.factor, curve.works

    def x(value: float) -> float:
        return round(float(np.interp(value, (factor.low, factor.high), (_LEFT, _RIGHT))), 1)

    def y(share: float) -> float:
        return round(_BOTTOM + share * (_TOP - _BOTTOM), 1)

    words = happens if len(happens) <= _LONGEST_TITLE else "success"
    title = f"{words[0].upper()}{words[1:]}: {percent(overall.share)}"
    parts = [
        f"<title>{escape(title)}, by {escape(factor.name)}</title>",
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" rx="10" fill="{_GROUND}"/>',
        _text(14, 24, title, "start", f'fill="{_TEXT}" font-size="14" font-weight="600"'),
        _text(14, 42, "Bars: 95% intervals", "start"),
    ]
    if works:
        box = f'x="{x(works.low)}" y="{_TOP}" width="{x(works.high) - x(works.low):.1f}" height="{_BOTTOM - _TOP}"'
        parts.append(f'<rect {box} fill="{_GOOD}" opacity="0.14"/>')
        parts.append(
            _text(_RIGHT + 4, 42, f"Works at {factor.in_words(works.low, works.high)}", "end", f'fill="{_GOOD}"')
        )
    for share in (0, 0.25, 0.5, 0.75, 1):
        parts.append(f'<path d="M{_LEFT} {y(share)}H{_RIGHT}" stroke="{_GRID}"/>')
        parts.append(_text(_LEFT - 6, y(share) + 4, f"{share * 100:g}", "end"))
    for tick in _ticks(factor.low, factor.high):
        parts.append(f'<path d="M{x(tick)} {_BOTTOM}v4" stroke="{_SOFT}"/>')
        parts.append(_text(x(tick), _BOTTOM + 16, f"{factor.shown(tick):g}"))
    line = " ".join(f"{x(value)},{y(odds.share)}" for value, odds in curve.points)
    parts.append(f'<polyline points="{line}" fill="none" stroke="{_LINE}" stroke-width="2" stroke-linejoin="round"/>')
    for value, odds in curve.points:
        low, high = map(y, odds.interval)
        bar = f"M{x(value)} {low}V{high}m-2.5 0h5M{x(value) - 2.5:.1f} {low}h5"
        parts.append(f'<path d="{bar}" stroke="{_LINE}" opacity="0.55"/>')
        parts.append(f'<circle cx="{x(value)}" cy="{y(odds.share)}" r="3" fill="{_LINE}"/>')
    parts.append(_text((_LEFT + _RIGHT) / 2, _HEIGHT - 9, f"{factor.name.capitalize()} ({factor.shown_unit})"))
    parts.append(_text(-(_TOP + _BOTTOM) / 2, 22, "Success (%)", extra='transform="rotate(-90)"'))
    size = f'width="{_WIDTH}" height="{_HEIGHT}" viewBox="0 0 {_WIDTH} {_HEIGHT}"'
    style = f'font-family="system-ui, sans-serif" font-size="11" fill="{_SOFT}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {style}>{"".join(parts)}</svg>'.encode()


def percent(share: float) -> str:
    """Never 0% or 100% unless it is so."""
    rounded = round(100 * share)
    return f"{100 * share:.2f}".rstrip("0").rstrip(".") + "%" if rounded in (0, 100) else f"{rounded}%"


def _text(x: float, y: float, words: str, anchor: str = "middle", extra: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {extra}>{escape(words)}</text>'


def _ticks(low: float, high: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10((high - low) / 7))
    step = next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) <= 7)
    return [round(index * step, 9) for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
