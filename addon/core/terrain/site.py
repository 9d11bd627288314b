"""`Site`: where the samples of a terrain lie, in its mesh and on the globe."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..axes import Axes
from ..errors import GridformError
from . import georeference
from .placement import Line, Measures, Piece, Placement, Window

_FARTHEST = 1e4  # widths from the model, beyond which its own digits would be rounded away


def bounds(rings: Sequence[Floats]) -> Floats:
    """(2, 2) the lowest and the highest (x, y)."""
    points = np.concatenate(rings)
    return np.array([points.min(axis=0), points.max(axis=0)])


@dataclass(frozen=True, eq=False)
class Site:
    placement: Placement
    piece: Piece
    measures: Measures
    crs: str
    """Empty if it has no known place on the globe."""

    @property
    def axes(self) -> Axes:
        return self.placement.true_axes(self.measures)

    @property
    def georeference(self) -> georeference.Georeference:
        return georeference.Georeference.of(self.crs, self.axes)

    def box(self, window: Window | None = None) -> Floats:
        """(2, 2) the lowest and the highest (x, y) of some samples, by default all in use."""
        x, y = self.placement.coordinates(window or self.piece.window)
        return np.array([(x[0], y[0]), (x[-1], y[-1])])

    def rectangle(self, window: Window | None = None) -> list[Floats]:
        """That `box` as one ring."""
        (west, south), (east, north) = self.box(window)
        return [np.array([(west, south), (east, south), (east, north), (west, north)])]

    def to_uv(self, xy: Floats) -> Floats:
        """(n, 2) from 0 to 1 across `box`."""
        low, high = self.box()
        return (xy - low) / (high - low)

    def to_mesh(self, lines: Sequence[Floats]) -> list[Floats]:
        """Each from (n, 2) longitude and latitude to x and y, without what cannot be mapped."""
        if not self.crs:
            raise GridformError("the terrain has no coordinate system. Set Coordinate System")
        points = np.column_stack(self.georeference.to_mesh(*np.concatenate(lines).T))
        reach = _FARTHEST * self.placement.longer_side
        parts = np.split(points, np.cumsum([len(line) for line in lines[:-1]], dtype=int))
        return [part[(abs(part) < reach).all(axis=1)] for part in parts]

    def z_at(self, height: float) -> float:
        """Rounded exactly as a vertex at that true height is."""
        return float(self.placement.z.of_heights(np.array([height], np.float32))[0])

    def fitted(
        self, rim: list[Floats], width: float, longer_side: float
    ) -> tuple[Site, list[Floats]]:
        """Both scaled about the origin, so that `rim` has that `width` or else `longer_side`."""
        old, spans = self.placement, np.ptp(np.concatenate(rim), axis=0).tolist()
        factor = width / spans[0] or longer_side / max(spans) or 1.0
        x, y, z = (Line(factor).after(line) for line in (old.x, old.y, old.z))
        new = replace(old, x=x, y=y, z=z, longer_side=factor * max(spans))
        return replace(self, placement=new), [factor * ring for ring in rim]

    def standing_on(self, height: float) -> Site:
        """With z = 0 at that true height, unless z is the elevation."""
        old = self.placement
        z = Line(old.z.scale, -old.z.scale * height) if old.is_scaled else old.z
        return replace(self, placement=replace(old, z=z))
