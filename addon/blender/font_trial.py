"""Trying a font in a second Blender, where a crash loses nothing."""

import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Hashable
from pathlib import Path

import bpy

from ..core.errors import GridformError
from ..formats.files import naming, stamp

_VARIABLE, _STARTED, _SURVIVED = "GRIDFORM_FONT", b"opening the font", b"opened the font"
_TRIAL = f"""
import bpy, os
os.write(1, {_STARTED!r})
try:
    bpy.data.fonts.load(os.environ[{_VARIABLE!r}])
finally:
    os.write(1, {_SURVIVED!r})
    os._exit(0)
"""


def try_font(path: Path) -> None:
    """Raises `GridformError` if opening it would crash Blender. A file is tried once."""
    if _crashes(path, stamp(path)):
        raise GridformError(
            f"The font {path.name} would crash Blender: it is damaged, or has no family name"
        )


@functools.lru_cache
def _crashes(path: Path, _version: Hashable) -> bool:
    flags = "--background", "--factory-startup", "--disable-crash-handler", "--python-expr"
    blender = bpy.app.binary_path
    command = [blender, *flags] if blender else [sys.executable, "-c"]  # bpy as a module has none
    # It ends without tidying up, so it gets a folder of its own.
    with tempfile.TemporaryDirectory() as folder, naming(path):
        environment = {**os.environ, "TMPDIR": folder, "TEMP": folder}
        environment[_VARIABLE] = str(path.absolute())
        trial = subprocess.run(
            [*command, _TRIAL], cwd=folder, env=environment, input=b"", capture_output=True
        )
    return _STARTED in trial.stdout and _SURVIVED not in trial.stdout
