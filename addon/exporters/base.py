"""What every export is: a frozen set of options that knows how to write an object."""

import contextlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

import bpy

from ..blender.paths import output_path
from ..core.errors import GridformError
from ..formats.files import replacing
from ..generators.declared import Declared
from ..live import objects, storage


class Exported(NamedTuple):
    summary: str
    """What is in the file, as in "24 vertices, 36 indices"."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Exporter(Declared):
    """Like generators, subclasses `declare` their options and import numpy only in methods."""

    extensions: ClassVar[tuple[str, ...]]

    def export(self, obj: bpy.types.Object, filepath: str | os.PathLike[str]) -> Exported:
        """Write the file, or raise `GridformError` and leave any old one as it was."""
        path = output_path(filepath)
        if path.suffix.lower() not in self.extensions:
            wanted = " or ".join(self.extensions)
            raise GridformError(f"The file's name must end in {wanted}, not {path.name!r}")
        _catch_up(obj)
        with replacing(path) as draft:
            return self.write_file(obj, draft)

    def write_file(self, obj: bpy.types.Object, path: Path) -> Exported:
        raise NotImplementedError


def _catch_up(obj: bpy.types.Object) -> None:
    """The depsgraph leaves out a disabled object, and does not report typing in a text block."""
    if not (isinstance(obj, bpy.types.Object) and storage.is_live(obj)):
        return
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if not shown.is_evaluated and storage.has_animated_settings(obj):
        raise GridformError(
            f"{obj.name} is disabled in viewports or outside the view layer, "
            "so Blender does not animate its settings"
        )
    with contextlib.suppress(GridformError):  # the mesh of a newer Gridform is written as it is
        generator = storage.load(shown)
        if generator.uses_time or generator.datablocks():
            objects.refresh(obj, generator)


def call_writer(operator: Callable[..., object], **options: object) -> None:
    """Run one of Blender's operators from `write_file`, where an `OSError` names the file."""
    try:
        operator(**options)
    except RuntimeError as error:
        raise OSError(str(error).removeprefix("Error: ").strip()) from None
