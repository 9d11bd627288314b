"""The fonts that Blender ships, and where unpacked fonts are kept."""

import functools
from pathlib import Path

import bpy

from ..core.errors import GridformError
from ..core.text.font_stack import REGULAR, FontStack
from ..formats.font_files import FontFile
from .preferences import user_folder

_DEFAULT = "Inter.woff2"
_PLACEHOLDERS = "lastresort"  # a box for every character
# These overlap the fonts that are made for one script, and each other, so they come last.
_GENERAL = "NotoEmoji", "Noto Sans CJK", "NotoSansSymbols", "NotoSansMath", "DejaVu"


def font_stack(path: Path | None = None, weight: int = REGULAR) -> FontStack:
    """The font at `path`, or else Inter, with Blender's own fonts for the characters it lacks."""
    if not (path or _shipped()):
        raise GridformError("This Blender has no fonts of its own: choose a font file")
    return FontStack(_font_file(path) if path else _shipped()[0], _shipped, weight)


def _font_file(path: Path) -> FontFile:
    return FontFile(path, user_folder() / "fonts")


@functools.cache
def _shipped() -> list[FontFile]:
    def rank(path: Path) -> tuple[bool, list[bool], str]:
        return path.name != _DEFAULT, [*map(path.name.startswith, _GENERAL[::-1])], path.name

    folder = bpy.utils.system_resource("DATAFILES", path="fonts")  # type: ignore[attr-defined]
    paths = Path(folder).glob("*.woff2") if folder else ()
    return [_font_file(path) for path in sorted(paths, key=rank) if path.stem != _PLACEHOLDERS]
