"""The small files beside an elevation file. GDAL, which reads them, is loaded only if there are."""

from pathlib import Path

from ..files import with_suffixes
from . import WORLD_FILES

_SUFFIXES = ".prj", ".hdr", *WORLD_FILES


def sidecars(path: Path) -> list[Path]:
    return with_suffixes(path, (*_SUFFIXES, f"{path.suffix}.aux.xml", f"{path.suffix}.msk"))
