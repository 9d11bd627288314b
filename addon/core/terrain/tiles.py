"""Rasters that are read a window at a time, and the joining of those that share a lattice."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from rasterio.transform import Affine

from ..arrays import Floats
from .elevation import Elevation

_ALIGNED = 0.01  # of a cell. Headers round their coordinates.
_BLOCK = 16_384, 512  # columns and rows that are averaged at a time


class MapGrid(NamedTuple):
    """Cells on a map."""

    crs: str
    transform: Affine
    """From the column and row of a cell's corner to map coordinates."""
    columns: int
    rows: int

    def points(self, count: int = 2) -> tuple[Floats, Floats]:
        """Map x and y of `count` by `count` points, spread evenly out to its edges."""
        across, down = np.meshgrid(*(np.linspace(0, n, count) for n in (self.columns, self.rows)))
        return self.transform @ (across, down)

    def window(self, columns: range, rows: range) -> "MapGrid":
        corner = Affine.translation(columns.start, rows.start)
        return MapGrid(self.crs, self.transform @ corner, len(columns), len(rows))

    def offset_in(self, other: "MapGrid") -> tuple[int, int] | None:
        """The column and row of `other` at which it starts. None unless their cells coincide."""
        to_other = ~other.transform @ self.transform
        column, row = round(to_other.c), round(to_other.f)
        corners = (0, 0), (self.columns, 0), (0, self.rows)
        misses = (math.dist(to_other @ (x, y), (x + column, y + row)) for x, y in corners)
        return (column, row) if self.crs == other.crs and max(misses) < _ALIGNED else None


class Tile(NamedTuple):
    name: str
    grid: MapGrid
    blank: Elevation
    """All that the file says. Its heights are not used."""
    read: Callable[[range, range, int], Floats]
    """The heights in these columns and rows, with NaN for no-data: all for 1, or of an overview."""
    is_colored: bool = False
    overviews: tuple[int, ...] = ()
    """The factors by which the file holds smaller copies of itself."""

    @classmethod
    def in_memory(cls, name: str, grid: MapGrid, elevation: Elevation) -> "Tile":
        def read(columns: range, rows: range, _: int) -> Floats:
            return elevation.heights[rows.start : rows.stop, columns.start : columns.stop]

        return cls(name, grid, elevation, read)

    def overview(self, factor: int) -> "Tile":
        crs, cells, width, height = self.grid

        def read(columns: range, rows: range, _: int) -> Floats:
            across = range(columns.start * factor, min(columns.stop * factor, width))
            down = range(rows.start * factor, min(rows.stop * factor, height))
            return self.read(across, down, factor)

        grid = MapGrid(crs, cells @ Affine.scale(factor), -(-width // factor), -(-height // factor))
        return self._replace(grid=grid, read=read, overviews=())


def shared_overviews(tiles: list[Tile], most: float) -> list[Tile]:
    """The smallest that all have, up to a factor of `most`, whose cells still coincide. Or none."""
    for factor in sorted(tiles[0].overviews, reverse=True):
        if factor <= most and all(factor in tile.overviews for tile in tiles):
            smaller = [tile.overview(factor) for tile in tiles]
            if all(tile.grid.offset_in(smaller[0].grid) for tile in smaller):
                return smaller
    return []


def overlap(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))


def joined(tiles: list[Tile], grid: MapGrid, bins: tuple[int, int] = (1, 1)) -> Floats:
    """The heights of `tiles` on `grid`, whose cells they share. NaN where none has any.

    `bins` averages that many columns and rows into one. That goes a block at a time, to bound the
    memory, and only where there are tiles.
    """
    across, down = bins
    heights = np.full((-(-grid.rows // down), -(-grid.columns // across)), np.nan, np.float32)
    offsets = [tuple(map(round, ~grid.transform @ tile.grid.transform @ (0, 0))) for tile in tiles]
    if bins == (1, 1):
        for tile, (column, row) in zip(tiles, offsets, strict=True):
            _paste(tile, column, row, heights)
        return heights
    width, height = -(-_BLOCK[0] // across) * across, -(-_BLOCK[1] // down) * down
    blocks = defaultdict(list)
    for tile, (column, row) in zip(tiles, offsets, strict=True):
        lefts = _starts(
            overlap(range(column, column + tile.grid.columns), range(grid.columns)), width
        )
        tops = _starts(overlap(range(row, row + tile.grid.rows), range(grid.rows)), height)
        for top, left in itertools.product(tops, lefts):
            blocks[top, left].append((tile, column - left, row - top))
    for (top, left), placed in blocks.items():
        part = heights[top // down :, left // across :][: height // down, : width // across]
        samples = np.full((len(part) * down, part.shape[1] * across), np.nan, np.float32)
        for each in placed:
            _paste(*each, samples)
        part[:] = _averaged(samples, across, down)
    return heights


def _starts(span: range, size: int) -> range:
    """Of the blocks of this size that `span` touches."""
    return range(span.start // size * size, span.stop, size) if span else span


def _paste(tile: Tile, column: int, row: int, samples: Floats) -> None:
    """Into the gaps of `samples`, in which the tile starts at this column and row."""
    columns = overlap(range(tile.grid.columns), range(-column, samples.shape[1] - column))
    rows = overlap(range(tile.grid.rows), range(-row, len(samples) - row))
    if columns and rows:
        part = samples[rows.start + row :, columns.start + column :][: len(rows), : len(columns)]
        if (gaps := np.isnan(part)).any():
            np.copyto(part, tile.read(columns, rows, 1), where=gaps)


def _averaged(samples: Floats, across: int, down: int) -> Floats:
    def summed(values: Floats) -> Floats:
        rows = values.reshape(-1, down, values.shape[1]).sum(axis=1, dtype=np.float32)
        return np.einsum("ijk->ij", rows.reshape(len(rows), -1, across))

    holes = np.isnan(samples)
    samples[holes] = 0
    with np.errstate(invalid="ignore"):
        return summed(samples) / (across * down - summed(holes))
