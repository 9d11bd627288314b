"""File paths as users give them."""

import contextlib
import os
from pathlib import Path

import bpy

from ..core.errors import GridformError


def output_path(filepath: str | os.PathLike[str]) -> Path:
    """With // as the folder of the .blend, and ~ as the home folder."""
    if not isinstance(filepath, str | os.PathLike):
        raise GridformError(f"filepath must be a path, not {filepath!r}")
    return Path(os.path.expanduser(bpy.path.abspath(os.fspath(filepath))))


def blend_folder(library: bpy.types.Library | None = None) -> str:
    """Of `library`, or else of the open .blend. Empty if that is unsaved."""
    filepath = bpy.path.abspath(library.filepath) if library else bpy.data.filepath
    return filepath and os.path.dirname(os.path.abspath(filepath))


def located(filepath: str, folder: str, fallback: str = "") -> Path:
    """With // as `folder`, unless only `fallback` has the file."""
    starts = folder, fallback or folder
    paths = [Path(bpy.path.abspath(filepath, start=start)) for start in starts]
    return next(filter(os.path.exists, paths), paths[0])


def relative_path(filepath: str, folder: str) -> str:
    """From `folder`, unless that is empty, on another drive or behind a link."""
    with contextlib.suppress(ValueError):
        relative = bpy.path.relpath(filepath, start=folder)
        if folder and os.path.realpath(located(relative, folder)) == os.path.realpath(filepath):
            return relative
    return filepath
