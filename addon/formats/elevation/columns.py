"""What the names of a table's columns say: which are x, y and z, and their units."""

import dataclasses
import re
from itertools import pairwise

from ...core.arrays import Floats
from ...core.terrain.elevation import Elevation
from ...core.terrain.units import DEGREES, Unit, unit_named

_AXES = (
    "x|lon|long|lng|longitude|east|easting",
    "y|lat|latitude|north|northing",
    "z|h|elev|elevation|height|alt|altitude|depth|dem|dtm|dsm|value",
)
_AFFIX = re.compile(
    r"^[/#]*((point|utm|centroid|pos|coord|grid)[_ ]|decimal)?|(?<=[xy])coord(inate)?s?$"
)


def named_columns(names: list[str]) -> list[list[int]]:
    """The columns that are named as x, as y and as z: "Lat.", "utm_x" or "Elevation (ft)"."""
    words = [_words(name)[0] for name in names]
    x, y, z = ([c for c, word in enumerate(words) if re.fullmatch(axis, word)] for axis in _AXES)
    is_surveyed = not (x or y or "a" in words) and {"e", "n"} <= set(words)
    return [[words.index("e")], [words.index("n")], z] if is_surveyed else [x, y, z]


def is_index(name: str) -> bool:
    return bool(re.fullmatch(r"|unnamed: 0|(.*_|f|o|object|point)?(id|index)", name.lower()))


def with_names(elevation: Elevation, y: Floats, coordinate: str, measure: str = "") -> Elevation:
    """With what the names of a coordinate and of the heights say of them."""
    is_angle = _words(coordinate)[0].startswith(("lat", "lon")) and abs(y).max() <= 90
    return dataclasses.replace(
        elevation,
        unit=DEGREES if is_angle else _unit(coordinate),
        height_unit=_unit(measure),
        says_depth=_words(measure)[0] == "depth",
    )


def _words(name: str) -> list[str]:
    name = re.sub(f"^({_AXES[2]})(ft|feet)$", r"\1_\2", name.lower().replace("m.s.l", "msl"))
    return re.split(r"[\s_.(\[\\]+", _AFFIX.sub("", name.strip(" .")))


def _unit(name: str) -> Unit | None:
    """From its last word, or one before a datum: "z (ft NAVD88)", but not "dem_30_m_v2"."""
    *words, last = _words(name)
    inner = (word for before, word in pairwise(words) if not before.isdecimal())
    return next(filter(None, map(unit_named, (last, *inner))), None)
