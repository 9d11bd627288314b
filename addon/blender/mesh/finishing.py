"""The finishing options, which bmesh does: merge, dissolve flat faces, and triangulate."""

import bmesh
import bpy
import numpy as np

from .dissolving import dissolve_flat_faces
from .layers import read_layer


def finish(
    mesh: bpy.types.Mesh, *, merge_distance: float, dissolve_flat: bool, triangulate: bool
) -> None:
    has_only_triangles = len(mesh.loops) == 3 * len(mesh.polygons)
    if has_only_triangles and not (merge_distance or dissolve_flat):
        return
    bm = bmesh.new()
    bm.from_mesh(mesh)
    if merge_distance:
        bmesh.ops.remove_doubles(bm, verts=list(bm.verts), dist=merge_distance)
        bm.to_mesh(mesh)
    if dissolve_flat and bm.faces:
        dissolve_flat_faces(bm, mesh)
    if triangulate and bm.faces:
        _split_at_tips(bm, mesh)
        result = bmesh.ops.triangulate(bm, faces=list(bm.faces))
        # Where merging has folded two faces together, both can give the same triangle.
        if doubles := list(result["face_map_double"]):
            bmesh.ops.delete(bm, geom=doubles, context="FACES_ONLY")
        bm.to_mesh(mesh)
    bm.free()
    if merge_distance and dissolve_flat:
        mesh.validate()  # dissolving what a merge has folded over can leave a face twice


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
