"""The faces of one patch: a lattice, with triangles along any side that has collapsed."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, row_blocks
from ..mesh.lattice import Lattice
from .patches import sides_of


class Pattern(NamedTuple):
    """Indices that every patch of a kind repeats: inner ones with an offset, the rest by table."""

    inner: Ints
    """(n,) counted from the patch's first inner element. Meaningless at `on_rim`."""
    on_rim: Ints
    """The places in `inner` that are on the rim."""
    rim_index: Ints
    """How far round the rim each of those is."""

    @classmethod
    def of(cls, indices: Ints) -> "Pattern":
        """From indices in which ~k stands for element k of the rim."""
        on_rim = np.flatnonzero(indices < 0)
        return cls(indices, on_rim, ~indices[on_rim])

    def repeat(self, firsts: Ints, rims: Ints, out: Ints) -> None:
        """Fill `out` for patches with (patches,) `firsts` and (patches, rim) `rims`."""
        for block in row_blocks(len(firsts), len(self.inner) // 4 + 1):
            rows = np.add.outer(firsts[block], self.inner, out=out[block])
            rows[:, self.on_rim] = rims[block].take(self.rim_index, axis=1)


class PatchTile(NamedTuple):
    corner_verts: Pattern
    corner_edges: Pattern
    edge_verts: Pattern
    """Of the inner edges alone."""
    face_starts: Ints
    uvs: Floats


class Tiler:
    """Makes the tiles of patches whose inner rows start `stride` vertices apart."""

    def __init__(self, samples: int, stride: int) -> None:
        lattice, step = Lattice(samples, samples), samples - 1
        vertices = np.empty((1, samples, samples), np.int32)
        vertices[0, 1:-1, 1:-1] = np.add.outer(stride * np.arange(step - 1), np.arange(step - 1))
        for number, side in enumerate(sides_of(vertices)):
            side[:] = ~np.arange(number * samples, (number + 1) * samples)
        self._corner_verts = vertices.take(lattice.corner_verts)
        self._edge_verts = vertices.take(lattice.edges)
        self._corner_edges, self._uvs = lattice.corner_edges, lattice.uvs
        # Corner k of a face on side k starts an edge that runs along that side.
        faces = sides_of(np.arange(lattice.face_count).reshape(1, step, step))
        self._rim_corners = 4 * np.concatenate(faces) + np.arange(4)[:, None]

    def tile(self, collapsed: Bools, flipped: bool) -> PatchTile:
        """For a patch with (4,) `collapsed` sides."""
        # Between two collapsed sides a face has no width, and its two inner edges are one.
        pinched = np.flatnonzero(collapsed & collapsed[[3, 0, 1, 2]])
        pinched_faces = self._rim_corners[pinched, 0] // 4
        kept, merged = (self._corner_edges[4 * pinched_faces + (pinched + k) % 4] for k in (1, 2))

        rim_edges = self._corner_edges[self._rim_corners.ravel()]
        is_inner = np.ones(len(self._edge_verts), bool)
        is_inner[rim_edges] = is_inner[merged] = False
        edges = is_inner.cumsum(dtype=np.int32) - 1
        edges[rim_edges] = ~np.arange(len(rim_edges))
        edges[merged] = edges[kept]
        verts, edges, uvs = self._corner_verts, edges.take(self._corner_edges), self._uvs

        sizes = np.full(len(verts) // 4, 4, np.uint32)
        if collapsed.any():  # a quad becomes a triangle by losing the corner of its empty edge
            lost = self._rim_corners[collapsed].ravel()
            tips, uvs = lost - lost % 4 + (lost + 1) % 4, uvs.copy()
            uvs[tips] = (uvs[tips] + uvs[lost]) / 2
            is_kept = np.ones(len(verts), bool)
            is_kept[lost] = is_kept.reshape(-1, 4)[pinched_faces] = False
            verts, edges, uvs = verts[is_kept], edges[is_kept], uvs.compress(is_kept, axis=0)
            sizes[lost // 4] = 3
            sizes = np.delete(sizes, pinched_faces)
        if flipped:  # list everything backwards: each corner starts the edge that ended at it
            incoming, ends = np.roll(edges, 1), sizes.cumsum(dtype=int)
            incoming[ends - sizes] = edges[ends - 1]
            verts, edges = verts[::-1].copy(), incoming[::-1].copy()
            uvs, sizes = uvs[::-1].copy(), sizes[::-1]
        inner_edges = Pattern.of(self._edge_verts.compress(is_inner, axis=0).ravel())
        starts = sizes.cumsum(dtype=np.uint32) - sizes
        return PatchTile(Pattern.of(verts), Pattern.of(edges), inner_edges, starts, uvs)
