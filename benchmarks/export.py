"""Exporting a smooth surface with normals and UVs."""

import tempfile
from collections.abc import Iterator

import bpy

from .timing import Comparison, best_time, clear_scene


def _add_surface(side: int, *, smooth: bool = True) -> None:
    clear_scene()
    bpy.ops.gridform.add_height_field(
        formula="sin(9x)*cos(7y)/9", resolution=(side, side), colormap="NONE", smooth=smooth
    )
    bpy.context.view_layer.update()


def _compare(folder: str, side: int, *, smooth: bool, goal: float) -> Comparison:
    def before() -> None:  # a new mesh each time, since Blender keeps its normals and triangles
        _add_surface(side, smooth=smooth)

    path = f"{folder}/surface.glb"
    ours = best_time(
        lambda: bpy.ops.gridform.export_buffers(filepath=path, vertex_layout="textured"),
        before=before,
        repeats=3,
    )
    theirs = best_time(lambda: bpy.ops.export_scene.gltf(filepath=path), before=before, repeats=2)
    job = f"Buffers, {side}² {'smooth' if smooth else 'flat-shaded'}"
    return Comparison(job, ours, "Blender's glTF exporter", theirs, goal)


def run() -> Iterator[Comparison]:
    bpy.app.debug_value = 2  # the glTF exporter then logs errors alone
    with tempfile.TemporaryDirectory() as folder:
        yield _compare(folder, 1024, smooth=True, goal=10)
        yield _compare(folder, 300, smooth=False, goal=2)
        yield _compare(folder, 64, smooth=True, goal=2)

        def before() -> None:
            _add_surface(1024)

        path = f"{folder}/surface.stl"
        ours, theirs = (
            best_time(lambda export=export: export(filepath=path), before=before, repeats=3)
            for export in (bpy.ops.gridform.export_for_print, bpy.ops.wm.stl_export)
        )
        yield Comparison("Export for Print, 1024²", ours, "Blender's STL exporter", theirs)
    bpy.app.debug_value = 0
