"""Regions of the map as tidy rings: the outline of a model, and the ground under a track."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, JoinType, OpType

from ..arrays import Floats, blocks
from ..cache import remember
from ..checksum import digest
from .site import bounds

Rings = list[Floats]
"""Each is (n, 2): anticlockwise, or clockwise around a hole. None crosses or touches another."""

_CIRCLE_SIDES = 360
_DETAIL = 1e-4  # of an outline's width. No print or render shows less
_STROKES_A_RUN = 16
_CAP = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 7))


def inscribed(shape: str, rectangle: Rings) -> Rings:
    """The largest CIRCLE or HEXAGON. A hexagon has a side to the south."""
    low, high = bounds(rectangle)
    half = (high - low) / 2
    turns = np.linspace(0, 2 * np.pi, _CIRCLE_SIDES if shape == "CIRCLE" else 6, endpoint=False)
    corners = np.column_stack([np.cos(turns), np.sin(turns)])
    return [low + half + corners * (half / corners.max(axis=0)).min()]


def united(polygons: Sequence[Sequence[Floats]], within: Rings) -> Rings:
    """What any of the polygons covers. Each is its rings, which may run either way."""
    return _at_any_size("united", lambda *groups: _united(groups[1:], groups[0]), within, *polygons)


def along(lines: Sequence[Floats], width: float, within: Rings) -> Rings:
    """What a round pen covers as it draws the (n, 2) lines, a little clear of the sides."""
    share = round(width / _size(within), 7)
    return _at_any_size(("along", share), lambda rim, own: _along(own, share, rim), within, lines)


class _Region(NamedTuple):
    rings: Rings

    @property
    def nbytes(self) -> int:
        return sum(ring.nbytes for ring in self.rings)


def _at_any_size(job: Hashable, make: Callable[..., Rings], *groups: Sequence[Floats]) -> Rings:
    """`make` for lines that are scaled so that the first group has a size of 1, and remembered."""
    size = _size(groups[0])
    scaled = [[(line / size).round(7) + 0 for line in group] for group in groups]
    key = job, tuple(tuple(map(digest, group)) for group in scaled)
    return [ring * size for ring in remember(key, lambda: _Region(make(*scaled))).rings]


def _size(rings: Sequence[Floats]) -> float:
    return float(np.ptp(bounds(rings), axis=0).max())


def _united(polygons: Sequence[Sequence[Floats]], within: Rings) -> Rings:
    parts = [CrossSection.even_odd([r for r in rings if len(r) > 2]) for rings in polygons]
    region = CrossSection.batch_boolean(parts, OpType.Add) ^ CrossSection(within)
    if region.is_empty():
        return []
    west, south, east, north = region.bounds()
    return _tidy(region, _DETAIL * max(east - west, north - south))


def _along(lines: Sequence[Floats], width: float, within: Rings) -> Rings:
    strokes = []
    for line in filter(len, lines):
        points = _thinned(line[:, 0] + 1j * line[:, 1], width / 4)
        cap = np.exp(1j * np.angle(np.diff(points)))[:, None] * _CAP * width / 2
        stroke = np.hstack([points[1:, None] + cap, points[:-1, None] - cap])
        strokes += list(np.dstack([stroke.real, stroke.imag]))
    inner = CrossSection(within).offset(-width / 20, JoinType.Miter)
    # All at once, the time would go with the number of crossings between all strokes.
    runs = [CrossSection(strokes[run]) for run in blocks(len(strokes), _STROKES_A_RUN)]
    return _tidy(CrossSection.batch_boolean(runs, OpType.Add) ^ inner, width / 100)


def _thinned(points: Floats, spacing: float) -> Floats:
    """Of each run of complex `points` in one square of a grid, the first. Both ends stay."""
    squares = np.round(points / spacing)
    return np.append(points[np.append(True, squares[1:] != squares[:-1])], points[-1])


def _tidy(region: CrossSection, detail: float) -> Rings:
    """Shrinking parts the rings that touch at a point."""
    parted = region.simplify(detail).offset(-detail / 4, JoinType.Miter)
    return [np.array(ring) for ring in parted.to_polygons()]
