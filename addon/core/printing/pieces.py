"""Cutting a print into pieces that fit the bed, with dovetail keys in their undersides."""

import itertools
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold

from ..arrays import Floats
from .bed import KEY_LENGTH
from .solids import box, union

_NECK, _HEAD = 2.5, 4.0  # half widths of a key, in millimetres like the rest
_LOWEST_KEY, _HIGHEST_KEY = 1.0, 4.0
_COVER = 0.6  # the least plastic over and around a socket
_LEVEL = 0.25  # between the heights at which the print is looked at
_PLACES = 9  # tried for each key


class _Key(NamedTuple):
    outline: CrossSection
    height: float


def cutters(
    whole: Manifold, counts: tuple[int, int], clearance: float | None
) -> tuple[list[Manifold], int]:
    """The space of each piece, in rows from the back left, and how many joints had no room for a
    key. With a `clearance` of None there are no keys.
    """
    low, high = np.reshape(whole.bounding_box(), (2, 3))
    lines = [np.linspace(low[axis], high[axis], counts[axis] + 1) for axis in range(2)]
    xs, ys = (np.r_[line[0] - 1, line[1:-1], line[-1] + 1] for line in lines)
    spaces = {
        (i, j): box((xs[i], ys[j], -1), (xs[i + 1], ys[j + 1], high[2] + 1))
        for j in reversed(range(counts[1]))
        for i in range(counts[0])
    }
    if clearance is None:
        return list(spaces.values()), 0
    heights = np.arange(_LEVEL / 5, _HIGHEST_KEY + clearance + _COVER + _LEVEL, _LEVEL)
    slices = (whole.slice(z).simplify(_COVER / 20) for z in heights.tolist())
    filled = itertools.accumulate(slices, lambda below, area: (below ^ area).simplify(_COVER / 20))
    floors = dict(zip(heights.tolist(), filled, strict=True))
    shadow, unkeyed = whole.project().simplify(_COVER / 20), 0
    for cell, axis in itertools.product(spaces, range(2)):
        if (beyond := (cell[0] + 1 - axis, cell[1] + axis)) not in spaces:
            continue
        across, ends = lines[axis][beyond[axis]], lines[1 - axis][cell[1 - axis] :][:2]
        keys = _keys(axis, across, ends, floors, clearance)
        joint = CrossSection.square((0.01, ends[1] - ends[0])).translate((across, ends[0]))
        unkeyed += not keys and not (_along(axis, joint) ^ shadow).is_empty()
        tabs = [_prism(key.outline, key.height) for key in keys]
        sockets = [_prism(_grown(key.outline, clearance), key.height + clearance) for key in keys]
        spaces[cell] += union(tabs)
        spaces[beyond] -= union(sockets)
    return list(spaces.values()), unkeyed


def _keys(
    axis: int, across: float, ends: Floats, floors: dict[float, CrossSection], clearance: float
) -> list[_Key]:
    """One in each half of a joint, or one in all if that is short, where there is most room.

    `floors` has the area that is solid from the bed up to each height.
    """
    corners = [(-1, -_NECK), (0, -_NECK), (KEY_LENGTH, -_HEAD)]
    dovetail = CrossSection([np.array([*corners, *((x, -y) for x, y in corners[::-1])], float)])
    around = _grown(dovetail, clearance + _COVER) + dovetail.mirror((1, 0))
    half_width = _HEAD + clearance + 2 * _COVER
    # The sockets of the joints that cross this one reach in by a key's length.
    first, last = ends[0] + KEY_LENGTH + half_width, ends[1] - half_width
    middle = (ends[0] + ends[1]) / 2
    halves = [(first, middle - half_width), (middle + half_width, last)]
    strip = CrossSection.square((4 * KEY_LENGTH, ends[1] - ends[0]))
    near = _along(axis, strip.translate((across - 2 * KEY_LENGTH, ends[0])))
    floors = {z: area ^ near for z, area in floors.items()}
    keys = []
    for start, stop in halves if first < middle - half_width else [(first, last)]:
        places = sorted(np.linspace(start, stop, _PLACES), key=lambda p: abs(2 * p - start - stop))
        rooms = [_room(_along(axis, around.translate((across, p))), floors) for p in places]
        height = min(max(rooms) - clearance - _COVER, _HIGHEST_KEY)
        if start <= stop and height >= _LOWEST_KEY:
            place = places[rooms.index(max(rooms))]
            keys.append(_Key(_along(axis, dovetail.translate((across, place))), height))
    return keys


def _room(area: CrossSection, floors: dict[float, CrossSection]) -> float:
    """The height up to which all of `area` is solid."""
    return max(itertools.takewhile(lambda z: (area - floors[z]).area() < 1e-6, floors), default=0)


def _along(axis: int, area: CrossSection) -> CrossSection:
    """Of an area that is drawn for a joint across X."""
    return area.mirror((1, -1)) if axis else area


def _grown(area: CrossSection, distance: float) -> CrossSection:
    return area.offset(distance, JoinType.Miter)


def _prism(outline: CrossSection, height: float) -> Manifold:
    return outline.extrude(height + 1).translate((0, 0, -1))
