"""Blender triangulates each face alone. If two cut off the same corner, an STL is not manifold."""

import bmesh
import bpy
import numpy as np

from ...core.arrays import Bools, Ints, distinct, gather, occurring, ranges
from ...core.mesh.rim import at_next_corner, faces_at
from .bmeshes import opened
from .layers import read_face_starts, read_field, read_layer

_MOST_ROUNDS = 8


def split_across_shared_diagonals(mesh: bpy.types.Mesh, vertices: Ints) -> bool:
    """Those that run between two of these `vertices`. Returns whether there were any."""
    chosen = occurring(vertices, len(mesh.vertices))
    if not (len(vertices) and (cuts := _cuts(mesh, chosen))):
        return False
    with opened(mesh) as bm:
        for _ in range(_MOST_ROUNDS):
            if not _split(bm, cuts):
                break
            bm.to_mesh(mesh)
            cuts = _cuts(mesh, chosen)
    return True


def _split(bm: bmesh.types.BMesh, cuts: dict[int, list[int]]) -> bool:
    """Returns whether any face was split."""
    bm.verts.ensure_lookup_table()
    bm.faces.ensure_lookup_table()
    found = [(bm.faces[face], bm.verts[a], bm.verts[b]) for face, (a, b) in cuts.items()]
    count = len(bm.faces)
    for face, one, other in found:
        if not bm.edges.get([one, other]):
            bmesh.utils.face_split(face, one, other)
    return len(bm.faces) > count


def _cuts(mesh: bpy.types.Mesh, chosen: Bools) -> dict[int, list[int]]:
    """For each face with a diagonal that another face has too: the two vertices across that."""
    vertices = read_layer(mesh.attributes[".corner_vert"])
    starts = read_face_starts(mesh)
    faces = faces_at(np.flatnonzero(gather(chosen, vertices)), starts)
    faces = distinct(faces[1:][faces[1:] == faces[:-1]])  # those with two such vertices
    firsts, ends = (
        np.append(starts, np.uint32(len(vertices))).take([faces, faces + 1]).astype(np.intp)
    )
    theirs = ranges(firsts - 2 * faces, ends - firsts - 2)[1]
    corners = read_field(mesh.loop_triangles, "loops", np.uint32, 3).take(theirs, axis=0)
    triangles = gather(vertices, corners)
    a, b, c = gather(chosen, triangles).T
    near = np.flatnonzero(a & (b | c) | b & c)
    corners, triangles = corners.take(near, axis=0), triangles.take(near, axis=0)
    sides = triangles.astype(np.int64) << 32 | np.roll(triangles, -1, axis=1)
    in_order = np.sort(sides, axis=None)
    if not len(repeated := in_order[1:][in_order[1:] == in_order[:-1]]):
        return {}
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
