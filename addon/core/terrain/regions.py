"""Regions of the map as tidy rings: the outline of a model, and the ground under a track."""

from collections.abc import Sequence

import numpy as np
from manifold3d import CrossSection, JoinType, OpType

from ..arrays import Floats
from .site import bounds

Rings = list[Floats]
"""Each is (n, 2): anticlockwise, or clockwise around a hole. None crosses or touches another."""

_CIRCLE_SIDES = 360
_DETAIL = 1e-4  # of an outline's width. No print or render shows less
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
    parts = [CrossSection.even_odd([r for r in rings if len(r) > 2]) for rings in polygons]
    region = CrossSection.batch_boolean(parts, OpType.Add) ^ CrossSection(within)
    if region.is_empty():
        return []
    west, south, east, north = region.bounds()
    return _tidy(region, _DETAIL * max(east - west, north - south))


def along(lines: Sequence[Floats], width: float, within: Rings) -> Rings:
    """What a round pen covers as it draws the (n, 2) lines, a little clear of the sides."""
    strokes = []
    for line in filter(len, lines):
        points = _thinned(line[:, 0] + 1j * line[:, 1], width / 4)
        cap = np.exp(1j * np.angle(np.diff(points)))[:, None] * _CAP * width / 2
        stroke = np.hstack([points[1:, None] + cap, points[:-1, None] - cap])
        strokes += list(np.dstack([stroke.real, stroke.imag]))
    inner = CrossSection(within).offset(-width / 20, JoinType.Miter)
    return _tidy(CrossSection(strokes) ^ inner, width / 100)


def _thinned(points: Floats, spacing: float) -> Floats:
    """Of each run of complex `points` in one square of a grid, the first. Both ends stay."""
    squares = np.round(points / spacing)
    return np.append(points[np.append(True, squares[1:] != squares[:-1])], points[-1])


def _tidy(region: CrossSection, detail: float) -> Rings:
    """Shrinking parts the rings that touch at a point."""
    parted = region.simplify(detail).offset(-detail / 4, JoinType.Miter)
    return [np.array(ring) for ring in parted.to_polygons()]
