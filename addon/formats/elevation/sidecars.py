"""The small files beside an elevation file that say where it is."""

from pathlib import Path

from ...core.errors import GridformError
from ..files import stamp
from ..text import as_number, read_text

PROJECTION, WORLD_FILE = (".prj",), (".tfw", ".tifw", ".wld")


def find_sidecar(path: Path, suffixes: tuple[str, ...]) -> Path | None:
    names = (path.with_suffix(spelt) for suffix in suffixes for spelt in (suffix, suffix.upper()))
    return next(filter(Path.is_file, names), None)


def sidecar_stamps(path: Path) -> tuple[object, ...]:
    """Changes when any of them does."""
    found = (find_sidecar(path, suffixes) for suffixes in (PROJECTION, WORLD_FILE))
    return tuple(sidecar and stamp(sidecar) for sidecar in found)


def read_world_file(path: Path) -> list[float]:
    """The steps in x and y along a row, the same down a column, and the first sample's x and y."""
    numbers = [n for n in map(as_number, read_text(path).split()) if n is not None]
    if len(numbers) != 6:
        raise GridformError(f"expected 6 numbers in {path.name}, found {len(numbers)}")
    return numbers
