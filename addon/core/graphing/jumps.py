"""Where a height field jumps, and so needs a wall."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from .crossings import Crossings
from .domain import Domain, Locate

_MARGIN = 2**-11  # of a cell, either side. It keeps one height at each (x, y), in float32 too
_WIDER = 8  # times the margin: a slope then rises as much more, a pole less, and a jump the same
_SAME = 0.8


def jumps_among(changes: Crossings, domain: Domain, moments: Sequence[Locate]) -> Crossings:
    """Those at which the surface jumps at any of these moments, from foot to top of the wall."""
    if not len(changes.inner):
        return changes
    walls, wider = (_widened(changes, domain, margin) for margin in (_MARGIN, _WIDER * _MARGIN))
    thickness = np.abs(walls.far - walls.near).sum(axis=1)
    is_jump = np.zeros(len(thickness), bool)
    for locate in moments:
        rise, wider_rise = (
            np.abs(locate(each.far)[:, 2] - locate(each.near)[:, 2]) for each in (walls, wider)
        )
        is_same = np.minimum(rise, wider_rise) > _SAME * np.maximum(rise, wider_rise)
        is_jump |= is_same & (rise > thickness)
    return walls.where(is_jump).once_an_edge()


def _widened(changes: Crossings, domain: Domain, margin: float) -> Crossings:
    inner, outer = domain.at(changes.inner), domain.at(changes.outer)
    length = np.abs(outer - inner).sum(axis=1)

    def moved(place: Floats, sample: Floats) -> Floats:
        """By `margin`, or all the way if that would leave less."""
        room = np.abs(sample - place).sum(axis=1) / length
        share = np.where(room > 2 * margin, margin / room, 1)
        return domain.between(place, sample, share[:, None])

    return changes._replace(near=moved(changes.near, inner), far=moved(changes.far, outer))
