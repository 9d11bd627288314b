"""Exporting a surface with normals and UVs."""

import tempfile
from collections.abc import Callable, Iterator

import bpy
from bl_ext.user_default.gridform.cli.console import quiet

from .timing import Comparison, best_time, clear_scene

GLTF_EXPORTER = "Blender's glTF exporter"


def _time(export: Callable[..., object], name: str, side: int, *, smooth: bool = True) -> float:
    def add_surface() -> None:  # a new one each time, since Blender keeps normals and triangles
        clear_scene()
        bpy.ops.gridform.add_height_field(
            formula="sin(9x)*cos(7y)/9", resolution=(side, side), colormap="NONE", smooth=smooth
        )
        bpy.context.view_layer.update()

    with tempfile.TemporaryDirectory() as folder, quiet():
        return best_time(lambda: export(filepath=f"{folder}/{name}"), before=add_surface, repeats=3)


def run() -> Iterator[Comparison]:
    for side, smooth, goal in ((1024, True, 10), (300, False, 2), (64, True, 2)):
        ours, theirs = (
            _time(export, "surface.glb", side, smooth=smooth)
            for export in (bpy.ops.gridform.export_buffers, bpy.ops.export_scene.gltf)
        )
        job = f"Buffers, {side}² {'smooth' if smooth else 'flat-shaded'}"
        yield Comparison(job, ours, GLTF_EXPORTER, theirs, goal)

    ours = _time(bpy.ops.gridform.export_for_print, "surface.stl", 1024)
    theirs = _time(bpy.ops.wm.stl_export, "surface.stl", 1024)
    yield Comparison("Export for Print, 1024²", ours, "Blender's STL exporter", theirs)
