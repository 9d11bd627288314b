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
_MOST_CORNERS = 128  # of a face that is joined to others
_FIRST_BLOCK, _GROWTH = 8, 4  # in faces along a side, and from one pass to the next


def dissolve_flat_faces(bm: bmesh.types.BMesh, mesh: bpy.types.Mesh) -> None:
    """`mesh` holds the same geometry as `bm`, before and after."""
    bm.edges.ensure_lookup_table()
    bm.verts.ensure_lookup_table()
    flat = _flat_edges(mesh)
    verts = [bm.verts[index] for index in _may_become_straight(mesh, flat).tolist()]
    _dissolve(bm, [bm.edges[index] for index in flat.tolist()], verts, _face_size(mesh))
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


def _may_become_straight(mesh: bpy.types.Mesh, flat: Ints) -> Ints:
    """The vertices that have only two edges, or may lose some."""
    ends = read_layer(mesh.attributes[".edge_verts"])
    chosen = np.bincount(ends.ravel()) == 2
    chosen[ends[flat]] = True
    return np.flatnonzero(chosen)


def _is_plane(mesh: bpy.types.Mesh, starts: Ints, normals: Floats) -> Bools:
    """For each face, from its normal at each corner. Twisted quads can have equal normals too."""
    points = gather(*(read_layer(mesh.attributes[name]) for name in ("position", ".corner_vert")))
    sides = (at_next_corner(points, starts) - points).astype(float)
    rises = np.einsum("ij,ij->i", sides, normals)
    return np.logical_and.reduceat(rises**2 <= _FLAT_ANGLE**2 * squared(sides.T), starts)


def _face_size(mesh: bpy.types.Mesh) -> Floats:
    """(3,) how far a typical edge runs along each axis, of those that run along it."""
    ends = gather(*(read_layer(mesh.attributes[name]) for name in ("position", ".edge_verts")))
    runs = abs(ends[:, 1] - ends[:, 0]).T.astype(float)
    along = (run[run > 0.1 * runs.max(axis=0)] for run in runs)
    return np.array([np.median(run) if len(run) else np.inf for run in along])


def _dissolve(
    bm: bmesh.types.BMesh,
    flat: list[bmesh.types.BMEdge],
    verts: list[bmesh.types.BMVert],
    face_size: Floats,
) -> None:
    """Join faces within small blocks of space first, then within ever larger ones.

    Each edge or vertex that Blender dissolves takes time in proportion to the corners of its faces.
    So needless corners go after each pass, and a face that still has many is left as it is.
    """
    bm.normal_update()
    block_size = _FIRST_BLOCK * face_size
    while flat:
        pairs = [edge.link_faces[:] for edge in flat]
        faces = list({face for pair in pairs for face in pair})
        centres = np.array([face.calc_center_bounds()[:] for face in faces])
        places = (centres - centres.min(axis=0)) // block_size
        block = dict(zip(faces, places.tolist(), strict=True))
        inner = [edge for edge, (a, b) in zip(flat, pairs, strict=True) if block[a] == block[b]]
        bmesh.ops.dissolve_limit(bm, angle_limit=_FLAT_ANGLE, verts=[], edges=inner)
        if not places.any():
            break
        _dissolve_straight_vertices(bm, verts, {edge for edge in flat if edge.is_valid})
        flat = [edge for edge in flat if edge.is_valid and _can_join(edge)]
        block_size = block_size * _GROWTH
    _dissolve_straight_vertices(bm, verts, set())


def _can_join(edge: bmesh.types.BMEdge) -> bool:
    if edge.calc_face_angle(math.pi) >= _FLAT_ANGLE:
        return False
    one, other = edge.link_faces
    return len(one.verts) <= _MOST_CORNERS and len(other.verts) <= _MOST_CORNERS


def _dissolve_straight_vertices(
    bm: bmesh.types.BMesh, verts: list[bmesh.types.BMVert], flat: set[bmesh.types.BMEdge]
) -> None:
    """But for those between an edge that is still to go, in `flat`, and one that must stay."""
    # Given the others too, Blender would cut the corners of one color in a plane of another.
    straight = [
        vert
        for vert in verts
        if vert.is_valid
        and vert.calc_edge_angle(math.pi) < _FLAT_ANGLE
        and (vert.link_edges[0] in flat) == (vert.link_edges[1] in flat)
    ]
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
