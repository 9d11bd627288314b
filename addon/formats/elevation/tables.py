"""Tables with no grid header: a list of x, y, z points on a grid, or a matrix of heights."""

from pathlib import Path

from ...core.errors import GridformError
from ...core.terrain.elevation import Elevation
from ..text import read_text
from .auxiliary import with_sidecars
from .columns import with_commented_names
from .delimited import read_delimited
from .matrices import from_matrix
from .point_lists import from_points, holds_points
from .request import Request
from .table_sizes import glanced_size
from .thousands import with_doubt

MAX_BYTES = 2**30
"""All of a table is in memory as text while it is read."""


def read_table(path: Path, request: Request) -> Elevation:
    if path.stat().st_size > MAX_BYTES:
        raise GridformError(
            f"a table with no grid header is limited to {MAX_BYTES >> 20:,} MB. "
            "Convert it to GeoTIFF"
        )
    if size := glanced_size(path, request):
        request.check_size(*size)
    table = with_commented_names(read_delimited(read_text(path), request.progress))
    elevation = (from_points if holds_points(table, path, request) else from_matrix)(table, request)
    return with_doubt(with_sidecars(elevation, path), table.doubtful)
