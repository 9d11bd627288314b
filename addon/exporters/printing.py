"""An STL file for a slicer."""

from dataclasses import dataclass
from pathlib import Path

import bpy

from ..blender.units import millimetres_per_unit
from ..core.errors import GridformError
from ..generators.settings import Number, declare
from .base import Exported, Exporter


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

    def write_file(self, obj: bpy.types.Object, path: Path) -> Exported:
        import numpy as np

        from ..blender.evaluated import evaluate
        from ..core.printing import place_on_bed
        from ..formats.stl import write_stl

        with evaluate(obj) as shown:
            if not shown.mesh.polygons:
                raise GridformError(
                    ". ".join([f"{obj.name} has no faces to print", *shown.warnings])
                )
            linear = shown.matrix[:3, :3] * millimetres_per_unit(bpy.context.scene)
            points, size = place_on_bed(shown.positions, shown.corner_verts, linear, self.width_mm)
            triangles = shown.triangles[:, :: -1 if np.linalg.det(linear) < 0 else 1]
            volume = write_stl(path, points, shown.corner_verts, triangles)
            if np.bitwise_or.reduce(shown.faces_at_edges) % 2:
                shown.warnings.append(f"{obj.name} is not a closed solid, so it may not print")
            elif volume < 0:  # inside out, which is too rare to be worth a pass of its own
                write_stl(path, points, shown.corner_verts, triangles[:, ::-1])
        return Exported(describe_size(size.tolist()), tuple(shown.warnings))


def describe_size(size: list[float]) -> str:
    return " x ".join(f"{round(length, 2):g}" for length in size) + " mm"
