"""Exporting a surface with normals and UVs, and for a printer."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import bmesh
import bpy
import trimesh
from bl_ext.user_default.gridform.blender.mesh.evaluated import evaluate
from bl_ext.user_default.gridform.cli.console import quiet
from bl_ext.user_default.gridform.core import cache

from .timing import Comparison, best_time, clear_scene

GLTF_EXPORTER = "Blender's glTF exporter"
STL_EXPORTER = "Blender's STL exporter"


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
    yield Comparison("STL, an open surface, 1024²", ours, STL_EXPORTER, theirs, 1.25)
    yield from _solid_prints()


def _closed_stl(job: str) -> Comparison:
    """Of the active object. The peer checks nothing."""
    with tempfile.TemporaryDirectory() as folder, quiet():
        path = Path(folder, "solid.stl")
        ours, theirs = (
            best_time(export, before=lambda: path.unlink(missing_ok=True))
            for export in (
                lambda: bpy.ops.gridform.export_for_print(filepath=str(path), width_mm=150),
                lambda: bpy.ops.wm.stl_export(filepath=str(path), global_scale=75),
            )
        )
    return Comparison(f"STL, {job}", ours, STL_EXPORTER, theirs, 1.25)


def _solid_prints() -> Iterator[Comparison]:
    """Ours includes reading the object and checking it. trimesh is handed its arrays."""
    clear_scene()
    bpy.ops.gridform.add_height_field(
        formula="sin(9x)*cos(7y)/9", resolution=(708, 708), solid=True
    )
    yield _closed_stl("a solid of a million triangles")
    with evaluate(bpy.context.object) as shown:
        mesh = trimesh.Trimesh(shown.positions * 75, shown.triangle_verts, process=False)
    with tempfile.TemporaryDirectory() as folder, quiet():
        own, other = Path(folder, "ours.3mf"), Path(folder, "theirs.3mf")
        ours, theirs = (
            best_time(job, before=cache.clear, repeats=2)
            for job in (
                lambda: bpy.ops.gridform.export_for_print(filepath=str(own), width_mm=150),
                lambda: mesh.export(other),
            )
        )
        size, their_size = (f"{path.stat().st_size / 1e6:.1f} MB" for path in (own, other))
    yield Comparison(f"3MF, a million triangles, {size}", ours, f"trimesh, {their_size}", theirs, 3)

    # The build still vouches for its edges and shells, but no longer for the way that it faces.
    solid = bpy.context.object.data
    solid.vertices[0].co.z += 0.01
    yield _closed_stl("that solid, with a vertex moved by hand")
    # From here on everything is checked.
    edited = bmesh.new()
    edited.from_mesh(solid)
    bmesh.ops.poke(edited, faces=[next(iter(edited.faces))])
    edited.to_mesh(solid)
    edited.free()
    yield _closed_stl("that solid, with a face split by hand")
    clear_scene()
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=8)
    yield _closed_stl("Blender's ico sphere of 327,680 triangles")
