"""An STL or 3MF file for a slicer."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...blender.paths import output_path
from ...blender.progress import progress
from ...core.errors import GridformError
from ...core.printing import colors as palettes
from ...core.printing import model as models
from ...formats import stl, three_mf
from ...generators import Generator
from ...live import objects, storage
from ...settings.kinds import Flag, Holder, Number, declare
from ..base import Exported, Exporter
from . import print_objects

_LARGE_BED_MM = 500
_TOO_LARGE = "It is too large for most printers. Give it a width"


def _has_bed(holder: Holder) -> bool:
    return any(holder.bed_mm)


@dataclass(frozen=True, kw_only=True)
class PrintExport(Exporter):
    """Write objects as one print in millimetres: an STL file, or a 3MF with a part a color."""

    extensions = (".stl", ".3mf")

    width_mm: float = declare(
        Number(
            "Width (mm)",
            "Printed size along X, in millimetres. Zero keeps the object's own size",
            0.0,
            min=0,
            soft_max=300,
            precision=1,
        )
    )
    wall_mm: float = declare(
        Number(
            "Wall (mm)",
            "Thickness that makes a closed shell of an open surface. Zero leaves it open",
            0.0,
            min=0,
            soft_max=5,
            precision=2,
        )
    )
    max_colors: int = declare(
        Number("Colors", "Most colors of a picture and its plate, in a 3MF", 4, min=1, max=64)
    )
    bands: int = declare(
        Number("Bands", "Number of bands of height, each a color of a 3MF", 1, min=1, max=64)
    )
    bed_mm: tuple[float, float] = declare(
        Number(
            "Bed (mm)",
            "Size of the printer's bed. A larger print is cut into numbered files. Zero cuts none",
            (0.0, 0.0),
            min=0,
            soft_max=500,
            parts=("Width", "Depth"),
            precision=0,
        )
    )
    keys: bool = declare(
        Flag("Keys", "Align the pieces with dovetails in their undersides", True, when=_has_bed)
    )
    clearance_mm: float = declare(
        Number(
            "Clearance (mm)",
            "Gap on each side of a key, and above it",
            0.2,
            min=0,
            max=2,
            precision=2,
            when=lambda holder: _has_bed(holder) and holder.keys,
        )
    )

    @property
    def key_clearance(self) -> float | None:
        return self.clearance_mm if self.keys else None

    def export(self, obj: Any, filepath: str | os.PathLike[str]) -> Exported:
        """Says what became of earlier pieces, which Blender's file browser knows nothing of."""
        earlier = _pieces_beside(output_path(filepath))
        exported = super().export(obj, filepath)
        if not exported.files:
            return exported
        summary, warnings = exported.summary, exported.warnings
        if replaced := earlier.intersection(exported.files):
            summary += f", replacing {len(replaced)} of the same name"
        if left := sorted(earlier.difference(exported.files)):
            warnings += (f"Left from before, and no part of this print: {', '.join(left)}",)
        return exported._replace(summary=summary, warnings=warnings)

    def subjects(self, given: Any) -> list[Any]:
        """One object, or several that print together in their places."""
        is_several = isinstance(given, Iterable) and not isinstance(given, str)
        if not (every := list(dict.fromkeys(given)) if is_several else [given]):
            raise GridformError("There are no objects to print")
        return every

    def write_files(self, subjects: Sequence[Any], path: Path) -> Exported:
        is_colored = path.suffix.lower() == ".3mf"
        if self.bands > 1 and not is_colored:
            raise GridformError("An STL file has no colors. For bands, end its name in .3mf")
        with progress() as report:
            read = read_objects(subjects)
            report(0.1)
            model, warnings = self.model(read, is_colored=is_colored)
            report(0.4)
            pieces, doubts = model.pieces(self.bed_mm, self.key_clearance, as_one=not is_colored)
            codes = {part.name: palettes.hex_code(part.color) for piece in pieces for part in piece}
            filaments = list(dict.fromkeys(codes[n] for n in model.part_names if n in codes))
            paths = piece_paths(path, len(pieces))
            for done, (target, parts) in enumerate(zip(paths, pieces, strict=True)):
                report(0.7 + 0.3 * done / len(paths))
                if is_colored:
                    three_mf.write_3mf(target, target.stem, parts, filaments, model.decimals)
                else:
                    stl.write_stl(target, parts[0])
            warnings += model.warnings  # last, since writing has measured the triangles
        summary = models.describe_size(model.size)
        summary += f", in {len(filaments)} colors" if len(filaments) > 1 else ""
        names = tuple(each.name for each in paths) if len(paths) > 1 else ()
        return Exported(summary, (*warnings, *doubts), names)

    def model(
        self, read: Sequence[print_objects.PrintObject], *, is_colored: bool
    ) -> tuple[models.PrintModel, list[str]]:
        """The print, and what is doubtful besides its own `warnings`."""
        warnings = [warning for each in read for warning in each.warnings]
        warnings += [f"{e.name} has no faces, and is left out" for e in read if not e.has_faces]
        main, *others = (each for each in read if each.has_faces)
        # One that is scaled for display has lost the width that its settings state.
        is_displayed = storage.is_live(main.obj) and objects.context_for(main.obj).scales
        stated = stated_width(main.obj)
        width = self.width_mm or (stated if is_displayed and not others else 0)
        colors, subjects = self.max_colors * is_colored, []
        for each in main, *others:
            subject, doubts = each.subject(
                0 if others else width, colors, self.bands if each is main else 1
            )
            subjects.append(_named(subject) if others else subject)
            warnings += doubts
        model = models.PrintModel.of(subjects, width, self.wall_mm)
        if model.size.max() > _LARGE_BED_MM and not (width or stated or _has_bed(self)):
            warnings.append(_TOO_LARGE)
        return model, warnings


def read_objects(subjects: Sequence[Any]) -> list[print_objects.PrintObject]:
    read = [print_objects.PrintObject(obj) for obj in subjects]
    if not any(each.has_faces for each in read):
        raise GridformError(". ".join([f"{read[0].name} has no faces to print", *read[0].warnings]))
    return read


def piece_paths(path: Path, count: int) -> list[Path]:
    if count == 1:
        return [path]
    return [path.with_stem(f"{path.stem}_{n:0{len(str(count))}}") for n in range(1, count + 1)]


def pieces_at_risk(path: Path, most: int) -> list[str]:
    """The names of the files that a cut into at `most` so many pieces could replace."""
    counts = {min(most, 10**digits - 1) for digits in (1, 2, 3)} - {1}  # empty pieces are left out
    return sorted(
        each.name for n in counts for each in piece_paths(path, n) if os.path.exists(each)
    )


def _pieces_beside(path: Path) -> set[str]:
    """The names of the files that `piece_paths` could have given."""
    numbered = re.compile(rf"{re.escape(path.stem)}_\d{{1,3}}{re.escape(path.suffix)}")
    return {each.name for each in path.parent.glob("*_*") if numbered.fullmatch(each.name)}


def stated_width(obj: storage.LiveObject) -> float:
    """In millimetres. Zero if its settings state none."""
    has_one = "print_width" in (storage.generator_type(obj) or Generator).settings()
    return storage.holder_of(obj).print_width if has_one else 0


def _named(subject: models.Subject) -> models.Subject:
    """So that its parts can be told from those of other objects."""
    name, shapes, known = subject
    named = [replace(s, name=f"{name} {s.name}" if len(shapes) > 1 else name) for s in shapes]
    return models.Subject(name, named, known)
