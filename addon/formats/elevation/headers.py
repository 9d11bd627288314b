"""What GDAL says of a raster besides its samples: their place, and what they stand for."""

import contextlib
import dataclasses
import math
import re
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rasterio.crs import CRS
from rasterio.errors import CRSError
from rasterio.io import DatasetReader
from rasterio.transform import Affine

from ...core.arrays import Array, Floats
from ...core.errors import GridformError
from ...core.terrain import mosaic
from ...core.terrain.coordinate_systems import with_crs
from ...core.terrain.elevation import Elevation, as_heights
from ...core.terrain.tiles import MapGrid, Tile
from ...core.terrain.units import Unit, unit_named
from ..files import with_suffixes
from ..text import read_text
from . import WORLD_FILES
from .rasters import guarded, open_raster
from .request import MAX_SAMPLES

_WKT = "WKT2_2019"


class Header(NamedTuple):
    transform: Affine | None
    crs: str
    no_data: float
    scale: float
    offset: float
    unit: Unit | None
    warnings: tuple[str, ...] = ()

    @classmethod
    def of(cls, dataset: DatasetReader) -> "Header":
        a, b, x, d, e, y = (transform := dataset.transform)[:6]
        if not (math.isfinite(x + y) and 0 < abs(transform.determinant) < math.inf):
            raise GridformError(f"the cell size is {a:g} by {-e:g}")
        is_placeholder = (a, b, d, abs(e)) == (1, 0, 0, 1) and max(abs(x), abs(y)) <= 1.5
        return cls(
            None if is_placeholder and not dataset.crs else transform,
            dataset.crs.to_wkt(version=_WKT) if dataset.crs else "",
            math.nan if dataset.nodata is None else dataset.nodata,
            dataset.scales[0],
            dataset.offsets[0],
            unit_named(dataset.units[0] or ""),
        )

    @property
    def is_scaled(self) -> bool:
        return (self.scale, self.offset) != (1, 0)

    def heights(self, samples: Array) -> Floats:
        heights = as_heights(samples, self.no_data)
        if not self.is_scaled:
            return heights
        return as_heights(heights.astype(float) * self.scale + self.offset)

    def described(self, elevation: Elevation) -> Elevation:
        """With its units and coordinate system."""
        elevation = dataclasses.replace(elevation, height_unit=elevation.height_unit or self.unit)
        with guarded():
            return with_crs(elevation, self.crs if self.transform else "").warning(*self.warnings)

    def place(self, elevation: Elevation) -> Elevation:
        """Described, and on the map with north up."""
        elevation, heights, cells = self.described(elevation), elevation.heights, self.transform
        if not cells:
            return elevation
        if math.hypot(cells.b, cells.d) > 1e-6 * cells.a:
            grid = MapGrid(elevation.crs, cells, *heights.shape[::-1])
            with guarded():
                upright = mosaic.whole([Tile.in_memory("", grid, elevation)], MAX_SAMPLES)
            return upright.noting("The grid is rotated, and was resampled with north up")
        cells = Affine(cells.a, 0, cells.c, 0, cells.e, cells.f)
        if cells.e > 0:
            heights, cells = heights[::-1], cells @ Affine(1, 0, 0, 0, -1, len(heights))
        return dataclasses.replace(
            elevation, heights=heights, cell=(cells.a, -cells.e), north_west=cells @ (0.5, 0.5)
        )


def with_prj(header: Header, path: Path) -> Header:
    """GDAL leaves out the .prj file of an image, and passes over a bad world file in silence."""
    if not header.transform:
        warning = "was not used: it must place the grid, with one number on each of six lines"
        unused = with_suffixes(path, WORLD_FILES)[:1]
        return header._replace(warnings=tuple(f"{file.name} {warning}" for file in unused))
    if header.crs or not with_suffixes(path, [".prj"]):
        return header
    other = _beside(path)
    return header._replace(crs=other.crs, warnings=other.warnings)


def with_sidecars(elevation: Elevation, path: Path) -> Elevation:
    """The grid of a text file, with the units, scale and no-data that are given beside it."""
    header = _beside(path)._replace(transform=Affine.identity() if elevation.cell else None)
    if np.isnan(elevation.heights).any():  # its own no-data comes first
        header = header._replace(no_data=math.nan)
    heights = header.heights(elevation.heights)
    return header.described(dataclasses.replace(elevation, heights=heights))


def _beside(path: Path) -> Header:
    """What the files beside `path` say. GDAL reads them only for a raster, so it gets a dummy."""
    with tempfile.TemporaryDirectory() as folder:
        (grid := Path(folder, "grid.bil")).write_bytes(bytes(4))
        grid.with_suffix(".hdr").write_text("nrows 1\nncols 1\nnbits 32\npixeltype float", "ascii")
        for suffix, name in (f"{path.suffix}.aux.xml", ".bil.aux.xml"), (".prj", ".prj"):
            for file in with_suffixes(path, [suffix]):
                shutil.copyfile(file, grid.with_suffix(name))
        projection = "".join(map(read_text, Path(folder).glob("*.prj")))
        with open_raster(grid) as dataset:
            header = Header.of(dataset)
    if "[" in projection:  # of well-known text, that driver takes only the horizontal part
        with guarded(), contextlib.suppress(CRSError):
            header = header._replace(crs=CRS.from_wkt(projection.strip()).to_wkt(version=_WKT))
    if projection and not header.crs:
        header = header._replace(warnings=(f"{path.stem}.prj was not used: PROJ cannot read it",))
    named = re.search(r"^Zunits\s+(\w+)", projection, re.M)  # ArcInfo's, which GDAL passes over
    return header._replace(unit=header.unit or (unit_named(named[1]) if named else None))
