"""Exporting a surface with normals and UVs."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import bpy
from bl_ext.user_default.gridform.cli.console import quiet

from .timing import Comparison, best_time, clear_scene

GLTF_EXPORTER = "Blender's glTF exporter"


def _time(
    export: Callable[..., object], name: str, side: int, *, smooth: bool = True, shown: bool = False
) -> float:
    """Of a new surface. Once one has been `shown` in a viewport, Blender has its normals ready."""

    def add_surface() -> None:
        path.unlink(missing_ok=True)
        clear_scene()
        bpy.ops.gridform.add_height_field(
            formula="sin(9x)*cos(7y)/9", resolution=(side, side), colormap="NONE", smooth=smooth
        )
        mesh = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        if shown:
            mesh.vertex_normals[0]

    with tempfile.TemporaryDirectory() as folder, quiet():
        path = Path(folder, name)
        return best_time(lambda: export(filepath=str(path)), before=add_surface, repeats=6)


def run() -> Iterator[Comparison]:
    jobs = (
        ("1024² smooth", 1024, {}, 10),
        ("1024² smooth, normals already worked out", 1024, {"shown": True}, 10),
        ("300² flat-shaded", 300, {"smooth": False}, 2),
        ("64² smooth", 64, {}, 2),
    )
    for job, side, options, goal in jobs:
        ours, theirs = (
            _time(export, "surface.glb", side, **options)
            for export in (bpy.ops.gridform.export_buffers, bpy.ops.export_scene.gltf)
        )
        yield Comparison(f"Buffers, {job}", ours, GLTF_EXPORTER, theirs, goal)

    ours = _time(bpy.ops.gridform.export_for_print, "surface.stl", 1024)
    theirs = _time(bpy.ops.wm.stl_export, "surface.stl", 1024)
    yield Comparison("Export for Print, 1024²", ours, "Blender's STL exporter", theirs)
