"""TIFF and GeoTIFF: what kind of file it is, and where it lies. `tifffile` reads the tags."""

import dataclasses
import logging
from functools import partial
from pathlib import Path
from typing import Any

from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation
from ...core.terrain.units import (
    DEGREES,
    EARTH,
    METRES,
    WEB_MERCATOR,
    Globe,
    Unit,
    globe_of,
    length_unit,
)
from .auxiliary import Auxiliary, read_auxiliary
from .epsg import foot_of, is_depth, unit_of
from .pictures import as_stored, from_pixels
from .placing import placed, with_world_file
from .projections import is_web_mercator, unit_named, with_crs, with_projection
from .request import Request
from .sidecars import sidecars
from .tiff_bands import GDAL_NO_DATA, read_band
from .tiff_directory import tag_codes
from .tiff_samples import check_storage, shown_colors
from .unsigned import Unsigned

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_PIXEL_SCALE, _TIE_POINTS, _TRANSFORMATION, _GEO_KEYS = 33550, 33922, 34264, 34735
_GEO_TAGS = {_PIXEL_SCALE, _TIE_POINTS, _TRANSFORMATION, _GEO_KEYS, GDAL_NO_DATA}
_USER_DEFINED, _ESRI_WKT = 32767, "ESRI PE String = "
_MERE_DATUMS = range(5001, 5107)  # in GeoTIFF 1.0, these vertical codes imply no unit


def read_tiff(path: Path, request: Request) -> Elevation:
    log = logging.getLogger("tifffile")  # it complains of valid no-data, and repeats our errors
    was_disabled, log.disabled = log.disabled, True
    try:
        return _read(path, request)
    except GridformError:
        raise
    except Exception as error:  # noqa: BLE001 (tifffile meets damage with errors of any type)
        raise GridformError(f"the TIFF is cut off or damaged ({error})") from None
    finally:
        log.disabled = was_disabled


def _read(path: Path, request: Request) -> Elevation:
    codes = tag_codes(path)
    try:
        import tifffile
    except ImportError:
        if _GEO_TAGS.isdisjoint(codes) and not any(sidecars(path)):
            return from_pixels(request.decode(path), request.encoding)
        raise GridformError(
            "GeoTIFF needs the tifffile package, which this copy of Gridform lacks. "
            "Install a zip made by `make build`"
        ) from None
    with tifffile.TiffFile(path) as tiff:
        page = tiff.pages.first
        request.check_size(page.imagewidth, page.imagelength)
        check_storage(page)
        beside = read_auxiliary(path)
        elevation = _heights_or_brightness(page, path, request, beside).warning(*beside.warnings)
        return as_stored(elevation, page.tags.valueof("Orientation", 1))


def _heights_or_brightness(page: Any, path: Path, request: Request, beside: Auxiliary) -> Elevation:
    numbers = partial(read_band, page, path, request, beside.band)
    locate = partial(_georeferenced, page=page, path=path, beside=beside)
    is_geotiff = any(code in page.tags for code in _GEO_TAGS)
    is_unsigned = page.sampleformat == 1 and page.bitspersample <= 16
    is_colored = page.samplesperpixel > 2 and (page.photometric > 1 or page.bitspersample == 8)
    if not is_unsigned or (is_geotiff and not is_colored):
        return locate(numbers())

    def picture() -> Elevation:
        return from_pixels(shown_colors(page, path, request), request.encoding)

    image = Unsigned(page.bitspersample, is_colored, numbers, picture, locate)
    elevation = image.read(path, beside, request.encoding)
    return locate(elevation) if elevation.is_brightness and is_geotiff else elevation


