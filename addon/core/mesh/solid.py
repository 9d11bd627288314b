"""Walls and a flat base under a surface, so that it can be printed."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..cache import remember
from .mesh_data import Attribute, MeshData, Topology, given
from .rim import at_next_corner
from .rim_loops import RimLoops, find_outline

_PINCH_GAP = 1 / 32  # of the way across a face
_ROUNDING = 16 * float(np.finfo(np.float32).eps)  # a relative gap that survives export


def solidify(mesh: MeshData, base_z: float) -> MeshData:
    """Close a surface that faces up and has one height at each (x, y). Only its shading is kept.

    It must have its edges and UVs. The base is kept just below the lowest point. Faces that touch
    only at a vertex are moved slightly apart, or STL would merge them into an edge with four faces.
    """
    top, vertex_count = mesh.topology, len(mesh.positions)
    if top.key:
        outline = remember(("outline", top.key), lambda: find_outline(top, vertex_count))
    else:
        outline = find_outline(top, vertex_count)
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
    sharp = mesh.attributes.get("sharp_face")
    is_flat[: outline.face_count] = sharp.values if sharp else False
    return MeshData(positions, solid, {"sharp_face": Attribute("FACE", is_flat)}, smooth=True)


def slab(mesh: MeshData, above: float, below: float) -> MeshData:
    """A solid that follows such a surface, from `below` it to `above` it."""
    outline = find_outline(mesh.topology, len(mesh.positions))
    points = np.concatenate([mesh.positions, _moved_apart(mesh.positions[outline.pinches])])
    solid = Solid(mesh.topology, outline, len(points), has_fan=False)
    positions = np.vstack([points, points], dtype=np.float32)
    positions[:, 2] += np.repeat([above, -below], len(points))
    is_flat = np.arange(solid.face_count) >= outline.face_count
    return MeshData(positions, solid, {"sharp_face": Attribute("FACE", is_flat)}, smooth=True)


@dataclass(frozen=True, eq=False)
class Solid:
    """A `Topology`: the top, a quad under each edge of its rim, then the base.

    The base is a fan around one vertex where that covers it, and otherwise mirrors the top.
    Walls have the UVs of the rim, so a draped image runs straight down them.
    """

    top: Topology
    outline: RimLoops
    top_vertex_count: int
    has_fan: bool

    @property
    def key(self) -> str:
        return self.top.key and f"{self.top.key} solid {'fan' if self.has_fan else 'mirror'}"

    @property
    def is_one_shell(self) -> bool:
        """A rim that a fan covers is one loop."""
        return self.has_fan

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
        if self.outline.moved.size:
            top = top.copy()
            top.put(*self.outline.moved)
        walls = np.hstack([rim[:, ::-1], self.feet])
        if self.has_fan:
            base = np.column_stack([self.feet[:, ::-1], self._centres]).ravel()
        else:
            base = top[::-1] + self.top_vertex_count
        return np.concatenate([top, walls.ravel(), base], dtype=np.int32)

    @property
    def face_starts(self) -> Ints:
        walls = self.wall_corners[:, 0]
        base = 3 * np.arange(len(walls)) if self.has_fan else self._mirrored_starts
        parts = self.top.face_starts, walls, base + walls[-1] + 4
        return np.concatenate(parts, dtype=np.uint32, casting="unsafe")

    @property
    def edges(self) -> Ints:
        """The top's, one down from each vertex of the rim, then the base's."""
        top = given(self.top.edges)
        down = np.column_stack([self.outline.edges[:, 0], self.feet[:, 0]])
        edges = np.concatenate([top[: self.outline.edge_count], down], dtype=np.int32)
        edges[self.outline.moved_edges[:, 0]] = self.outline.moved_edges[:, 1:]
        if self.has_fan:
            base = np.vstack([self.feet, np.column_stack([self.feet[:, 0], self._centres])])
        else:
            base = edges[: -len(down)] + self.top_vertex_count
        return np.concatenate([edges, base], dtype=np.int32)

    @property
    def corner_edges(self) -> Ints:
        top = given(self.top.corner_edges)
        rim, following = top[self.outline.corners[:, 0]], self.outline.following
        down = self.outline.edge_count + np.arange(len(rim))
        feet: Ints
        if self.has_fan:
            feet, spokes = down + len(rim), down + 2 * len(rim)
            base = np.column_stack([feet, spokes, spokes[following]]).ravel()
        else:
            first = self.outline.edge_count + len(rim)
            feet, base = rim + first, at_next_corner(top[::-1], self._mirrored_starts) + first
        walls = np.column_stack([rim, down, feet, down[following]])
        return np.concatenate([top, walls.ravel(), base], dtype=np.int32)

    @property
    def uvs(self) -> Floats:
        top = given(self.top.uvs)
        rim = top[self.outline.corners]
        walls, base = rim[:, [1, 0, 0, 1]], top[::-1]
        if self.has_fan:
            base = rim[:, [1, 0, 0]]
            base[:, 2] = rim[:, 0].mean(axis=0, dtype=float)
        return np.concatenate([top, walls.reshape(-1, 2), base.reshape(-1, 2)])

    @property
    def feet(self) -> Ints:
        """(walls, 2) the base's vertices under each edge of the rim."""
        following = self.outline.following
        fan = np.column_stack([np.arange(len(following)), following])
        return self.top_vertex_count + (fan if self.has_fan else self.outline.edges)

    @property
    def _centres(self) -> Ints:
        return np.full(len(self.outline.edges), self.top_vertex_count + len(self.outline.edges))

    @property
    def _mirrored_starts(self) -> Ints:
        return np.append(0, self.outline.corner_count - self.top.face_starts[:0:-1])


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
