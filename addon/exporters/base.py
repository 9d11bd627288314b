"""What every export is: a frozen set of options that knows how to write an object."""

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
from ..live import objects, sources, storage, triggers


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
    """The depsgraph does not report typing in a text block, and leaves out a disabled object."""
    is_live = isinstance(obj, bpy.types.Object) and storage.is_live(obj)
    if not is_live or bpy.context.scene not in obj.users_scene:
        return
    try:
        generator = storage.load(obj)
    except GridformError:  # the mesh of a newer Gridform is written as it is
        return
    if isinstance(sources.in_use(generator)[1], bpy.types.Text):
        triggers.follow_text(obj)
    if obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).is_evaluated:
        return
    if storage.has_animated_settings(obj):
        raise GridformError(
            f"{obj.name} is disabled in viewports or outside the view layer, "
            "so Blender does not animate its settings"
        )
    if generator.uses_time:
        objects.refresh(obj, generator)


def call_writer(operator: Callable[..., object], **options: object) -> None:
    """Run one of Blender's operators from `write_file`, where an `OSError` names the file."""
    try:
        operator(**options)
    except RuntimeError as error:
        raise OSError(str(error).removeprefix("Error: ").strip()) from None
