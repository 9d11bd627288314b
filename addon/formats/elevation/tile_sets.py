"""Elevation files as tiles, of which only the headers are read until a window is asked for."""

import dataclasses
import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rasterio.transform import Affine
from rasterio.windows import Window

from ...core.arrays import Floats
from ...core.cache import remember
from ...core.errors import GridformError
from ...core.terrain import mosaic
from ...core.terrain.area import Area
from ...core.terrain.elevation import HIGHEST_GROUND, Elevation
from ...core.terrain.tiles import MapGrid, Tile
from ...core.terrain.units import METRES, guess_unit
from ..archives import Entry, unpacked
from ..files import naming
from . import bands
from .headers import Header, with_prj
from .pictures import from_pixels
from .rasters import DRIVERS, NotARaster, guarded
from .reading import read_elevation
from .request import MAX_SAMPLES, Request

Convert = Callable[[Elevation], Elevation]


class TileSet(NamedTuple):
    tiles: list[Tile]
    notes: tuple[str, ...]

    @property
    def nbytes(self) -> int:
        return sum(tile.blank.nbytes for tile in self.tiles)

    def ground(
        self, describe: Convert, clean: Convert, area: Area | None, resolution: int, most: int
    ) -> Elevation:
        """`describe` supplies what a header leaves out, and `clean` makes a window metres."""
        notes = dict.fromkeys(self.notes)
        warnings: dict[str, None] = {}

        def prepared(tile: Tile) -> Tile:
            blank = _with_unit(describe(tile.blank), tile.grid)

            def read(columns: range, rows: range, factor: int) -> Floats:
                part = clean(dataclasses.replace(blank, heights=tile.read(columns, rows, factor)))
                notes.update(dict.fromkeys(part.notes))
                warnings.update(dict.fromkeys(part.warnings))
                return part.heights

            return tile._replace(grid=tile.grid._replace(crs=blank.map), blank=blank, read=read)

        with guarded():
            tiles = list(map(prepared, self.tiles))
            ground = (
                mosaic.around(tiles, area, resolution, most) if area else mosaic.whole(tiles, most)
            )
        notes.update(dict.fromkeys(ground.notes))
        return dataclasses.replace(
            ground,
            height_unit=METRES,
            says_depth=False,
            notes=tuple(notes),
            warnings=tuple(warnings),
        )


def open_tiles(entries: list[Entry], request: Request) -> TileSet:
    """Pictures in color, such as an orthophoto, are left out if there is anything else."""
    tiles = []
    for done, entry in enumerate(entries):
        request.progress(done / len(entries))
        tiles.append(_by_window(entry, request) or _read_whole(entry, request))
    heights = [tile for tile in tiles if not tile.is_colored] or tiles
    notes = [f"Left out {t.name}, a picture" for t in tiles if t.is_colored]
    return TileSet(heights, tuple(notes) if len(heights) < len(tiles) else ())


def _by_window(entry: Entry, request: Request) -> Tile | None:
    """None if it has to be read whole, as pictures, tables and packed NetCDF files do."""
    suffix, is_packed = Path(entry.name).suffix.lower(), entry.name != entry.path.name
    if suffix in (".png", ".jpg", ".jpeg", ".webp") or (is_packed and suffix in (".nc", ".grd")):
        return None
    with naming(Path(entry.name)):
        try:
            with bands.open_heights(*entry) as dataset:
                if not is_packed:
                    bands.check_length(dataset, entry.path)
                header, is_colored = Header.of(dataset), bands.is_colored(dataset)
                size, driver = (dataset.width, dataset.height), dataset.driver
                # Overviews blend a no-data value that the file does not declare into the ground.
                factors = [] if is_colored or dataset.nodata is None else dataset.overviews(1)
        except NotARaster:
            return None
        if not header.transform:
            return None
        header = header if is_packed else with_prj(header, entry.path)
        blank = header.described(Elevation(np.zeros((1, 1), np.float32), DRIVERS[driver]))

    def read(columns: range, rows: range, factor: int) -> Floats:
        window = Window(columns.start, rows.start, len(columns), len(rows))
        shape = -(-len(rows) // factor), -(-len(columns) // factor)
        with naming(Path(entry.name)), bands.open_heights(*entry) as dataset:
            if not is_colored:
                return bands.heights(dataset, header, window=window, out_shape=shape)
            picture = from_pixels(bands.colors(dataset, window), request.encoding)
            return _heights_only(picture).heights

    grid = MapGrid(blank.crs, header.transform, *size)
    if driver == "AAIGrid":
        return _text_tile(entry, grid, blank, request.decimal_mark)
    return Tile(entry.name, grid, blank, read, is_colored, tuple(factors))


def _text_tile(entry: Entry, grid: MapGrid, blank: Elevation, decimal_mark: str) -> Tile:
    """Read whole when a part is first needed, and not by GDAL, which takes a word for zero."""
    key = object()  # a file that changes is opened as a new tile

    def whole() -> Elevation:
        if grid.columns * grid.rows > MAX_SAMPLES:
            raise GridformError(f"{entry.name} is too large for a text grid. Save it as GeoTIFF")
        with unpacked(entry) as path:
            return read_elevation(path, Request(decimal_mark=decimal_mark))

    def read(columns: range, rows: range, factor: int) -> Floats:
        return Tile.in_memory(entry.name, grid, remember(key, whole)).read(columns, rows, factor)

    return Tile(entry.name, grid, blank, read)


def _read_whole(entry: Entry, request: Request) -> Tile:
    with unpacked(entry) as path:
        return as_tile(entry.name, read_elevation(path, request))


def as_tile(name: str, elevation: Elevation) -> Tile:
    with naming(Path(name)):
        if not elevation.cell:
            raise GridformError("it does not say where it lies, which Center and tiles need")
        (west, north), (dx, dy) = _heights_only(elevation).north_west, elevation.cell
    cells = Affine(dx, 0, west - dx / 2, 0, -dy, north + dy / 2)
    grid = MapGrid(elevation.crs, cells, *elevation.heights.shape[::-1])
    return Tile.in_memory(name, grid, elevation)


def _heights_only(elevation: Elevation) -> Elevation:
    if elevation.is_brightness:
        raise GridformError("it is a picture, with no heights in metres. Choose an Encoding")
    return elevation


def _with_unit(blank: Elevation, grid: MapGrid) -> Elevation:
    cell = math.sqrt(abs(grid.transform.determinant))
    blank = dataclasses.replace(blank, cell=(cell, cell))
    if blank.unit:
        return blank
    x, y = ((side.min() + cell / 2, side.max() - cell / 2) for side in grid.points())
    unit = guess_unit(x, y, cell, relief=HIGHEST_GROUND)
    note = f"Assumed that coordinates are in {unit.name}"
    return dataclasses.replace(blank, unit=unit).noting(note)
