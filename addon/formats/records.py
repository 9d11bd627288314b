"""A CSV file whose first row names its columns, and whose cells are text."""

import codecs
import csv
import io
import re
from pathlib import Path
from typing import NamedTuple

from ..core.errors import GridformError
from .files import naming


class Record(NamedTuple):
    line: int
    """Of the file, from 1."""
    cells: list[str]


class Records(NamedTuple):
    records: list[Record]
    """The header, then each row that is not empty."""
    separator: str
    """The first one in the header."""


def read_records(path: Path) -> Records:
    with naming(path):
        with path.open("rb") as file:
            is_utf16 = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        try:
            text = path.read_text("utf-16" if is_utf16 else "utf-8-sig")
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:  # a guess at another encoding could misspell a name
            raise GridformError("is not UTF-8 text. Save it as CSV UTF-8")
        header = text.lstrip().partition("\n")[0]
        separator = found[0] if (found := re.search("[,;\t]", header)) else ","
        reader = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
        records, line = [], 1
        try:
            for row in reader:
                if any(cells := [cell.strip() for cell in row]):
                    records.append(Record(line, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            raise GridformError(f"line {line:,}: check its quotation marks ({error})") from None
        if len(records) < 2:
            raise GridformError("needs a row that names the columns, and at least one more")
        return Records(records, separator)
