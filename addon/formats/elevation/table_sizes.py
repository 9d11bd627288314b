"""The size of a large table from a glance at it, so that it can be refused without being read."""

from pathlib import Path

from ...core.errors import GridformError
from ..text import open_text
from .cells import BLOCK_CHARACTERS
from .columns import point_columns, with_commented_names
from .delimited import Table, count_rows, read_delimited
from .matrices import matrix_size
from .point_lists import grid_lines, holds_points
from .request import Request

_WORTH_A_GLANCE = 16 * BLOCK_CHARACTERS
_NARROWEST_MATRIX = 50  # a narrower table may yet turn out to hold points
_MOST_CELLS_A_POINT = 4  # a sparser grid may come of taking the wrong columns


def glanced_size(path: Path, request: Request) -> tuple[int, int] | None:
    """(columns, rows), exact for a plain table and close for others. None if small or odd."""
    if (size := path.stat().st_size) < _WORTH_A_GLANCE:
        return None
    start = _lines_from(path, 0)
    try:
        table = with_commented_names(read_delimited("".join(start)))
        if not holds_points(table, path, request):
            is_wide = table.values.shape[1] >= _NARROWEST_MATRIX
            return _matrix_size(table, start, path, request) if is_wide else None
        points = len(table.values) * size / sum(map(len, start))
        # The middle has the full width of an island, and the end has the last line of the grid.
        others = (_lines_from(path, at)[1:] for at in (size // 2, size - BLOCK_CHARACTERS // 2))
        excerpt = read_delimited("".join(line for lines in (start, *others) for line in lines))
        if excerpt.places != table.places:
            return None
        x, y, _ = excerpt.values.T[point_columns(table, request.point_columns)]
        across, up = grid_lines(x, y, most_cells=_MOST_CELLS_A_POINT * points)
    except GridformError:
        return None  # only reading all of it gives the right line number
    return across.count, up.count


def _lines_from(path: Path, position: int) -> list[str]:
    with open_text(path) as file:
        file.seek(position)
        return file.readlines(BLOCK_CHARACTERS)


def _matrix_size(table: Table, start: list[str], path: Path, request: Request) -> tuple[int, int]:
    with open_text(path) as file:
        later_rows = count_rows(file) - count_rows(start)
    return matrix_size(table, request, later_rows)
