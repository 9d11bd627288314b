"""The reason for bulk writes: the other ways to get 1024 x 1024 vertices into a mesh."""

from collections.abc import Iterator

import bmesh
import bpy
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.blender.mesh.writer import write_mesh

from .timing import Comparison, best_time


def run() -> Iterator[Comparison]:
    data = api.build(api.Grid(style="QUADS", cells=(1023, 1023)))

    def in_bulk() -> bpy.types.Mesh:
        write_mesh(mesh := bpy.data.meshes.new("Bulk"), data)
        return mesh

    def through_bmesh() -> None:
        mesh, bm = in_bulk(), bmesh.new()
        bm.from_mesh(mesh)
        bm.to_mesh(mesh)
        bm.free()

    ours = best_time(in_bulk)
    for peer, job in (
        ("The same, then a bmesh round trip", through_bmesh),
        ("The same, then `Mesh.validate`", lambda: in_bulk().validate()),
    ):
        yield Comparison("Writing a mesh, 1024²", ours, peer, best_time(job, repeats=3))
