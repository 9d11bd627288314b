"""The rim of a surface as separate loops, which is what walls can be hung from."""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints, array_bytes
from .mesh_data import Topology, given
from .rim import edge_keys, rim_corners, step_corners


class RimLoops(NamedTuple):
    """A rim, once each fan of faces at a pinched vertex has been given a vertex of its own."""

    corners: Ints
    """(edges, 2) the corners at the start and end of each edge, with the surface on its left."""
    edges: Ints
    """(edges, 2) their vertices."""
    following: Ints
    """(edges,) which of them comes next."""
    pinches: Ints
    """(new vertices, 3) the vertex that each copies, and its two neighbours in one of its faces."""
    moved: Ints
    """(2, n) corners, and the new vertices that they are given."""
    moved_edges: Ints
    """(n, 3) each edge of the surface that has a new vertex, and its two vertices."""
    face_count: int
    corner_count: int
    edge_count: int

    @property
    def nbytes(self) -> int:
        return array_bytes(self)


def find_outline(top: Topology, vertex_count: int) -> RimLoops:
    rim = rim_corners(top)
    vertices, face_starts = top.corner_verts, top.face_starts

    def stepped(corners: Ints, steps: int) -> Ints:
        return step_corners(corners, face_starts, len(vertices), steps)

    def with_ends(corners: Ints) -> Ints:
        return np.column_stack([corners, stepped(corners, 1)])

    # The rim leaves a vertex once for each fan of faces there. All but one fan get a new vertex.
    extra = np.delete(rim, np.unique(vertices[rim], return_index=True)[1])
    pinches = vertices[np.column_stack([with_ends(extra), stepped(extra, -1)])]
    moved = np.empty((2, 0), int)
    if len(extra):
        around = np.flatnonzero(np.isin(vertices, pinches[:, 0], kind="table"))
        leaving, arriving = (
            edge_keys(vertices[around], vertices[stepped(around, steps)]) for steps in (1, -1)
        )
        in_fan, fan = _fans(np.searchsorted(around, extra), leaving, arriving)
        moved = np.stack([around[in_fan], vertex_count + fan])
        vertices = vertices.copy()
        vertices.put(*moved)

    corner_edges = given(top.corner_edges)
    touched = np.concatenate([moved[0], stepped(moved[0], -1)])
    moved_edges = np.column_stack([corner_edges[touched], vertices[with_ends(touched)]])

    edges = vertices[corners := with_ends(rim)]
    order = np.argsort(edges[:, 0])
    following = order[np.searchsorted(edges[order, 0], edges[:, 1])]
    counts = len(face_starts), len(vertices), int(corner_edges.max()) + 1
    return RimLoops(corners, edges, following, pinches, moved, moved_edges, *counts)


def _fans(firsts: Ints, leaving: Ints, arriving: Ints) -> tuple[Ints, Ints]:
    """Turn about a vertex from each first corner to the rim: the corners met, and in which fan.

    `leaving` and `arriving` name the two edges of each corner.
    """
    order = np.argsort(leaving)
    neighbour = order.take(np.searchsorted(leaving[order], arriving), mode="clip")
    has_neighbour = leaving[neighbour] == arriving
    turns = [np.stack([firsts, np.arange(len(firsts))])]
    while turns[-1].size:
        corners, fans = turns[-1][:, has_neighbour[turns[-1][0]]]
        turns.append(np.stack([neighbour[corners], fans]))
    corners, fans = np.hstack(turns)
    return corners, fans
