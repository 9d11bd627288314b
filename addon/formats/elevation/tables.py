"""Tables with no grid header: a list of x, y, z points on a grid, or a matrix of heights."""

from pathlib import Path

from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation
from ..text import open_text, read_text
from .cells import BLOCK_CHARACTERS
from .delimited import SKIPPED, read_delimited
from .matrices import from_matrix, matrix_size
from .point_lists import from_points, grid_lines, holds_points, point_columns
from .request import Request
from .sidecars import with_sidecars

MAX_BYTES = 2**30
"""All of a table is in memory as text while it is read."""
_LARGE_BYTES = 16 * BLOCK_CHARACTERS
_NARROWEST_MATRIX = 50  # the start of a narrower table may not show that it holds points
_MOST_CELLS_A_POINT = 4  # a sparser grid may come of taking the wrong columns


def read_table(path: Path, request: Request) -> Elevation:
    if (size := path.stat().st_size) > MAX_BYTES:
        raise GridformError(
            f"a table with no grid header is limited to {MAX_BYTES >> 20:,} MB. "
            "Convert it to GeoTIFF"
        )
    if size > _LARGE_BYTES and (shape := _estimated_shape(path, size, request)):
        request.check_size(*shape)
    table = read_delimited(read_text(path), request)
    read = from_points if holds_points(table, path, request) else from_matrix
    return with_sidecars(read(table, request), path)


def _estimated_shape(path: Path, size: int, request: Request) -> tuple[int, int] | None:
    """(columns, rows) from a few of the lines, so that too many are refused without being read."""
    start, quiet = _lines_from(path, 0), Request(decimal_mark=request.decimal_mark)
    try:
        table = read_delimited("".join(start), quiet)
        if holds_points(table, path, request):
            # The middle has the full width of an island, and the end has the grid's last line.
            middle, end = (
                _lines_from(path, at) for at in (size // 2, size - BLOCK_CHARACTERS // 2)
            )
            excerpt = read_delimited("".join(start + middle[1:] + end[1:]), quiet)
            if excerpt.places != table.places:
                return None
            x, y, _ = excerpt.values.T[point_columns(table, request)]
            points = len(table.values) * size / sum(map(len, start))
            across, up = grid_lines(x, y, most_cells=_MOST_CELLS_A_POINT * points)
            return across.count, up.count
        if table.values.shape[1] < _NARROWEST_MATRIX:
            return None
        with open_text(path) as file:
            later = sum(n >= len(start) and not SKIPPED.match(line) for n, line in enumerate(file))
        return matrix_size(table, request, later)
    except GridformError:
        return None  # only reading all of it gives the right line number


def _lines_from(path: Path, position: int) -> list[str]:
    with open_text(path) as file:
        file.seek(position)
        return file.readlines(BLOCK_CHARACTERS)
