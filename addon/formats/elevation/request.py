"""What a reader is told besides the file: choices that override its guesses, and callbacks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ...core.arrays import Floats
from ...core.errors import GridformError

MAX_SAMPLES = 300_000_000
"""Without a center, a file is read whole, whatever the crop and step."""


def _no_decoder(path: Path) -> Floats:
    raise GridformError("only Blender can decode its pixels")


def _ignore(*_: float) -> None:
    pass


@dataclass(frozen=True)
class Request:
    """Equal requests give equal grids: the callbacks are not compared."""

    encoding: str = "AUTO"
    """Of an image: AUTO, GRAY, TERRAIN_RGB or TERRARIUM."""
    table: str = "AUTO"
    """Of a text file with no grid header: AUTO, POINTS or MATRIX."""
    raw_width: int = 0
    """Samples in a row of a RAW file. 0 for a square."""
    byte_order: str = "AUTO"
    """Of a RAW file: AUTO, LITTLE or BIG."""
    point_columns: tuple[int, int, int] = (0, 0, 0)
    """Of x, y and z in a list of points, counted from 1. 0 leaves one to be found."""
    header_row: str = "AUTO"
    """The first row of numbers in a matrix: AUTO, HEIGHTS, LABELS or COORDINATES."""
    label_column: str = "AUTO"
    """Its first column, likewise."""
    decimal_mark: str = "AUTO"
    """Of text: AUTO, POINT or COMMA."""
    sample_type: str = "AUTO"
    """Of a RAW file: AUTO, UINT16, INT16, UINT8 or FLOAT32."""
    decode: Callable[[Path], Floats] = field(default=_no_decoder, compare=False)
    """Gives the (rows, columns, 4 or 1) samples of an image, bottom row first, as Blender does."""
    on_size: Callable[[int, int], object] = field(default=_ignore, compare=False)
    """Called as soon as the size is known, so that it can refuse the file before it is read."""
    progress: Callable[[float], object] = field(default=_ignore, compare=False)

    def check_size(self, columns: int, rows: int) -> None:
        if min(columns, rows) < 1:
            raise GridformError(f"its size is {columns:,} × {rows:,}")
        if columns * rows > MAX_SAMPLES:
            raise GridformError(
                f"{columns:,} × {rows:,} samples is over the limit of {MAX_SAMPLES:,} in one file. "
                "Choose an area of it with Center"
            )
        self.on_size(columns, rows)
