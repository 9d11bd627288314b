"""Where a marked point is on a terrain, in true lengths."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import extremes
from ..mesh.mesh_data import MeshData
from ..style.marks import NOWHERE, KnownPoint
from .probing import ground_point
from .site import Site

_STEPS_WRITTEN = 1000  # roughly, across the terrain and from its lowest to its highest


class GroundMark(NamedTuple):
    point: KnownPoint
    box: MeshData
    """Its two vertices are the lowest and the highest corner of the ground."""
    place: str
    """As the axes of a figure would give it."""


def ground_mark(
    ground: MeshData, site: Site, shares: Sequence[float], scales: Sequence[float]
) -> GroundMark:
    """`shares` are of its width and depth, and `scales` from its coordinates to true lengths."""
    low, high = extremes(ground.positions)
    box, spans = replace(MeshData.empty(), positions=np.array([low, high]) * scales), high - low
    place, lines = low[:2] + spans[:2] * shares, (site.placement.x, site.placement.y)
    cell = [abs(a.scale * side.step) for a, side in zip(lines, site.piece.window, strict=True)]
    if not (found := ground_point(ground, place, cell)):
        return GroundMark(NOWHERE, box, "")
    position, normal = np.append(place, found.height), np.append(np.negative(found.slopes), 1)
    written = (
        _written(axis.offset + axis.scale * value, abs(axis.scale) * span)
        for axis, value, span in zip(site.axes, position, spans, strict=True)
    )
    point = KnownPoint((position * scales)[:, None], (normal / scales)[:, None])
    return GroundMark(point, box, f"({', '.join(written)})")


def _written(value: float, span: float) -> str:
    """Three figures would not tell one place on a map from the next."""
    decimals = max(round(math.log10(_STEPS_WRITTEN / (span or 1))), 0)
    return f"{round(value, decimals) + 0:.15g}"
