"""`Geometries`: the lines and polygons of a file, in longitude and latitude."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError


@dataclass(eq=False)
class Geometries:
    lines: list[Floats] = field(default_factory=list)
    """Each is (n, 2) longitude and latitude, in degrees."""
    polygons: list[list[Floats]] = field(default_factory=list)
    """Each is its rings."""

    @property
    def nbytes(self) -> int:
        return sum(line.nbytes for line in (*self.lines, *self._rings))

    def as_track(self) -> list[Floats]:
        """Its lines, or else the borders of its polygons."""
        if track := self.lines or [np.vstack([ring, ring[:1]]) for ring in self._rings]:
            return track
        raise GridformError("it has no track, route or line of two or more points")

    def as_outline(self) -> list[list[Floats]]:
        """Its polygons, or else those of its lines that end where they start."""
        closed = [[line] for line in self.lines if len(line) > 3 and (line[0] == line[-1]).all()]
        if outline := self.polygons or closed:
            return outline
        raise GridformError("it has no polygon, and no line that ends where it starts")

    def add_line(self, positions: Sequence[Sequence[Any]]) -> None:
        if len(positions) > 1:
            self.lines.append(_degrees(positions))

    def add_polygon(self, rings: Sequence[Sequence[Sequence[Any]]]) -> None:
        if found := [_degrees(ring) for ring in rings if len(ring) > 2]:
            self.polygons.append(found)

    @property
    def _rings(self) -> list[Floats]:
        return [ring for rings in self.polygons for ring in rings]


def _degrees(positions: Sequence[Sequence[Any]]) -> Floats:
    """From numbers or their text. Any after the first two are heights or times."""
    return np.array([_position(position) for position in positions])


def _position(position: Sequence[Any]) -> tuple[float, float]:
    try:
        longitude, latitude = float(position[0]), float(position[1])
    except (TypeError, ValueError, LookupError, OverflowError):
        raise GridformError(f"{str(position)[:60]} is not a longitude and a latitude") from None
    if not (abs(longitude) <= 360 and abs(latitude) <= 90):
        raise GridformError(
            f"({longitude:.10g}, {latitude:.10g}) is not a longitude and a latitude. "
            "Save it in WGS 84 (EPSG:4326), with the longitude first"
        )
    return longitude, latitude
