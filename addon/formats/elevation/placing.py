"""Putting a grid on the map, from the six numbers of a world file or their like."""

import contextlib
import dataclasses
import math
from collections.abc import Sequence
from pathlib import Path

from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation
from ..text import as_number, read_text
from .sidecars import world_file


def placed(elevation: Elevation, world: Sequence[float]) -> Elevation:
    """By the steps in x and y along a row, the same down a column, and the first sample's place."""
    east, y_skew, x_skew, north, x, y = world
    if math.hypot(x_skew, y_skew) > 1e-6 * abs(east):
        raise GridformError("the grid is rotated. Warp it so that north is up")
    heights = elevation.heights
    if north > 0:
        heights, y = heights[::-1], y + north * (len(heights) - 1)
    return dataclasses.replace(
        elevation, heights=heights, cell=(east, abs(north)), north_west=(x, y)
    )


def placed_by_sidecar(elevation: Elevation, world: Sequence[float], source: str) -> Elevation:
    """As `placed`, but the heights can do without it, so a fault is only a warning."""
    match world:
        case [1, 0, 0, 1 | -1, x, y] if max(abs(x), abs(y)) <= 1:  # a placeholder
            return elevation
        case [_, _, _, _, _, _]:
            with contextlib.suppress(GridformError):
                return placed(elevation, world)
    warning = f"{source} was not used: it must be six numbers, for a grid that is not rotated"
    return elevation.warning(warning)


def with_world_file(elevation: Elevation, path: Path) -> Elevation:
    """Placed by the world file that goes with `path`, unless it has a place already."""
    if elevation.cell or not (world := world_file(path)):
        return elevation
    numbers = [n for n in map(as_number, read_text(world).split()) if n is not None]
    return placed_by_sidecar(elevation, numbers, world.name)
