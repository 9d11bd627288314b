"""Units from the names that files give them, and from the .prj file beside a grid."""

import dataclasses
import re
from pathlib import Path

from ...core.terrain.elevation import Elevation
from ...core.terrain.units import (
    DEGREES,
    EARTH,
    FEET,
    LENGTHS,
    METRES,
    US_FEET,
    WEB_MERCATOR,
    Globe,
    Unit,
    globe_of,
    length_unit,
)
from ..text import read_text
from .sidecars import projection_file

_WEB_MERCATOR = re.compile(
    r"(pseudo|web).mercator|mercator.auxiliary.sphere|EPSG:(3857|3785|900913)\b", re.IGNORECASE
)
_WKT_VERTICAL = re.compile(r'VERT_?CR?S|AXIS\s*\[\s*"[^"]*"\s*,\s*(?:up|down)')
_WKT_UNIT = re.compile(r'UNIT\s*\[\s*"[^"]*"\s*,\s*(\d+\.?\d*)')
_WKT_GLOBE = re.compile(
    r'(?:SPHEROID|ELLIPSOID)\s*\[\s*"[^"]*"\s*,\s*(\d+\.?\d*)\s*,\s*(\d+\.?\d*)'
)
_WKT_DOWN = re.compile(r'"Direction"\s*,\s*-1|AXIS\s*\[\s*"[^"]*"\s*,\s*down', re.IGNORECASE)


def is_web_mercator(description: str) -> bool:
    return bool(_WEB_MERCATOR.search(description))


def unit_named(name: str) -> Unit | None:
    """From a spelling such as "metre", "ftUS" or "US survey foot"."""
    words = " ".join(re.findall("[a-z]+", name.lower()))
    if re.search(r"\b(us)?(foot|feet|ft)(us)?\b", words):
        return US_FEET if "us" in words else FEET
    words = re.sub("met(er|re)s?$", "metres", words)
    known = (METRES,) if re.search(r"\d", name) else LENGTHS  # "1km" is a resolution
    return next((unit for unit in known if words in (unit.symbol, unit.name)), None)


def with_projection(elevation: Elevation, path: Path) -> Elevation:
    """With the coordinate system of the .prj file that goes with `path`, if there is one."""
    prj = projection_file(path)
    return with_crs(elevation, read_text(prj)) if prj else elevation


def with_crs(elevation: Elevation, description: str) -> Elevation:
    """From WKT, or from ArcInfo's older form."""
    if (text := " ".join(description.split())) in ("", elevation.crs):
        return elevation
    # What follows TARGETCRS only tells how to reach another system.
    horizontal, *vertical = (part.split("TARGETCRS")[0] for part in _WKT_VERTICAL.split(text, 1))
    if is_web_mercator(horizontal):
        unit: Unit | None = WEB_MERCATOR
    elif re.search("GEOGCR?S|GEOGRAPHIC", horizontal) and not re.search("PROJCR?S", horizontal):
        unit = DEGREES
    else:
        unit = _wkt_unit(horizontal) or _arcinfo_unit(text, "Units")
    height_unit = _wkt_unit("".join(vertical)) or _arcinfo_unit(text, "Zunits")
    return dataclasses.replace(
        elevation,
        unit=unit or (None if elevation.crs else elevation.unit),  # not that of a replaced system
        height_unit=elevation.height_unit or height_unit,
        crs=text,
        globe=_wkt_globe(horizontal),
        says_depth=elevation.says_depth or bool(_WKT_DOWN.search(text)),
    )


def _wkt_globe(text: str) -> Globe:
    if not (found := _WKT_GLOBE.search(text)):
        return EARTH
    radius, inverse_flattening = map(float, found.groups())
    return globe_of(radius, inverse_flattening and 1 / inverse_flattening)  # 0 is a sphere


def _wkt_unit(text: str) -> Unit | None:
    """The last one, since a projected system first names the degrees that it is based on."""
    metres = float(("0", *_WKT_UNIT.findall(text))[-1])
    return length_unit(metres) if 0 < metres < 1e6 else None


def _arcinfo_unit(text: str, key: str) -> Unit | None:
    named = re.search(rf"\b{key} (\w+)", text)
    return unit_named(named[1]) if named else None
