"""Walls and a flat base under a surface, so that it can be printed."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints
from .cache import remember
from .mesh import Attribute, MeshData, Topology
from .rim import edge_keys, rim_corners, step_corners

_PINCH_GAP = 1 / 32  # of the way across a face
_ROUNDING = 16 * float(np.finfo(np.float32).eps)  # a relative gap that survives export


def solidify(mesh: MeshData, base_z: float) -> MeshData:
    """Close a surface that faces up and has one height at each (x, y). Attributes are dropped.

    The base is kept just below the lowest point, and faces that touch only at a vertex are moved
    slightly apart, because STL would merge equal points into an edge with four faces.
    """
    top, vertex_count = mesh.topology, len(mesh.positions)
    if top.key:
        outline = remember(("outline", top.key), lambda: _outline(top, vertex_count))
    else:
        outline = _outline(top, vertex_count)
    points = np.asarray(mesh.positions, np.float32)
    if len(outline.pinches):
        points = np.concatenate([points, _moved_apart(points[outline.pinches])])

    rim = points[outline.edges].astype(float)
    centre = rim[:, 0].mean(axis=0)
    solid = Solid(top, outline, len(points), has_fan=_sees_all(centre, rim))
    under = np.vstack([rim[:, 0], centre], dtype=np.float32) if solid.has_fan else points
    positions = np.concatenate([points, under])
    lowest = float(points[:, 2].min())
    least_depth = _ROUNDING * max(float(np.abs(rim).max()), abs(lowest))
    positions[len(points) :, 2] = min(base_z, lowest - least_depth)

    is_flat = np.ones(solid.face_count, bool)
    is_flat[: outline.face_count] = False
    return MeshData(positions, solid, {"sharp_face": Attribute("FACE", is_flat)}, smooth=True)


class _Outline(NamedTuple):
    """The rim of a top, once each fan of faces at a pinched vertex has a vertex of its own."""

    corners: Ints
    """(edges, 2) the top's corners at the start and end of each edge, with the top on its left."""
    edges: Ints
    """(edges, 2) their vertices."""
    pinches: Ints
    """(new vertices, 3) the vertex that each copies, and its two neighbours in one of its faces."""
    moved: Ints
    """(2, n) corners, and the new vertices that they are given."""
    face_count: int
    corner_count: int

    @property
    def nbytes(self) -> int:
        return self.corners.nbytes + self.edges.nbytes + self.pinches.nbytes + self.moved.nbytes


@dataclass(frozen=True, eq=False)
class Solid:
    """A `Topology`: the top, a quad under each edge of its rim, then the base.

    The base is a fan around one vertex where that covers it, and otherwise mirrors the top.
    Walls have the UVs of the rim, so a draped image runs straight down them.
    """

    top: Topology
    outline: _Outline
    top_vertex_count: int
    has_fan: bool
    edges = corner_edges = None

    @property
    def key(self) -> str:
        return self.top.key and f"{self.top.key} solid {'fan' if self.has_fan else 'mirror'}"

    @property
    def face_count(self) -> int:
        top, walls = self.outline.face_count, len(self.outline.edges)
        return top + walls + (walls if self.has_fan else top)

    @property
    def wall_corners(self) -> Ints:
        """(walls, 4), the first two on the top and the others on the base."""
        return self.outline.corner_count + np.arange(4 * len(self.outline.edges)).reshape(-1, 4)

    @property
    def corner_verts(self) -> Ints:
        top, rim = self.top.corner_verts, self.outline.edges
        feet: Ints
        if self.outline.moved.size:
            top = top.copy()
            top.put(*self.outline.moved)
        if self.has_fan:
            order = np.argsort(rim[:, 0])
            feet = self.top_vertex_count + order[np.searchsorted(rim[order, 0], rim)]
            centre = np.full(len(rim), self.top_vertex_count + len(rim))
            base = np.column_stack([feet[:, ::-1], centre]).ravel()
        else:
            feet, base = rim + self.top_vertex_count, top[::-1] + self.top_vertex_count
        walls = np.hstack([rim[:, ::-1], feet])
        return np.concatenate([top, walls.ravel(), base], dtype=np.int32)

    @property
    def face_starts(self) -> Ints:
        top, corner_count = self.top.face_starts, self.outline.corner_count
        walls = self.wall_corners[:, 0]
        if self.has_fan:
            base = 3 * np.arange(len(walls))
        else:
            base = np.append(0, corner_count - top[:0:-1])
        parts = top, walls, base + corner_count + 4 * len(walls)
        return np.concatenate(parts, dtype=np.uint32, casting="unsafe")

    @property
    def uvs(self) -> Floats | None:
        if (top := self.top.uvs) is None:
            return None
        rim = top[self.outline.corners]
        walls, base = rim[:, [1, 0, 0, 1]], top[::-1]
        if self.has_fan:
            base = rim[:, [1, 0, 0]]
            base[:, 2] = rim[:, 0].mean(axis=0, dtype=float)
        return np.concatenate([top, walls.reshape(-1, 2), base.reshape(-1, 2)])


def _outline(top: Topology, vertex_count: int) -> _Outline:
    rim = rim_corners(top)
    vertices, face_starts = top.corner_verts, top.face_starts

    def stepped(corners: Ints, steps: int) -> Ints:
        return step_corners(corners, face_starts, len(vertices), steps)

    # The rim leaves a vertex once for each fan of faces there. All but one fan get a new vertex.
    extra = np.delete(rim, np.unique(vertices[rim], return_index=True)[1])
    pinches = vertices[np.column_stack([extra, stepped(extra, 1), stepped(extra, -1)])]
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
    corners = np.column_stack([rim, stepped(rim, 1)])
    return _Outline(corners, vertices[corners], pinches, moved, len(face_starts), len(vertices))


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


def _moved_apart(corners: Floats) -> Floats:
    """(n, 3) points just inside the faces that these (n, 3, 3) corners and neighbours span."""
    points = corners[:, 0]
    inward = corners[:, 1:].mean(axis=1) - points
    least = _ROUNDING * np.abs(points[:, :2]).max(axis=1)
    reach = np.maximum(np.abs(inward[:, :2]).max(axis=1), np.finfo(np.float32).tiny + 2 * least)
    return points + inward * np.maximum(least / reach, _PINCH_GAP)[:, None]


def _sees_all(centre: Floats, edges: Floats) -> bool:
    """Whether `centre` is well to the left of all (n, 2, 3) edges, seen from above."""
    (x, y), (dx, dy) = (edges[:, 0] - centre).T[:2], (edges[:, 1] - edges[:, 0]).T[:2]
    return bool((x * dy - y * dx > 1e-3 * np.hypot(x, y) * np.hypot(dx, dy)).all())
