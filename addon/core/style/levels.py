"""Which contour lines to draw: their interval, and the values to trace for them."""

import math

import numpy as np

from ..arrays import Floats
from ..errors import GridformError
from ..round_numbers import round_step

MAX_CONTOURS = 1000
_AUTOMATIC_CONTOURS = 20  # at most, and at least 8
_AUTOMATIC_ANGLES, _MOST_ANGLES = 6, 18  # in half a turn
_PAST_ANGLE = 1e-4  # keeps the lines off a plain whose angle is a level


def interval(asked: float, span: float, suited: float) -> float:
    """For values that cover `span` now, and `suited` over time. A round one if none is `asked`."""
    step = asked or round_step(suited if suited > span / 2 else span, _AUTOMATIC_CONTOURS)
    if span > MAX_CONTOURS * step:
        raise GridformError(
            f"An interval of {step:g} gives over {MAX_CONTOURS:,} contour lines. "
            f"Use {round_step(span, MAX_CONTOURS):g} or more"
        )
    return step


def levelled(
    values: Floats, ends: tuple[float, float], level: float, step: float
) -> tuple[Floats, float]:
    """The values to trace, and one of the levels to trace them at. `ends` are their extremes.

    Levels lie slightly high, so that a plain at one is outlined however it is rounded. That
    would also draw a ring where a surface only fades towards a level, as exp(-r^2) does.
    """
    low, high = ends
    lift = 1e-4 * min(step, high - low)
    rounding = 5e-7 * max(abs(low), abs(high), abs(level))
    if not low < level < high:
        level += round((low - level) / step) * step
    at_most = [np.count_nonzero(values <= level + up) for up in (rounding, lift, step)]
    faded, clear = np.diff(at_most)
    if faded <= clear / 100:
        return values, level + lift
    is_crossed = low < level - rounding
    return values if is_crossed else np.maximum(values, level + 2 * lift), level


def angle_levels(angles: Floats, asked: float) -> tuple[list[Floats], float]:
    """Values that are zero on a level and on its opposite, with no jump at pi, and the interval.

    That is the nearest to the one `asked` that divides half a turn.
    """
    count = min(max(round(math.pi / asked), 1), _MOST_ANGLES) if asked else _AUTOMATIC_ANGLES
    step = math.pi / count
    return [np.sin(angles - n * step - _PAST_ANGLE) for n in range(count)], step
