"""The .aux.xml file in which GDAL, QGIS and ArcGIS keep what a format has no place for."""

import dataclasses
import math
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ...core.arrays import Array
from ...core.terrain.elevation import Elevation, as_heights
from ...core.terrain.units import Unit
from ..text import read_text
from .placing import placed_by_sidecar
from .projections import unit_named, with_crs, with_projection
from .sidecars import auxiliary_file


class Band(NamedTuple):
    """What the stored numbers mean, as far as one source says."""

    no_data: float | None = None
    scaling: tuple[float, float] | None = None
    """Height = scale * number + offset."""
    unit: Unit | None = None

    @classmethod
    def of(cls, texts: dict[str, str]) -> "Band":
        """From GDAL's names in lower case. Raises `ValueError`."""
        named = ("nodatavalue", "scale", "offset")
        numbers = {n: float(texts[n].replace(",", ".")) for n in named if n in texts}
        scaling = numbers.get("scale", 1), numbers.get("offset", 0)
        unit = unit_named(texts.get("unittype", ""))
        return cls(numbers.get("nodatavalue"), None if scaling == (1, 0) else scaling, unit)

    def over(self, other: "Band") -> "Band":
        no_data = other.no_data if self.no_data is None else self.no_data
        return Band(no_data, self.scaling or other.scaling, self.unit or other.unit)

    def heights(self, samples: Array) -> Array:
        heights = as_heights(samples, math.nan if self.no_data is None else self.no_data)
        if not self.scaling:
            return heights
        scale, offset = self.scaling
        return as_heights(heights.astype(float) * scale + offset)


class Auxiliary(NamedTuple):
    band: Band = Band()
    world: tuple[float, ...] = ()
    """Its place, as a world file gives it."""
    crs: str = ""
    warnings: tuple[str, ...] = ()

    def place(self, elevation: Elevation) -> Elevation:
        if not self.world:
            return elevation
        return placed_by_sidecar(elevation, self.world, "The place in its .aux.xml file")


def read_auxiliary(path: Path) -> Auxiliary:
    """Of the elevation file at `path`. Most hold only statistics, so a damaged one is no error."""
    if not (file := auxiliary_file(path)):
        return Auxiliary()
    try:
        root = ElementTree.fromstring(read_text(file))
        items = root.iterfind("PAMRasterBand[@band='1']/*")
        band = Band.of({item.tag.lower(): item.text for item in items if item.text})
        transform = root.findtext("GeoTransform")
        crs = root.findtext("SRS") or root.findtext(".//GeodataXform/SpatialReference/WKT", "")
        return Auxiliary(band, _as_world(transform) if transform else (), crs)
    except (ElementTree.ParseError, OSError, ValueError) as error:
        return Auxiliary(warnings=(f"{file.name} was not used: it is damaged ({error})",))


def with_sidecars(elevation: Elevation, path: Path, *, has_no_data: bool = False) -> Elevation:
    """A text file's grid with what is said beside it. Its own no-data and place come first."""
    band, _, crs, warnings = read_auxiliary(path)
    band = band._replace(no_data=None) if has_no_data else band
    is_changed = band.no_data is not None or band.scaling
    elevation = dataclasses.replace(
        elevation,
        heights=band.heights(elevation.heights) if is_changed else elevation.heights,
        height_unit=elevation.height_unit or band.unit,
    ).warning(*warnings)
    return with_projection(with_crs(elevation, crs), path) if elevation.cell else elevation


def _as_world(transform: str) -> tuple[float, ...]:
    """GDAL's six numbers are in another order, and start from a corner of the first cell."""
    west, east, x_skew, north, y_skew, down = map(float, transform.split(","))
    return east, y_skew, x_skew, down, west + east / 2, north + down / 2
