"""Text files, and the numbers in them."""

from pathlib import Path
from typing import TextIO

from ..core.errors import GridformError


def open_text(path: Path) -> TextIO:
    """Drops a BOM and gives every line ending as "\\n". Stray bytes matter only in a number."""
    return path.open(encoding="utf-8-sig", errors="replace")


def read_text(path: Path) -> str:
    with open_text(path) as file:
        return file.read()


def as_number(word: str) -> float | None:
    """With a decimal point or comma. None if it is no number."""
    try:
        return float(word.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def not_a_number(word: str, line_number: int) -> GridformError:
    return GridformError(f"line {line_number:,}: {word.strip()[:30]!r} is not a number")
