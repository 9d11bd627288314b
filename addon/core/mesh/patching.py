"""Replacing some faces of a surface by triangles, while the others stay as they are."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, Bools, Floats, Ints, array_bytes, gather, last_places, numbered, ranges
from ..cache import remember
from ..checksum import checksum
from .mesh_data import Topology, given
from .rim import at_next_corner, undirected_keys


@dataclass(frozen=True, eq=False)
class ExplicitTopology:
    """A `Topology` whose arrays are spelt out, with one UV for each vertex."""

    corner_verts: Ints
    face_starts: Ints
    edges: Ints
    corner_edges: Ints
    vertex_uvs: Floats
    key: str = ""

    @staticmethod
    def of(topology: Topology, vertex_count: int) -> "ExplicitTopology":
        """From one that has its edges, and no seam in its UVs."""
        if isinstance(topology, ExplicitTopology):
            return topology
        vertices = topology.corner_verts
        uvs = gather(given(topology.uvs), last_places(vertices, vertex_count))
        edges = given(topology.edges), given(topology.corner_edges)
        return ExplicitTopology(vertices, topology.face_starts, *edges, uvs, topology.key)

    @property
    def uvs(self) -> Floats:
        return gather(self.vertex_uvs, self.corner_verts)

    @property
    def face_sizes(self) -> Ints:
        bounds = np.append(self.face_starts, len(self.corner_verts)).astype(np.int32)
        return bounds[1:] - bounds[:-1]

    @property
    def nbytes(self) -> int:
        return array_bytes(vars(self).values())

    def by_face(self, values: Array, combine: np.ufunc) -> Array:
        """(faces,) the (vertices,) `values` at the corners of each, combined."""
        return combine.reduceat(gather(values, self.corner_verts), self.face_starts.astype(np.intp))

    def triangles(self, faces: Ints) -> tuple[Ints, Ints]:
        """(n, 3) vertices of these faces, split as Blender splits quads, and (n,) their faces."""
        firsts = self.face_starts[faces].astype(np.int64)
        owners, seconds = ranges(firsts + 1, self.face_sizes[faces] - 2)
        corners = np.column_stack([firsts[owners], seconds, seconds + 1])
        return self.corner_verts[corners], faces[owners]


@dataclass(frozen=True, eq=False)
class Patched:
    """A new sheet, and where its vertices lie on the old one."""

    sheet: ExplicitTopology
    kept: Ints
    """The old vertex that each of the first ones is."""
    parents: Ints
    weights: Floats
    """(n, k) for the others: the old vertices that each is a blend of."""

    @property
    def nbytes(self) -> int:
        return self.sheet.nbytes + self.kept.nbytes + self.parents.nbytes + self.weights.nbytes

    def carry(self, values: Floats) -> Floats:
        """From values at the old vertices to values at the new."""
        return _carry(values, self.kept, self.parents, self.weights)


def patch(
    sheet: ExplicitTopology, keep: Bools, triangles: Ints, parents: Ints, weights: Floats
) -> Patched:
    """The faces to `keep` and then the (n, 3) `triangles`, with no unused vertex or edge.

    The triangles number new vertices, one for each row of `parents`, after the sheet's own.
    """
    sizes, old_count = sheet.face_sizes, len(sheet.vertex_uvs)
    stays = np.repeat(keep, sizes)
    vertices = np.concatenate([sheet.corner_verts[stays], triangles.ravel()], dtype=np.int32)
    sizes = np.concatenate([sizes[keep], np.full(len(triangles), 3, np.int32)])
    starts = (sizes.cumsum() - sizes).astype(np.uint32)
    edges, of_triangles = _with_edges_of(triangles, sheet.edges, old_count + len(parents))
    corner_edges = np.concatenate([sheet.corner_edges[stays], of_triangles], dtype=np.int32)

    is_used, has_face = np.zeros(old_count + len(parents), bool), np.zeros(len(edges), bool)
    is_used[vertices] = has_face[corner_edges] = True
    numbers, is_blend = numbered(is_used), is_used[old_count:]
    sources = np.flatnonzero(is_used[:old_count]), parents[is_blend], weights[is_blend]
    patched = ExplicitTopology(
        gather(numbers, vertices),
        starts,
        gather(numbers, edges.compress(has_face, axis=0)),
        gather(numbered(has_face), corner_edges),
        _carry(sheet.vertex_uvs, *sources),
    )
    return Patched(patched, *sources)


def remembered(top: Topology, change: str, make: Callable[[], Patched]) -> Patched:
    """If `top` has a key, so has the result, which is then made once for each `change`."""
    if not top.key:
        return make()

    def with_key() -> Patched:
        patched = make()
        # Another release may fill the same gaps with other triangles.
        key = f"{top.key} {change} {checksum(patched.sheet.corner_verts)}"
        return replace(patched, sheet=replace(patched.sheet, key=key))

    return remember((top.key, change), with_key)


def part_of(sheet: ExplicitTopology, keep: Bools) -> Patched:
    """Only the faces to `keep`."""
    none = np.empty((0, 3), np.int32)
    return patch(sheet, keep, none, none, np.empty((0, 3)))


def _with_edges_of(triangles: Ints, edges: Ints, vertex_count: int) -> tuple[Ints, Ints]:
    """`edges` and those that the triangles add, and the edge of each of their corners."""
    corners, is_corner = triangles.ravel(), np.zeros(vertex_count, bool)
    is_corner[corners] = True
    ends = gather(is_corner, edges)
    near = np.flatnonzero(ends[:, 0] & ends[:, 1])
    following = at_next_corner(corners, np.arange(0, len(corners), 3))
    wanted = np.concatenate([undirected_keys(*edges[near].T), undirected_keys(corners, following)])
    keys, firsts, which = np.unique(wanted, return_index=True, return_inverse=True)
    is_new = firsts >= len(near)
    numbers = len(edges) + numbered(is_new)
    numbers[~is_new] = near[firsts[~is_new]]
    added = np.column_stack(np.divmod(keys[is_new], 2**32))
    return np.concatenate([edges, added], dtype=np.int32), numbers[which[len(near) :]]


def _carry(values: Floats, kept: Ints, parents: Ints, weights: Floats) -> Floats:
    # As steps from the first parent, so that a blend of equal values is exactly that value.
    around = values[parents].astype(float)
    blends = around[:, 0] + np.einsum("nk,nk...->n...", weights, around - around[:, :1])
    return np.concatenate([values.take(kept, axis=0), blends], dtype=values.dtype)
