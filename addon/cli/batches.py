"""--each: one output for each row of a CSV file, whose columns stand for flags."""

import difflib
import os
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ..core.errors import GridformError, within_memory
from ..core.formula.dialects import SLIDER_NAMES
from ..formats.records import read_records
from ..settings.kinds import Datablock, FilePath, Flag, Number, Setting, Sliders, Text
from .file_names import FileNames, column_name

_ROW = "row"
_ALIKE = 0.85  # how like a setting's name a heading is, to be taken for a misspelling
_NUMBERING = {"frames", "bed_mm"}  # flags that turn one name into several numbered files
_WORDING = {"text", "text_block", "image", "image_path"}  # flags that say what letters show
_DECIMAL_COMMAS = re.compile(r"[-+]?\d+(,\d+)?( +[-+]?\d+(,\d+)?)*")
_ANSWERS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}

Flags = dict[str, Any]
"""As `Parser.read` gives them."""


def write_each(
    given: Flags, settings: dict[str, Setting], write: Callable[[Flags, str], None]
) -> None:
    """`write` gets each row's flags and its place. A bad row is named, and the others go on."""
    source = Path(os.path.expanduser(given["each"]))
    (header, *rows), separator = read_records(source)
    if "sliders" in settings:
        settings = dict.fromkeys(SLIDER_NAMES, settings["sliders"]) | settings
    # The sliders R and r differ.
    columns = [cell if cell in settings else column_name(cell) for cell in header.cells]
    names = FileNames(given["output"], are_numbered=bool(_NUMBERING & {*given, *columns}))
    # A class list is headed "Name", and each plate would otherwise read "Hello, World".
    writes_names = "text" in settings and "name" in columns and not _WORDING & {*given, *columns}
    _check_columns(source, columns + ["text"] * writes_names, settings, names.fields)

    failures = 0
    for number, (line, row) in enumerate(rows, 1):
        place = f"{source.name}, line {line}: "
        try:
            cells = _by_column(columns, row)
            if writes_names:
                cells["text"] = cells["name"]
            typed = _with_decimal_points(cells, settings) if separator == ";" else cells
            flags = _with_cells(given, typed, settings, source.parent)
            fields = {_ROW: str(number).zfill(len(str(len(rows))))}
            path = names.take(fields | {column_name(c): cell for c, cell in cells.items()})
            _make_folder(path.parent)
            with within_memory():
                write(flags | {"output": str(path)}, place)
        except GridformError as error:
            failures += 1
            print(f"gridform: error: {place}" + " ".join(str(error).splitlines()), file=sys.stderr)
    if failures:
        raise GridformError(f"{failures} of {len(rows)} rows failed")


def _check_columns(
    source: Path, columns: list[str], settings: Mapping[str, Setting], fields: set[str]
) -> None:
    if not fields:
        example = f"{{{columns[0] or _ROW}}}"
        raise GridformError(f'-o: with --each, put a column in the name, as in "{example}.stl"')
    named = list(filter(None, columns))
    others = [column for column in named if column not in settings and column not in fields]
    if others == named:
        raise GridformError(f"{source.name}: the first row must name settings, not {named[0]!r}")
    for column in named:
        if named.count(column) > 1:
            raise GridformError(f"{source.name}: two columns are named {column!r}")
    for column in others:
        for meant in difflib.get_close_matches(column, settings, 1, _ALIKE):
            raise GridformError(f"{source.name}: no setting is {column!r}. Did you mean {meant}?")
    for field in sorted(fields - {_ROW, *map(column_name, named)}):
        raise GridformError(f"-o: {source.name} has no column {field!r}")
    # `name` is only the object's, and easily taken for the text.
    if not settings.keys() & {*named} - {"name"}:
        _warn(f"{source.name}: no column sets the shape, so all the rows are alike")
    elif others:
        _warn(f"{source.name}: these are no settings, and are ignored: {', '.join(others)}")


def _warn(message: str) -> None:
    print("gridform: warning:", message, file=sys.stderr)


def _by_column(columns: list[str], row: list[str]) -> dict[str, str]:
    cells = dict.fromkeys(filter(None, columns), "")
    for index, cell in enumerate(row):
        if index < len(columns) and columns[index]:
            cells[columns[index]] = cell
        elif cell:
            raise GridformError(f"{cell!r} is under no heading. Quote a cell that has a comma")
    return cells


def _with_decimal_points(
    cells: Mapping[str, str], settings: Mapping[str, Setting]
) -> dict[str, str]:
    """Spreadsheets separate with semicolons where the comma is the decimal sign."""
    typed = dict(cells)
    for column, cell in cells.items():
        setting = settings.get(column)
        if isinstance(setting, Number | Sliders) and _DECIMAL_COMMAS.fullmatch(cell):
            count = setting.size if isinstance(setting, Number) else 0
            if len(cell.split()) == max(count, 1):  # or it is a list, as "70,20" is
                typed[column] = cell.replace(",", ".")
    return typed


def _with_cells(
    given: Flags, cells: Mapping[str, str], settings: Mapping[str, Setting], folder: Path
) -> Flags:
    flags = dict(given)
    for column, cell in cells.items():
        setting = settings.get(column)
        if not cell:
            if isinstance(setting, Text):  # or a missing name would come out as "Hello, World"
                flags.setdefault(column, "")
        elif isinstance(setting, Sliders):
            assignments = cell.split() if column == "sliders" else [f"{column}={cell}"]
            flags["sliders"] = [*flags.get("sliders", ()), *assignments]
        elif setting:
            flags[column] = _as_typed(setting, column, cell, folder)
    return flags


def _as_typed(setting: Setting, column: str, cell: str, folder: Path) -> Any:
    match setting:
        case Flag() if cell.lower() not in _ANSWERS:
            raise GridformError(f"{column} must be yes or no, not {cell!r}")
        case Flag():
            return _ANSWERS[cell.lower()]
        case Number(size=size) if size:
            return [cell] if "," in cell else cell.split()
        case FilePath() | Datablock():
            return str(folder / os.path.expanduser(cell))
    return cell


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise GridformError(f"Cannot make the folder {folder}: {error.strerror}") from None
