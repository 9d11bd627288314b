"""The x and y that a table gives: the names that mark them, and the grid that they lie on."""

import re
from itertools import pairwise

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation, as_heights
from ...core.terrain.units import DEGREES, Unit, unit_named
from .request import Request

_AXES = (
    "x|lon|long|lng|longitude|east|easting",
    "y|lat|latitude|north|northing",
    "z|h|elev|elevation|height|alt|altitude|depth|dem|dtm|dsm|value",
)
_AFFIX = re.compile(
    r"^[/#]*((point|utm|centroid|pos|coord|grid)[_ ]|decimal)?|(?<=[xy])coord(inate)?s?$"
)
_MANY_LINES = 16


def named_columns(names: list[str]) -> list[list[int]]:
    """The columns that are named as x, as y and as z: "Lat.", "utm_x" or "Elevation (ft)"."""
    words = [_words(name)[0] for name in names]
    x, y, z = ([c for c, word in enumerate(words) if re.fullmatch(axis, word)] for axis in _AXES)
    is_surveyed = not (x or y or "a" in words) and {"e", "n"} <= set(words)
    return [[words.index("e")], [words.index("n")], z] if is_surveyed else [x, y, z]


def is_index(name: str) -> bool:
    return bool(re.fullmatch(r"|unnamed: 0|(.*_|f|o|object|point)?(id|index)", name.lower()))


def counts(line: Floats) -> bool:
    """Whether it runs 0, 1, 2... or 1, 2, 3..."""
    return line[0] in (0, 1) and bool((line == line[0] + np.arange(len(line))).all())


def gridded(
    points: Floats, y_name: str, z_name: str, cells_a_point: float, request: Request
) -> Elevation | None:
    """From (3, n) x, y and z. None unless they lie on a grid of no more than so many cells."""
    x, y, z = unwrapped(points[0], points[1]), points[1], as_heights(points[2])
    if (columns := _indices(x)) is None or (rows := _indices(-y)) is None:
        return None
    width, height = int(columns.max()) + 1, int(rows.max()) + 1
    if width * height > cells_a_point * len(z):
        return None
    request.check_size(width, height)
    heights = np.full((height, width), np.nan, np.float32)
    heights.put(places := rows * width + columns, z)
    if (clashes := abs(heights.take(places) - z) > 0).any():
        point = clashes.argmax()
        raise GridformError(f"there are two heights at ({x[point]:.10g}, {y[point]:.10g})")
    is_angle = _words(y_name)[0].startswith(("lat", "lon")) and abs(y).max() <= 90
    return Elevation(
        heights,
        "XYZ points",
        (float(np.ptp(x)) / (width - 1), float(np.ptp(y)) / (height - 1)),
        (float(x.min()), float(y.max())),
        DEGREES if is_angle else _unit(y_name),
        _unit(z_name),
        says_depth=_words(z_name)[0] == "depth",
    )


def unwrapped(x: Floats, y: Floats | float = 0) -> Floats:
    """With longitudes that jump from 180 to -180, or from 360 to 0, running on instead."""
    west, east = float(x.min()), float(x.max())
    if not (340 < east - west <= 360 and max(-west, east) <= 360 and np.abs(y).max() <= 90):
        return x
    joined = x % 360 if west < 0 else np.where(x >= 180, x - 360, x)
    return joined if np.ptp(joined) < 180 or is_ordered(joined) else x


def is_ordered(line: Floats) -> bool:
    return bool((line[1:] > line[:-1]).all() or (line[1:] < line[:-1]).all())


def _indices(coordinates: Floats) -> Ints | None:
    """Of the evenly spaced lines that these lie on, allowing for rounding and for missing lines."""
    lines = np.unique(coordinates)
    if len(lines) < 2 or not (abs(lines) < 1e15).all():
        return None
    gaps, span = np.diff(lines), lines[-1] - lines[0]
    real_gaps = gaps[gaps > min(span * 1e-6, gaps.max() / 2)]
    steps = np.rint(gaps / np.mean(real_gaps[real_gaps < 1.6 * real_gaps.min()])).sum()
    indices = np.rint(places := (coordinates - lines[0]) * (steps / span))
    # The ends are rounded too, which adds to the error. A few lines could fit that by chance.
    is_even = abs(places - indices).max() <= (0.4 if len(lines) >= _MANY_LINES else 0.25)
    return indices.astype(np.intp) if is_even else None


def _words(name: str) -> list[str]:
    name = re.sub(f"^({_AXES[2]})(ft|feet)$", r"\1_\2", name.lower().replace("m.s.l", "msl"))
    return re.split(r"[\s_.(\[\\]+", _AFFIX.sub("", name.strip(" .")))


def _unit(name: str) -> Unit | None:
    """From its last word, or one before a datum: "z (ft NAVD88)", but not "dem_30_m_v2"."""
    *words, last = _words(name)
    inner = (word for before, word in pairwise(words) if not before.isdecimal())
    return next(filter(None, map(unit_named, (last, *inner))), None)
