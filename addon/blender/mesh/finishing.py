"""The finishing options: merge, dissolve flat faces, and triangulate.

The last two are done on arrays. bmesh merges, and triangulates the faces that no fan suits.
"""

import functools
from collections.abc import Callable
from typing import Any

import bmesh
import bpy
import numpy as np

from ...core.mesh.dissolving import dissolved
from ...core.mesh.mesh_data import Attribute, Faces, MeshData
from ...core.mesh.triangulating import triangulated
from . import writer
from .bmeshes import opened
from .diagonals import split_across_shared_diagonals
from .layers import is_numeric, read_face_starts, read_field, read_layer


def write_finished(
    mesh: bpy.types.Mesh,
    data: MeshData,
    write: Callable[[MeshData], writer.Checksums],
    *,
    merge_distance: float,
    dissolve_flat: bool,
    triangulate: bool,
) -> writer.Checksums:
    """`write` fills `mesh`. Returns its checksums if they still stand."""
    if merge_distance:
        write(data)
        with opened(mesh) as bm:
            bmesh.ops.remove_doubles(bm, verts=list(bm.verts), dist=merge_distance)
            bm.to_mesh(mesh)
        if not (len(mesh.polygons) and (dissolve_flat or triangulate)):
            return {}
        data, write = _read(mesh), functools.partial(writer.write_mesh, mesh)
    data, joined = dissolved(data) if dissolve_flat else (data, np.empty(0, np.int32))
    sums = write(triangulated(data) if triangulate else data)
    if len(mesh.loops) > 3 * len(mesh.polygons):
        if split_across_shared_diagonals(mesh, joined):
            sums = {}
        if triangulate:
            _triangulate(mesh)
            sums = {}
    if merge_distance and dissolve_flat:
        mesh.validate()  # dissolving what a merge has folded over can leave a face twice
    return {} if merge_distance else sums


def _read(mesh: Any) -> MeshData:
    """A mesh with faces, as the writer would need it to write the same again."""
    layers = {
        layer.name: Attribute(layer.domain, read_layer(layer))
        for layer in mesh.attributes
        if is_numeric(layer) and not layer.name.startswith(".")
    }
    vertices, edges, corner_edges = (
        read_layer(mesh.attributes[name])
        for name in (".corner_vert", ".edge_verts", ".corner_edge")
    )
    starts = read_face_starts(mesh)
    uvs, normals = layers.pop(writer.UV_MAP, None), layers.pop(writer.NORMALS, None)
    if mesh.has_custom_normals and not normals:
        normals = Attribute("CORNER", read_field(mesh.corner_normals, "vector", np.float32, 3))
    topology = Faces(vertices, starts, uvs.values if uvs else None, edges, corner_edges)
    return MeshData(layers.pop("position").values, topology, layers, True, normals)


def _triangulate(mesh: bpy.types.Mesh) -> None:
    with opened(mesh) as bm:
        _split_at_tips(bm, mesh)
        result = bmesh.ops.triangulate(bm, faces=list(bm.faces))
        # Where merging has folded two faces together, both can give the same triangle.
        if doubles := list(result["face_map_double"]):
            bmesh.ops.delete(bm, geom=doubles, context="FACES_ONLY")
        bm.to_mesh(mesh)


def _split_at_tips(bm: bmesh.types.BMesh, mesh: bpy.types.Mesh) -> None:
    """Two quads that share a tip, as at a cushion's corner, must not share a diagonal too."""
    count = len(mesh.vertices)
    edges, faces = (
        np.bincount(read_layer(mesh.attributes[name]).ravel(), minlength=count)
        for name in (".edge_verts", ".corner_vert")
    )
    bm.verts.ensure_lookup_table()
    for tip in [bm.verts[index] for index in np.flatnonzero((edges == 2) & (faces == 2)).tolist()]:
        for loop in tip.link_loops[:]:
            if len(loop.face.verts) == 4:
                bmesh.utils.face_split(loop.face, tip, loop.link_loop_next.link_loop_next.vert)
