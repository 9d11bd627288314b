"""An STL file for a slicer."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

import bpy

from ..blender.mesh import evaluated
from ..blender.scene.units import millimetres_per_unit
from ..core import arrays
from ..core.errors import GridformError
from ..core.printing import bed, soundness
from ..formats import stl
from ..generators import Generator
from ..live import objects, storage
from ..settings.kinds import Number, declare
from .base import Exported, Exporter

_LARGE_BED_MM = 500
_TOO_LARGE = "It is too large for most printers. Give it a width"
_BASE_IS_SCALED = "It is tilted or was changed, so its base is scaled with the rest"
_FLAWS = {
    "OPEN": "{} is not a closed solid",
    "FLIPPED": "Some faces of {} point inwards",
    "TOUCHING": "{} is not manifold where its surface meets itself",
}


@dataclass(frozen=True, kw_only=True)
class PrintExport(Exporter):
    """Write the object alone as an STL file in millimetres, standing on the bed."""

    extensions = (".stl",)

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

    def width_for(self, obj: storage.LiveObject) -> float:
        """One that is scaled for display has lost the width that its settings state."""
        return self.width_mm or (stated_width(obj) if _is_scaled_for_display(obj) else 0)

    def write_file(self, obj: bpy.types.Object, path: Path) -> Exported:
        with evaluated.evaluate(obj) as shown:
            require_faces(obj, shown)
            positions, linear = shown.positions, to_millimetres(shown)
            width = self.width_for(obj)
            base, base_warnings = kept_base(obj, positions, linear) if width else (None, ())
            shown.warnings += base_warnings
            points, size = bed.place_on_bed(positions, shown.corner_verts, linear, width, base)
            shown.warnings += size_warnings(obj, size.tolist(), width)
            triangles = shown.triangle_verts[:, :: -1 if bed.is_mirroring(linear) else 1]
        points = points.astype("f4", order="C")
        volume, flaw = (
            stl.write_stl(path, points, triangles),
            soundness.find_flaw(points, triangles),
        )
        if flaw:
            shown.warnings.append(describe_flaw(flaw, obj.name))
        if volume < 0 and flaw in (
            None,
            soundness.Flaw.TOUCHING,
        ):  # too rare to be worth a pass of its own
            stl.write_stl(path, points, triangles[:, ::-1])
        return Exported(describe_size(size.tolist()), tuple(shown.warnings))


def require_faces(obj: bpy.types.Object, shown: evaluated.Evaluated) -> None:
    if not shown.has_faces:
        raise GridformError(". ".join([f"{obj.name} has no faces to print", *shown.warnings]))


def to_millimetres(shown: evaluated.Evaluated) -> arrays.Floats:
    """(3, 3) from the coordinates of its mesh."""
    return shown.matrix[:3, :3] * millimetres_per_unit(bpy.context.scene)


def kept_base(
    obj: storage.LiveObject, positions: arrays.Floats, linear: arrays.Floats
) -> tuple[bed.Base | None, tuple[str, ...]]:
    """The stated base that a width leaves at its thickness, or a warning if it cannot."""
    if not (record := storage.is_live(obj) and obj.data.gridform.base):
        return None, ()
    base = bed.Base(*json.loads(record))
    return (base, ()) if base.is_on_bed(positions, linear) else (None, (_BASE_IS_SCALED,))


def size_warnings(obj: storage.LiveObject, size: list[float], width: float) -> tuple[str, ...]:
    return (_TOO_LARGE,) if max(size) > _LARGE_BED_MM and not (width or stated_width(obj)) else ()


def stated_width(obj: storage.LiveObject) -> float:
    """In millimetres. Zero if its settings state none."""
    has_one = "print_width" in (storage.generator_type(obj) or Generator).settings()
    return storage.holder_of(obj).print_width if has_one else 0


def _is_scaled_for_display(obj: storage.LiveObject) -> bool:
    return storage.is_live(obj) and bool(objects.context_for(obj).scales)


def describe_flaw(flaw: soundness.Flaw, name: str) -> str:
    return f"{_FLAWS[flaw.name].format(name)}, so it may not print"


def describe_size(size: list[float]) -> str:
    return " x ".join(f"{round(length, 2):g}" for length in size) + " mm"
