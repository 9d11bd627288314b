"""Which of the files in a download hold the ground."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...core.errors import GridformError
from ..archives import Entry, entries
from . import IMAGES, RASTERS, RAW, SRTM, USUAL_TEXT

_MAPS = *RASTERS, *SRTM, ".tif", ".tiff", ".asc", ".grd", ".xyz"
_OTHERS = *IMAGES, *RAW, *USUAL_TEXT  # beside maps, these are previews and notes
# The counts, masks and errors that come with each tile of ASTER, ALOS and Copernicus.
_QUALITY = re.compile(r"_(num|msk|stk|edm|flm|hem|wbm)\.tif$", re.IGNORECASE)


def elevation_files(files: Iterable[Path], name: str) -> list[Entry]:
    """Archives are looked into. `name` is that of the folder or archive, for a refusal."""
    found = [entry for file in files for entry in entries(file) if not _QUALITY.search(entry.name)]
    for suffixes in _MAPS, _OTHERS:
        if chosen := [entry for entry in found if entry.name.lower().endswith(suffixes)]:
            return chosen
    if len(found) != 1:
        raise GridformError(f"{name} holds no elevation file")
    return found
