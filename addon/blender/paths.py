"""File paths as users give them."""

import contextlib
import os
from pathlib import Path

import bpy


def output_path(filepath: str | os.PathLike[str]) -> Path:
    """With // as the folder of the .blend, and ~ as the home folder."""
    return Path(os.path.expanduser(bpy.path.abspath(os.fspath(filepath))))


def relative_path(filepath: str) -> str:
    """From the folder of the .blend, unless that is unsaved, on another drive or behind a link."""
    with contextlib.suppress(OSError, ValueError):
        relative = bpy.path.relpath(filepath)
        if bpy.data.filepath and os.path.samefile(bpy.path.abspath(relative), filepath):
            return relative
    return filepath