def _georeferenced(elevation: Elevation, page: Any, path: Path, beside: Auxiliary) -> Elevation:
    """As in GDAL, the .aux.xml file overrides the tags, and those a world file."""
    elevation = beside.place(elevation)
    if tagged := _world_in_tags(page):
        elevation = elevation if elevation.cell else placed(elevation, tagged)
        elevation = dataclasses.replace(elevation, format="GeoTIFF")
    elevation = with_world_file(elevation, path)
    if not elevation.cell:
        return elevation
    elevation = _with_keys(elevation, page.geotiff_tags or {})
    if not (tagged or elevation.crs):  # beside a GeoTIFF, a .prj file is that of a shapefile
        elevation = with_projection(elevation, path)
    return with_crs(elevation, beside.crs)


def _world_in_tags(page: Any) -> tuple[float, ...]:
    """The numbers that `placed` takes, or none."""
    scale, tie = page.tags.valueof(_PIXEL_SCALE), page.tags.valueof(_TIE_POINTS)
    if scale and tie:
        steps = scale[0], 0, 0, -scale[1]
        x, y = tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1]
    elif matrix := page.tags.valueof(_TRANSFORMATION):
        steps, x, y = (matrix[0], matrix[4], matrix[1], matrix[5]), matrix[3], matrix[7]
    else:
        return ()
    if (page.geotiff_tags or {}).get("GTRasterTypeGeoKey") != 2:  # of a corner, not a sample
        x, y = x + steps[0] / 2, y + steps[3] / 2
    return *steps, x, y


def _with_keys(elevation: Elevation, keys: dict[str, Any]) -> Elevation:
    crs, unit = _coordinate_system(keys)
    elevation = dataclasses.replace(
        elevation,
        unit=unit,
        height_unit=elevation.height_unit or _height_unit(keys),
        crs=crs,
        globe=_globe(keys),
        says_depth=is_depth(keys.get("VerticalCSTypeGeoKey", 0)),
    )
    # For ArcGIS the whole system is spelt out, and the keys may leave out its units.
    spelt_out = str(keys.get("PCSCitationGeoKey", "")).partition(_ESRI_WKT)[2]
    return dataclasses.replace(with_crs(elevation, spelt_out), crs=crs)


def _coordinate_system(keys: dict[str, Any]) -> tuple[str, Unit | None]:
    """Its name, and its unit if the keys give one."""
    citations = (keys.get(f"{kind}CitationGeoKey") for kind in ("PCS", "GT", "Geog"))
    citation = str(next(filter(None, citations), ""))
    is_geographic = keys.get("GTModelTypeGeoKey") == 2 or citation.startswith(f"{_ESRI_WKT}GEOGCS")
    code = keys.get("GeographicTypeGeoKey" if is_geographic else "ProjectedCSTypeGeoKey")
    crs = f"EPSG:{int(code)}" if code and code != _USER_DEFINED else citation
    if is_geographic:
        return crs, DEGREES
    if is_web_mercator(f"{crs} {citation}"):
        return crs, WEB_MERCATOR
    if size := keys.get("ProjLinearUnitSizeGeoKey"):
        return crs, length_unit(size)
    # A code too new for our list has a name such as "Long Island (ftUS) + NAVD88 height".
    named = unit_named(citation.split(" + ")[0].partition("(")[2])
    return crs, unit_of(keys.get("ProjLinearUnitsGeoKey", 0)) or foot_of(code or 0) or named


def _globe(keys: dict[str, Any]) -> Globe:
    radius = keys.get("GeogSemiMajorAxisGeoKey") or EARTH.radius
    if inverse := keys.get("GeogInvFlatteningGeoKey"):
        return globe_of(radius, 1 / inverse)
    return globe_of(radius, 1 - keys.get("GeogSemiMinorAxisGeoKey", radius) / radius)


def _height_unit(keys: dict[str, Any]) -> Unit | None:
    code = keys.get("VerticalCSTypeGeoKey", 0)
    is_system = 0 < code < _USER_DEFINED and code not in _MERE_DATUMS
    implied = foot_of(code) or (METRES if is_system else None)
    return unit_of(keys.get("VerticalUnitsGeoKey", 0)) or implied
