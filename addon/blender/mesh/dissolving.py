"""Dissolve Flat: joining the faces that lie in one plane."""

import math

import bmesh
import bpy
import numpy as np

from ...core.arrays import Bools, Floats, Ints, gather, last_places
from ...core.mesh.mesh_data import COLOR
from ...core.mesh.rim import at_next_corner
from ...core.vectors import squared
from .layers import read_field, read_layer

_FLAT_ANGLE = math.radians(0.05)
_MOST_ROUNDS = 8


def dissolve_flat_faces(bm: bmesh.types.BMesh, mesh: bpy.types.Mesh) -> None:
    """`mesh` holds the same geometry as `bm`, before and after."""
    bm.edges.ensure_lookup_table()
    _dissolve(bm, [bm.edges[index] for index in _flat_edges(mesh).tolist()])
    bm.to_mesh(mesh)
    for _ in range(_MOST_ROUNDS):
        if not bm.faces or not _split_across_shared_diagonals(bm, mesh):
            break
        bm.to_mesh(mesh)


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
    is_plane = _is_plane(mesh, starts, gather(normals, faces))
    is_flat = (squared(bends.T) < _FLAT_ANGLE**2) & is_plane[faces[one]] & is_plane[faces[other]]
    if (layer := mesh.attributes.get(COLOR)) and layer.domain == "CORNER":
        colors = read_layer(layer)
        is_flat &= (gather(colors, one) == gather(at_next_corner(colors, starts), other)).all(1)
    return inner[is_flat]


def _is_plane(mesh: bpy.types.Mesh, starts: Ints, normals: Floats) -> Bools:
    """For each face, from its normal at each corner. Twisted quads can have equal normals too."""
    points = gather(*(read_layer(mesh.attributes[name]) for name in ("position", ".corner_vert")))
    sides = (at_next_corner(points, starts) - points).astype(float)
    rises = np.einsum("ij,ij->i", sides, normals)
    return np.logical_and.reduceat(rises**2 <= _FLAT_ANGLE**2 * squared(sides.T), starts)


def _dissolve(bm: bmesh.types.BMesh, flat: list[bmesh.types.BMEdge]) -> None:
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


def _split_across_shared_diagonals(bm: bmesh.types.BMesh, mesh: bpy.types.Mesh) -> bool:
    """Blender triangulates each face alone. If two cut off the same corner, an STL is not manifold.

    Returns whether any face was split.
    """
    bm.verts.ensure_lookup_table()
    bm.faces.ensure_lookup_table()
    cuts = [(bm.faces[face], bm.verts[a], bm.verts[b]) for face, (a, b) in _cuts(mesh).items()]
    count = len(bm.faces)
    for face, one, other in cuts:
        if not bm.edges.get([one, other]):
            bmesh.utils.face_split(face, one, other)
    return len(bm.faces) > count


def _cuts(mesh: bpy.types.Mesh) -> dict[int, list[int]]:
    """For each face with a diagonal that another face has too: the two vertices across that."""
    corners = read_field(mesh.loop_triangles, "loops", np.uint32, 3)
    triangles = gather(read_layer(mesh.attributes[".corner_vert"]), corners)
    sides = triangles.astype(np.int64) << 32 | np.roll(triangles, -1, axis=1)
    in_order = np.sort(sides, axis=None)
    if not len(repeated := in_order[1:][in_order[1:] == in_order[:-1]]):
        return {}
    starts = read_field(mesh.polygons, "loop_start", np.uint32, 1)
    following = at_next_corner(np.arange(len(mesh.loops)), starts)
    is_diagonal = following[corners] != np.roll(corners, -1, axis=1)
    owners = starts.searchsorted(corners[:, 0], "right") - 1
    cuts = {}
    for triangle, side in np.argwhere(is_diagonal & np.isin(sides, repeated)).tolist():
        ends, face = np.delete(triangles[triangle], side - 1), int(owners[triangle])
        of_face = triangles[slice(*owners.searchsorted([face, face + 1]))]
        across = np.setdiff1d(of_face[np.isin(of_face, ends).sum(axis=1) == 2], ends)
        if len(across) == 2:
            cuts[face] = across.tolist()
    return cuts
