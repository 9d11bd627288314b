"""The topology of a sampled network, which stays the same while its control points move."""

import itertools
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from .network import Network
from .tile import PatchTile, Pattern, Tiler

_NEXT, _OPPOSITE = np.array([[1, 2, 3, 0], [2, 3, 0, 1]])  # for each side of a patch


class _Batch(NamedTuple):
    """The patches that share a tile."""

    tile: PatchTile
    patches: Ints
    first_edges: Ints


def least_samples(network: Network) -> int:
    """4 if a patch comes round to meet itself: with 3, two of its edges would be one."""
    corners, seams = network.corner_of.reshape(-1, 4), network.seam_of.reshape(-1, 4)
    is_loop, is_twin = corners == corners[:, _NEXT], seams == seams[:, _OPPOSITE]
    return 4 if ((is_loop | is_twin) & (seams >= 0)).any() or (seams < 0).all(axis=1).any() else 3


def vertex_count(network: Network, samples: int) -> int:
    inner = samples - 2
    corners = int(network.corner_of.max()) + 1
    return len(network.patches) * inner**2 + len(network.leaders) * inner + corners


def as_items(vectors: Floats) -> Array:
    """A view of (..., 3) float32 as (...) items, which numpy scatters several times faster."""
    return vectors.view("V12")[..., 0]


class Tessellation:
    """A `Topology`. Vertices go: inside the patches, as `evaluation` lays them out; seams; corners.

    Edges go: along each seam, then inside each patch. Arrays are made on demand, as in `Lattice`.
    """

    def __init__(self, network: Network, samples: int, flipped: Bools, key: str) -> None:
        self.key, self.vertex_count = key, vertex_count(network, samples)
        count, inner, step = len(network.patches), samples - 2, samples - 1
        seam_of, against = network.seam_of.astype(np.int32), network.against.view(np.uint8)

        self._firsts = np.empty(count, np.int32)
        order = np.concatenate([group.patches for group in network.patches.groups])
        self._firsts[order] = np.arange(count) * inner

        def along_seams(length: int) -> Ints:
            steps = np.arange(length, dtype=np.int32)
            return np.array([steps, steps[::-1]]).take(against, axis=0) + length * seam_of[:, None]

        starts = network.corner_of + count * inner**2 + len(network.leaders) * inner
        verts = np.empty((4 * count, samples), np.int32)
        verts[:, 0], verts[:, -1] = starts, starts.reshape(-1, 4)[:, _NEXT].ravel()
        verts[:, 1:-1] = count * inner**2 + along_seams(inner)
        verts[seam_of < 0, 1:-1] = starts[seam_of < 0, None]
        self.side_verts: Ints = verts
        """(sides, samples)"""
        self.side_edges: Ints = along_seams(step)
        """(sides, samples - 1), negative on a collapsed side."""
        seams = verts.take(network.leaders, axis=0)
        self._seam_edges = np.stack([seams[:, :-1], seams[:, 1:]], axis=2).reshape(-1, 2)

        self.edge_count, self._batches = len(self._seam_edges), []
        collapsed = network.seam_of.reshape(-1, 4) < 0
        kinds, tiler = collapsed @ (1, 2, 4, 8) + 16 * flipped, Tiler(samples, count * inner)
        for kind in sorted(set(kinds.tolist())):
            patches = np.flatnonzero(kinds == kind)
            tile = tiler.tile(collapsed[patches[0]], flipped[patches[0]])
            each = len(tile.edge_verts.inner) // 2
            first_edges = self.edge_count + each * np.arange(len(patches), dtype=np.int32)
            self._batches.append(_Batch(tile, patches, first_edges))
            self.edge_count += each * len(patches)
        self.corner_count = sum(len(b.tile.uvs) * len(b.patches) for b in self._batches)

    @property
    def nbytes(self) -> int:
        return 4 * self.side_verts.nbytes + sum(3 * b.tile.uvs.nbytes for b in self._batches)

    @property
    def corner_verts(self) -> Ints:
        return self._vertices(lambda tile: tile.corner_verts)

    @property
    def edges(self) -> Ints:
        return self._vertices(lambda tile: tile.edge_verts, self._seam_edges.ravel()).reshape(-1, 2)

    @property
    def corner_edges(self) -> Ints:
        whole, pieces = self._allocate(lambda tile: tile.corner_edges.inner)
        rims = self.side_edges.reshape(len(self._firsts), -1)
        for (tile, patches, first_edges), piece in pieces:
            tile.corner_edges.repeat(first_edges, rims[patches], piece)
        return whole

    @property
    def face_starts(self) -> Ints:
        whole, pieces = self._allocate(lambda tile: tile.face_starts)
        first = 0
        for (tile, patches, _), piece in pieces:
            firsts = first + len(tile.uvs) * np.arange(len(patches), dtype=np.uint32)
            np.add.outer(firsts, tile.face_starts, out=piece)
            first += len(tile.uvs) * len(patches)
        return whole

    @property
    def uvs(self) -> Floats:
        whole, pieces = self._allocate(lambda tile: tile.uvs.ravel())
        for batch, piece in pieces:
            piece[:] = batch.tile.uvs.ravel()
        return whole.reshape(-1, 2)

    @property
    def patch_of_faces(self) -> Ints:
        whole, pieces = self._allocate(lambda tile: tile.face_starts.view(np.int32))
        for batch, piece in pieces:
            piece[:] = batch.patches[:, None]
        return whole

    def spread(self, at_vertices: Floats, at_sides: Floats, due: Bools, out: Floats) -> None:
        """Fill (corners, 3) `out`: every rim from (sides, samples, 3), and the inside of each
        patch that is `due` from (vertices, 3)."""
        rims, first = as_items(at_sides).reshape(len(self._firsts), -1), 0
        for tile, patches, _ in self._batches:
            pattern, last = tile.corner_verts, first + len(patches) * len(tile.uvs)
            piece, rows = out[first:last].reshape(len(patches), -1, 3), due[patches]
            inner = np.add.outer(self._firsts[patches[rows]], pattern.inner)
            piece[rows] = at_vertices.take(inner, axis=0, mode="clip")
            as_items(piece)[:, pattern.on_rim] = rims[patches].take(pattern.rim_index, axis=1)
            first = last

    def _vertices(self, pattern: Callable[[PatchTile], Pattern], head: Ints | None = None) -> Ints:
        whole, pieces = self._allocate(lambda tile: pattern(tile).inner, head)
        rims = self.side_verts.reshape(len(self._firsts), -1)
        for (tile, patches, _), piece in pieces:
            pattern(tile).repeat(self._firsts[patches], rims[patches], piece)
        return whole

    def _allocate(
        self, row_of: Callable[[PatchTile], Array], head: Array | None = None
    ) -> tuple[Array, Iterator[tuple[_Batch, Array]]]:
        """An array of `head` and then one row a patch, and each batch with its rows to fill."""
        rows = [row_of(batch.tile) for batch in self._batches]
        sizes = (len(row) * len(b.patches) for row, b in zip(rows, self._batches, strict=True))
        bounds = list(itertools.accumulate(sizes, initial=0 if head is None else len(head)))
        whole = np.empty(bounds[-1], rows[0].dtype)
        if head is not None:
            whole[: len(head)] = head
        spans = zip(self._batches, itertools.pairwise(bounds), strict=True)
        return whole, ((b, whole[slice(*span)].reshape(len(b.patches), -1)) for b, span in spans)
