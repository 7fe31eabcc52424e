"""Coverage over time, as SVG."""

import math
from collections.abc import Sequence

from argvfuzz.report.markup import Html, duration, tag

_WIDTH, _HEIGHT = 480, 170
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 462, 10, 148


def plot(title: str, points: Sequence[tuple[float, int]], ceiling: int = 0) -> Html:
    """A count against seconds, in steps, since a sample is taken only when the count changes."""
    end = max(seconds for seconds, _ in points) or 1
    most = max(ceiling, *(count for _, count in points), 1)
    rise = math.ceil(_round_step(most / 4))
    top = ceiling if ceiling == most else math.ceil(most / rise) * rise
    unit = next(size for size in (3600, 60, 1) if end >= 4 * size or size == 1)
    stride = _round_step(end / unit / 6) * unit

    def x(seconds: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * seconds / end, 1)

    def y(count: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * count / top, 1)

    marks = []
    for count in (*range(0, top - rise // 2, rise), top):
        marks.append(tag("path.rule", d=f"M{_LEFT} {y(count)}H{_RIGHT}"))
        marks.append(tag("text.count", f"{count:,}", x=_LEFT - 6, y=y(count) + 4))
    for seconds in (index * stride for index in range(int(end / stride) + 1)):
        marks.append(tag("text.time", duration(seconds), x=x(seconds), y=_HEIGHT - 5))
    steps = f"M{_LEFT} {_BOTTOM}" + "".join(f"H{x(at)}V{y(count)}" for at, count in points)
    curve = tag("path.area", d=f"{steps}V{_BOTTOM}Z"), tag("path.curve", d=steps)
    final = f"{points[-1][1]:,}" + (f" of {ceiling:,}" if ceiling else "")
    label = f"{title} over time: {final} after {duration(end)}"
    svg = tag("svg", marks, curve, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=label)
    return tag("figure", tag("figcaption", title, " ", tag("b", final)), svg)


def _round_step(least: float) -> float:
    """The next of 1, 2, 5, 10, 20..., in either direction from 1."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
