"""The topology work that bmesh does: finishing a mesh, and adding one to a mesh being edited."""

import contextlib
import math
from collections.abc import Iterator
from typing import cast

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from .layers import set_layer

_FLAT_ANGLE = math.radians(0.05)
_FEW_EDGES = 500


@contextlib.contextmanager
def scratch_mesh() -> Iterator[bpy.types.Mesh]:
    mesh = bpy.data.meshes.new("Gridform scratch")
    try:
        yield mesh
    finally:
        bpy.data.meshes.remove(mesh)


def finish(
    mesh: bpy.types.Mesh, *, merge_distance: float, dissolve_flat: bool, triangulate: bool
) -> None:
    bm = bmesh.new()
    bm.from_mesh(mesh)
    if merge_distance:
        bmesh.ops.remove_doubles(bm, verts=list(bm.verts), dist=merge_distance)
    if dissolve_flat and bm.faces:
        _dissolve_flat(bm)
    if triangulate:
        result = bmesh.ops.triangulate(bm, faces=list(bm.faces))
        # Where merging has folded two faces together, both can give the same triangle.
        if doubles := list(result["face_map_double"]):
            bmesh.ops.delete(bm, geom=doubles, context="FACES_ONLY")
    bm.to_mesh(mesh)
    bm.free()
    if merge_distance and dissolve_flat:
        mesh.validate()  # dissolving what a merge has folded over can leave a face twice


def _dissolve_flat(bm: bmesh.types.BMesh) -> None:
    """Join faces within small blocks of space first, then within ever larger ones.

    Given everything at once, Blender grows one face an edge at a time, in quadratic time.
    """
    bm.normal_update()
    flat = list(bm.edges)
    for level in reversed(range(1, int(math.log(len(bm.faces), 16)) + 1)):
        flat = [e for e in flat if e.is_valid and e.calc_face_angle(math.pi) < _FLAT_ANGLE]
        if len(flat) < _FEW_EDGES:
            break
        faces = list({face for edge in flat for face in edge.link_faces})
        centres = np.array([face.calc_center_bounds()[:] for face in faces])
        places = (centres - centres.min(axis=0)) / (np.ptp(centres, axis=0) * 1.001 + 1e-30)
        block = dict(zip(faces, (places * 4**level).astype(int).tolist(), strict=True))
        edges = [edge for edge in flat if block[edge.link_faces[0]] == block[edge.link_faces[1]]]
        ends = list(dict.fromkeys(vertex for edge in edges for vertex in edge.verts))
        bmesh.ops.dissolve_limit(bm, angle_limit=_FLAT_ANGLE, verts=ends, edges=edges)
    flat = [edge for edge in flat if edge.is_valid]
    bmesh.ops.dissolve_limit(bm, angle_limit=_FLAT_ANGLE, verts=list(bm.verts), edges=flat)


def join_edited(target: bpy.types.Object, shape: bpy.types.Mesh, world_matrix: Matrix) -> None:
    """Add `shape`, which is used up, to the mesh in Edit Mode and make it the selection."""
    edited = cast(bpy.types.Mesh, target.data)
    to_local = target.matrix_world.inverted_safe() @ world_matrix
    shape.transform(to_local)
    if to_local.is_negative:
        shape.flip_normals()
    if shape.uv_layers and edited.uv_layers.active:
        shape.uv_layers[0].name = edited.uv_layers.active.name
    slot = (
        _slot_for(target, shape.materials[0]) if shape.materials else target.active_material_index
    )
    set_layer(shape, "material_index", "FACE", np.full(len(shape.polygons), slot))
    set_layer(shape, ".select_vert", "POINT", np.ones(len(shape.vertices), bool))
    set_layer(shape, ".select_edge", "EDGE", np.ones(len(shape.edges), bool))
    set_layer(shape, ".select_poly", "FACE", np.ones(len(shape.polygons), bool))

    bpy.ops.mesh.select_all(action="DESELECT")
    bm = bmesh.from_edit_mesh(edited)
    bm.from_mesh(shape)
    bm.normal_update()
    bmesh.update_edit_mesh(edited)


def _slot_for(target: bpy.types.Object, material: bpy.types.Material | None) -> int:
    slots = cast(bpy.types.Mesh, target.data).materials
    if not slots:
        slots.append(None)  # the faces that are already there keep their look
    if material not in slots[:]:
        slots.append(material)
    return slots[:].index(material)
