"""Ranges of frames, and the names of their files."""

import re
from pathlib import Path

from ..core.errors import GridformError

LAST_FRAME = 1_048_574  # Blender's own limit


def parse_frames(flag: str, text: str) -> range:
    """From "7", "1-48" or, as Blender spells it, "1..48"."""
    if found := re.fullmatch(r"\s*([0-9]{1,9})(?:\s*(?:-|\.\.|:)\s*([0-9]{1,9}))?\s*", text):
        first, last = int(found[1]), int(found[2] or found[1])
        if first <= last <= LAST_FRAME:
            return range(first, last + 1)
    raise GridformError(
        f"{flag}: needs FIRST-LAST, rising and from 0 to {LAST_FRAME}, as in 1-48, not {text!r}"
    )


def numbered(path: Path, frame: int) -> Path:
    """The frame takes the place of the last run of # in the name, or else follows the name."""
    stem = path.stem if "#" in path.stem else f"{path.stem}_####"
    stem = re.sub("#+(?=[^#]*$)", lambda run: str(frame).zfill(len(run[0])), stem)
    return path.with_stem(stem)
