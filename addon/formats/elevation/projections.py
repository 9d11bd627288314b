"""Units from the names that files give them, and from the .prj file beside a text grid."""

import dataclasses
import re
from pathlib import Path

from ...core.elevation import Elevation
from ...core.units import DEGREES, FEET, METRES, US_FEET, WEB_MERCATOR, Unit, length_unit
from ..text import read_text

_WEB_MERCATOR = re.compile(
    r"(pseudo|web).mercator|mercator.auxiliary.sphere|EPSG:(3857|3785|900913)\b", re.IGNORECASE
)
_WKT_UNIT = re.compile(r'UNIT\s*\[\s*"[^"]*"\s*,\s*(\d+\.?\d*)')


def is_web_mercator(description: str) -> bool:
    return bool(_WEB_MERCATOR.search(description))


def unit_named(name: str) -> Unit | None:
    name = name.strip().lower()
    if re.search("foot|feet|ft", name):
        return US_FEET if "us" in name else FEET
    return METRES if re.fullmatch("m|met(er|re)s?", name) else None


def with_projection(elevation: Elevation, path: Path) -> Elevation:
    """With the coordinate system of the .prj file that goes with `path`, if there is one."""
    if not (prj := path.with_suffix(".prj")).is_file():
        return elevation
    text = " ".join(read_text(prj).split())
    horizontal, *vertical = re.split("VERT_?CR?S|(?i:zunits)", text, maxsplit=1)
    if is_web_mercator(horizontal):
        unit: Unit | None = WEB_MERCATOR
    elif re.search("GEOGCR?S|GEOGRAPHIC", horizontal) and not re.search("PROJCR?S", horizontal):
        unit = DEGREES
    else:
        unit = _last_unit(horizontal)
    height_unit = _last_unit(f"Units {vertical[0]}") if vertical else None
    return dataclasses.replace(elevation, unit=unit, height_unit=height_unit, crs=text)


def _last_unit(text: str) -> Unit | None:
    """From well-known text, or from the "Units FEET" of ArcInfo's older format."""
    if sizes := _WKT_UNIT.findall(text):
        return length_unit(float(sizes[-1])) if float(sizes[-1]) else None
    named = re.search(r"Units\s+(\w+)", text)
    return unit_named(named[1]) if named else None
