"""What every export is: a frozen set of options that knows how to write an object."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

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
    files: tuple[str, ...] = ()
    """Their names, if several took the place of the one that was asked for."""

    def report(self, asked_for: str | os.PathLike[str]) -> str:
        written = f"{self.files[0]} to {self.files[-1]}" if self.files else asked_for
        return f"Wrote {written}: {self.summary}"


@dataclass(frozen=True, kw_only=True)
class Exporter(Declared):
    """Like generators, subclasses `declare` their options."""

    extensions: ClassVar[tuple[str, ...]]
    needs_geometry: ClassVar[bool] = True
    """Whether it refuses an empty mesh."""
    applies_to: ClassVar[type[Declared]] = Declared
    """The generator that an object must have, if any."""

    def export(self, obj: Any, filepath: str | os.PathLike[str]) -> Exported:
        """Write the file, or raise `GridformError` and leave any old one as it was."""
        path = output_path(filepath)
        if path.suffix.lower() not in self.extensions:
            wanted = " or ".join(self.extensions)
            raise GridformError(f"The file's name must end in {wanted}, not {path.name!r}")
        subjects = self.subjects(obj)
        for each in subjects:
            bring_up_to_date(each)
        with within_memory(), replacing(path) as draft:
            exported = self.write_files(subjects, draft)
        stale = (warning for each in subjects for warning in staleness(each))
        return exported._replace(warnings=(*exported.warnings, *stale))

    def subjects(self, given: Any) -> list[Any]:
        """The objects to write. Most exports take only one."""
        return [given]

    def write_files(self, subjects: Sequence[Any], path: Path) -> Exported:
        """Files that are written beside `path` take their places with it, all or none."""
        return self.write_file(subjects[0], path)

    def write_file(self, obj: bpy.types.Object, path: Path) -> Exported:
        raise NotImplementedError


def call_writer(operator: Callable[..., object], **options: object) -> None:
    """Run one of Blender's operators from `write_file`, where an `OSError` names the file."""
    try:
        operator(**options)
    except RuntimeError as error:
        raise OSError(str(error).removeprefix("Error: ").strip()) from None
