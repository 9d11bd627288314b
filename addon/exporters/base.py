"""What every export is: a frozen set of options that knows how to write an object."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, NamedTuple

import bpy

from ..blender.paths import output_path
from ..core.errors import GridformError, within_memory
from ..formats.files import replacing
from ..live.following import bring_up_to_date
from ..live.objects import staleness
from ..settings.declared import Declared


class Exported(NamedTuple):
    summary: str
    """What is in the file, as in "24 vertices, 36 indices"."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Exporter(Declared):
    """Like generators, subclasses `declare` their options."""

    extensions: ClassVar[tuple[str, ...]]
    needs_geometry: ClassVar[bool] = True
    """Whether it refuses an empty mesh."""
    applies_to: ClassVar[type[Declared]] = Declared
    """The generator that an object must have, if any."""

    def export(self, obj: bpy.types.Object, filepath: str | os.PathLike[str]) -> Exported:
        """Write the file, or raise `GridformError` and leave any old one as it was."""
        path = output_path(filepath)
        if path.suffix.lower() not in self.extensions:
            wanted = " or ".join(self.extensions)
            raise GridformError(f"The file's name must end in {wanted}, not {path.name!r}")
        bring_up_to_date(obj)
        with within_memory(), replacing(path) as draft:
            summary, warnings = self.write_file(obj, draft)
        return Exported(summary, (*warnings, *staleness(obj)))

    def write_file(self, obj: bpy.types.Object, path: Path) -> Exported:
        raise NotImplementedError


def call_writer(operator: Callable[..., object], **options: object) -> None:
    """Run one of Blender's operators from `write_file`, where an `OSError` names the file."""
    try:
        operator(**options)
    except RuntimeError as error:
        raise OSError(str(error).removeprefix("Error: ").strip()) from None
