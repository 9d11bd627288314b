"""The faces of one patch: a lattice, with triangles along any side that has collapsed."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..lattice import Lattice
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
        rows = np.add.outer(firsts, self.inner, out=out.reshape(len(firsts), -1))
        rows[:, self.on_rim] = rims.take(self.rim_index, axis=1)


class Tile(NamedTuple):
    corner_verts: Pattern
    corner_edges: Pattern
    edge_verts: Pattern
    """Of the inner edges alone."""
    face_starts: Ints
    uvs: Floats


def make_tile(samples: int, stride: int, collapsed: Bools, flipped: bool) -> Tile:
    """For a patch with (4,) `collapsed` sides, whose inner rows start `stride` vertices apart."""
    lattice, step = Lattice(samples, samples), samples - 1
    vertices = np.empty((1, samples, samples), np.int32)
    vertices[0, 1:-1, 1:-1] = np.add.outer(stride * np.arange(step - 1), np.arange(step - 1))
    for number, side in enumerate(sides_of(vertices)):
        side[:] = ~np.arange(number * samples, (number + 1) * samples)

    corner_verts, corner_edges, uvs = lattice.corner_verts, lattice.corner_edges, lattice.uvs
    # Corner k of a face on side k starts an edge that runs along that side.
    faces = sides_of(np.arange(lattice.face_count).reshape(1, step, step))
    rim_corners = 4 * np.concatenate(faces) + np.arange(4)[:, None]
    # Between two collapsed sides a face has no width, and its two inner edges are one.
    pinched = np.flatnonzero(collapsed & np.roll(collapsed, 1))
    pinched_faces = rim_corners[pinched, 0] // 4
    kept_edges, lost_edges = (corner_edges[4 * pinched_faces + (pinched + k) % 4] for k in (1, 2))

    is_inner = np.ones(2 * samples * step, bool)
    is_inner[corner_edges[rim_corners]] = is_inner[lost_edges] = False
    edges = is_inner.cumsum(dtype=np.int32) - 1
    edges[corner_edges[rim_corners]] = ~np.arange(4 * step).reshape(4, step)
    edges[lost_edges] = edges[kept_edges]

    # A quad becomes a triangle by losing the corner whose edge has no length.
    lost = rim_corners[collapsed].ravel()
    tips = lost - lost % 4 + (lost + 1) % 4
    uvs[tips] = (uvs[tips] + uvs[lost]) / 2
    is_kept = np.ones((lattice.face_count, 4), bool)
    is_kept.ravel()[lost] = is_kept[pinched_faces] = False
    sizes = np.full(lattice.face_count, 4, np.uint32)
    sizes[lost // 4], sizes[pinched_faces] = 3, 0
    sizes = sizes[sizes > 0]
    corners = outgoing = np.flatnonzero(is_kept)
    if flipped:  # list everything backwards, so each corner starts the edge that used to end at it
        outgoing, ends = np.roll(corners, 1), sizes.cumsum(dtype=int)
        outgoing[ends - sizes] = corners[ends - 1]
        corners, outgoing, sizes = corners[::-1], outgoing[::-1], sizes[::-1]
    return Tile(
        Pattern.of(vertices.take(corner_verts.take(corners))),
        Pattern.of(edges.take(corner_edges.take(outgoing))),
        Pattern.of(vertices.take(lattice.edges.compress(is_inner, axis=0)).ravel()),
        sizes.cumsum(dtype=np.uint32) - sizes,
        uvs.take(corners, axis=0),
    )
