"""The small files beside an elevation file that say where it is, and where it has no data."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path

from ...core.elevation import Elevation
from ..text import as_number, read_text

PROJECTION, WORLD_FILE = (".prj",), (".tfw", ".tifw", ".wld")


def find_sidecar(path: Path, suffixes: tuple[str, ...]) -> Path | None:
    names = (path.with_suffix(spelt) for suffix in suffixes for spelt in (suffix, suffix.upper()))
    return next(filter(Path.is_file, names), None)


def mask_file(path: Path) -> Path | None:
    """GDAL keeps the mask of a.tif in a.tif.msk."""
    return find_sidecar(path, (f"{path.suffix}.msk",))


def auxiliary_file(path: Path) -> Path | None:
    return find_sidecar(path, (f"{path.suffix}.aux.xml",))


def sidecars(path: Path) -> list[Path | None]:
    """One of each kind."""
    by_stem = find_sidecar(path, PROJECTION), find_sidecar(path, WORLD_FILE)
    return [*by_stem, mask_file(path), auxiliary_file(path)]


def with_world_file(elevation: Elevation, path: Path) -> Elevation:
    """Placed by the world file that goes with `path`, if there is one that says anything."""
    if not (world := find_sidecar(path, WORLD_FILE)):
        return elevation
    numbers = [n for n in map(as_number, read_text(world).split()) if n is not None]
    return placed(elevation, numbers, world.name)


def placed(elevation: Elevation, numbers: Sequence[float], source: str) -> Elevation:
    """By the steps in x and y along a row, the same down a column, and the first sample's place."""
    match numbers:
        case [1, 0, 0, 1 | -1, x, y] if max(abs(x), abs(y)) <= 1:  # a placeholder
            return elevation
        case [east, 0, 0, north, x, y] if east > 0 > north:
            return dataclasses.replace(elevation, cell=(east, -north), north_west=(x, y))
    warning = f"{source} was not used: it must be six numbers, for a grid with north up"
    return dataclasses.replace(elevation, warnings=(*elevation.warnings, warning))
