"""Which columns of a list of points are x, y and z."""

import dataclasses
import re
from itertools import pairwise

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation
from ...core.terrain.units import DEGREES, Unit
from .axes import counts
from .delimited import Table
from .projections import unit_named

_X_NAMES = "x|lon|long|lng|longitude|east|easting"
_Y_NAMES = "y|lat|latitude|north|northing"
_Z_NAMES = "z|h|elev|elevation|height|alt|altitude|dem|dtm|dsm"
_IDENTIFIER = re.compile(r"(.*_|f|o|object|point)?id|(.*_)?index|unnamed: 0")
_BESIDE_COORDINATES = {"cell", "row", "col", "column", "band", "spatial_ref"}
_CELL_SIDES = {"left", "top", "right", "bottom"}
_COLORS = {"r", "g", "b", "red", "green", "blue"}
_AFFIX = re.compile(
    r"^[/#]*((point|utm|centroid|pos|coord|grid)[_ ]|decimal)?|(?<=[xy])coord(inate)?s?$"
)
_NUMBER = re.compile(r"[-+.\s]*\d[\d.,]*")
_WORD_BREAK = re.compile(r"[\s_.(\[]+")
_MOST_OF_A_NAME = 3  # x_0, x_1 and so on head the columns of a matrix


def words_of(name: str) -> list[str]:
    name = re.sub(f"^({_Z_NAMES})(ft|feet)$", r"\1_\2", name)
    return _WORD_BREAK.split(_AFFIX.sub("", name.rstrip(".")))


def unit_in(name: str) -> Unit | None:
    """From its last word, or from one before a datum as in "Elevation (ft NAVD88)"."""
    *words, last = words_of(name.replace("m.s.l", "msl"))
    # In "dem_30_m_v2" it is that of the cells.
    inner = (word for before, word in pairwise(words) if not before.isdecimal())
    return next(filter(None, map(unit_named, (last, *inner))), None)


def side_axis(corner: str) -> str:
    r"""What runs down the side of a matrix: "x", "y", or nothing if its corner does not say.

    The corner may be such as "y", "Easting (m)" or "x\y".
    """
    side, _, top = corner.partition("\\")
    first, *others = words_of(side.strip())
    if re.fullmatch(_Y_NAMES, first) or (first, top[:1]) == ("n", "e"):
        return "y"
    is_x = re.fullmatch(_X_NAMES, first) or (first, top[:1]) == ("e", "n")
    return "x" if is_x and not any(re.fullmatch(_Y_NAMES, word) for word in others) else ""


def with_names(elevation: Elevation, y: Floats, coordinate: str, measure: str) -> Elevation:
    """With what the names of a coordinate and of the heights say of them."""
    is_angle = any(word.startswith(("lat", "lon")) for word in words_of(coordinate))
    return dataclasses.replace(
        elevation,
        unit=DEGREES if is_angle and abs(y).max() <= 90 else unit_in(coordinate),
        height_unit=unit_in(measure),
        says_depth=words_of(measure)[0] == "depth",
    )


def named_columns(names: list[str]) -> list[int | None]:
    """Where x, y and z are, from names such as "Lat.", "x_m", "utm_x" or "Elevation (ft)"."""
    words = [words_of(name)[0] for name in names]
    matches = [
        [column for column, word in enumerate(words) if re.fullmatch(pattern, word)]
        for pattern in (_X_NAMES, _Y_NAMES, _Z_NAMES)
    ]
    found = [columns[0] if columns else None for columns in matches]
    is_surveyed = {"e", "n"} <= set(words) and not {"f", "g"} <= set(words)
    if None in found[:2] and found[2] is not None and is_surveyed:
        found[:2] = words.index("e"), words.index("n")
    # A title may hold one such word, and a spreadsheet's letters run on through x, y and z.
    is_matrix = "w" in names or (len(matches[0]) > _MOST_OF_A_NAME and "x" not in names)
    return [None] * 3 if None in found[:2] or is_matrix else found


def with_commented_names(table: Table) -> Table:
    """numpy writes its header as a comment. So does prose, so all three must be named."""
    words = table.comment
    if table.names or not words:
        return table
    x, _, z = named_columns(words)
    is_header = x is not None and (z is not None or "value" in words)
    return table._replace(names=words) if is_header else table


def point_columns(table: Table, chosen: tuple[int, int, int] = (0, 0, 0)) -> list[int]:
    """Where x, y and z are: as `chosen`, as named, or else the first three that are no labels.

    `chosen` counts the columns of the file from 1, and 0 makes no choice.
    """
    values, settled = table.values, _chosen_or_named(table, chosen)
    for name, cell in table.labels.items() if settled[2] is None else ():
        number = _NUMBER.match(cell)
        is_measure = number and unit_named(cell[number.end() :]) and unit_in(name)
        if number and re.fullmatch(_Z_NAMES, words_of(name)[0] if is_measure else name):
            raise GridformError(f"its {name} column holds {cell.strip()!r}, which is not a number")
    free = [
        c for c in range(values.shape[1]) if c not in settled and not np.isnan(values[:, c]).all()
    ]
    if table.names[:1] == [""] and 0 in free and settled[0] is not None:  # the index of pandas or R
        free.remove(0)
    if len(free) < settled.count(None):
        raise GridformError("a list of points needs three columns: x, y and z")
    if len(free) > settled.count(None):
        free = _without_labels(table, free, settled)
    columns = [free.pop(0) if column is None else column for column in settled]
    if table.names and not chosen[2] and not values[:, columns[2]].any():
        # QGIS gives points a Z of 0, and puts what it sampled in a later column.
        labels = _named_labels(table.names)
        later = (c for c in free if c > columns[2] and c not in labels)
        columns[2] = next((c for c in later if table.names[c] not in _COLORS), columns[2])
    return columns


def _chosen_or_named(table: Table, chosen: tuple[int, int, int]) -> list[int | None]:
    for number in chosen:
        if number and number - 1 not in table.places:
            raise GridformError(f"it has no numbers in column {number:,}")
    given = [table.places.index(number - 1) if number else None for number in chosen]
    return [
        named if column is None and named not in given else column
        for column, named in zip(given, named_columns(table.names), strict=True)
    ]


def _without_labels(table: Table, free: list[int], settled: list[int | None]) -> list[int]:
    """Narrows down `free`, but leaves enough for what is not settled."""
    labels = [c for c in free[:-1] if counts(table.values[:, c])]
    labels += _named_labels(table.names)
    labels += [0] * (0 in free and _are_identifiers(table.values[:, 0]))
    if len(others := [c for c in free if c not in labels]) >= settled.count(None):
        return others
    return free if None in settled[:2] else free[-1:]


def _named_labels(names: list[str]) -> list[int]:
    """The columns that tell which point a row is, and so hold no heights."""
    labels = _BESIDE_COORDINATES if named_columns(names)[0] is not None else set()
    labels = labels | _CELL_SIDES if _CELL_SIDES.issubset(names) else labels
    return [c for c, name in enumerate(names) if name in labels or _IDENTIFIER.fullmatch(name)]


def _are_identifiers(column: Floats) -> bool:
    """Whole and all different, which the coordinates of a grid never are."""
    return bool((column == np.rint(column)).all()) and len(np.unique(column)) == len(column)
