"""The small files beside an elevation file. GDAL, which reads them, is loaded only if there are."""

from pathlib import Path

from ...core.terrain.elevation import Elevation
from ..files import with_suffixes
from . import WORLD_FILES, headers

_SUFFIXES = ".prj", ".hdr", *WORLD_FILES


def sidecars(path: Path) -> list[Path]:
    return with_suffixes(path, (*_SUFFIXES, f"{path.suffix}.aux.xml", f"{path.suffix}.msk"))


def with_sidecars(elevation: Elevation, path: Path, *, has_no_data: bool = False) -> Elevation:
    """A text file's grid with what is said beside it. Its own no-data and place come first."""
    if not sidecars(path):
        return elevation
    return headers.beside(path).over_text(elevation, has_no_data=has_no_data)
