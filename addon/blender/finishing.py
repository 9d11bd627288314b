"""The finishing options, which bmesh does: merge, dissolve flat faces, and triangulate."""

import math

import bmesh
import bpy
import numpy as np

from ..core.arrays import Ints, gather, last_places
from ..core.mesh import COLOR
from ..core.rim import at_next_corner
from ..core.vectors import squared
from .layers import read_field, read_layer

_FLAT_ANGLE = math.radians(0.05)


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
    if dissolve_flat and bm.faces:
        if merge_distance:
            bm.to_mesh(mesh)
        bm.edges.ensure_lookup_table()
        _dissolve_flat(bm, [bm.edges[index] for index in _flat_edges(mesh).tolist()])
    if triangulate and bm.faces:
        if merge_distance or dissolve_flat:
            bm.to_mesh(mesh)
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


def _flat_edges(mesh: bpy.types.Mesh) -> Ints:
    """Those between two faces in one plane, with no jump in color. bmesh would take a call each."""
    edges, count = read_layer(mesh.attributes[".corner_edge"]), len(mesh.edges)
    starts = read_field(mesh.polygons, "loop_start", np.uint32, 1)
    normals = read_field(mesh.polygon_normals, "vector", np.float32, 3)
    faces = np.arange(len(starts)).repeat(np.diff(starts, append=len(edges)))
    inner = np.flatnonzero(np.bincount(edges, minlength=count) == 2)
    one = last_places(edges, count)[inner]  # the corners at which each starts in its two faces
    other = np.bincount(edges, np.arange(len(edges)), count)[inner].astype(int) - one
    bends = gather(normals, faces[one]) - gather(normals, faces[other])
    is_flat = squared(bends.T) < _FLAT_ANGLE**2
    if (layer := mesh.attributes.get(COLOR)) and layer.domain == "CORNER":
        colors = read_layer(layer)
        is_flat &= (gather(colors, one) == gather(at_next_corner(colors, starts), other)).all(1)
    return inner[is_flat]


def _dissolve_flat(bm: bmesh.types.BMesh, flat: list[bmesh.types.BMEdge]) -> None:
    """Join faces within small blocks of space first, then within ever larger ones.

    Given everything at once, Blender grows one face an edge at a time, in quadratic time.
    """
    bm.normal_update()
    for level in reversed(range(1, int(math.log(len(flat) / 2 + 1, 16)) + 1)):
        flat = [e for e in flat if e.is_valid and e.calc_face_angle(math.pi) < _FLAT_ANGLE]
        if len(flat) ** 2 < 16 * len(bm.edges):  # each pass also goes over the whole mesh
            break
        faces = list({face for edge in flat for face in edge.link_faces})
        centres = np.array([face.calc_center_bounds()[:] for face in faces])
        places = (centres - centres.min(axis=0)) / (np.ptp(centres, axis=0) * 1.001 + 1e-30)
        block = dict(zip(faces, (places * 4**level).astype(int).tolist(), strict=True))
        edges = [edge for edge in flat if block[edge.link_faces[0]] == block[edge.link_faces[1]]]
        bmesh.ops.dissolve_limit(bm, angle_limit=_FLAT_ANGLE, verts=[], edges=edges)
    flat = [edge for edge in flat if edge.is_valid]
    bmesh.ops.dissolve_limit(bm, angle_limit=_FLAT_ANGLE, verts=[], edges=flat)
    # Given the others too, Blender would cut the corners of one color in a plane of another.
    straight = [v for v in bm.verts if v.calc_edge_angle(math.pi) < _FLAT_ANGLE]
    bmesh.ops.dissolve_limit(bm, angle_limit=_FLAT_ANGLE, verts=straight, edges=[])
