"""The faces of a lattice that is cut along a rim or welded to itself.

Points are numbered with the samples first, row by row, and then the crossings.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import GridformError
from ..lattice import Lattice
from ..mesh import Attribute, Faces
from .crossings import Crossings
from .domain import Domain
from .seams import Welds

_ABSENT = -1


class Stitched(NamedTuple):
    faces: Faces
    sources: Ints
    """(vertices,) the point that each one is, in ascending order."""
    attributes: dict[str, Attribute]

    @property
    def nbytes(self) -> int:
        return 13 * len(self.faces.corner_verts) + self.sources.nbytes


def stitch(domain: Domain, kept: Bools, crossings: Crossings, welds: Welds, key: str) -> Stitched:
    rows, columns = domain.shape
    lattice, turn = Lattice(columns, rows), slice(None, None, -1 if welds.is_inside_out else 1)
    is_plain = kept.copy()
    is_plain.put(welds.pairs, False)
    is_plain.put(crossings.outer, False)  # beyond a pole, it is kept
    whole = _cells(is_plain, np.logical_and)
    all_quads = lattice.quads
    quads = all_quads.compress(whole, axis=0)[:, turn]
    quad_uvs = lattice.uvs.reshape(-1, 4, 2).compress(whole, axis=0)[:, turn]

    others = all_quads.compress(_cells(kept, np.logical_or) & ~whole, axis=0)
    outlines = _outlines(others, kept, crossings)[:, turn]
    merged = _merged(kept.size, crossings, welds)[outlines]
    is_corner = outlines != _ABSENT
    for slot in range(1, outlines.shape[1]):
        is_corner[:, slot] &= (merged[:, :slot] != merged[:, slot, None]).all(axis=1)
    real = np.flatnonzero(is_corner.sum(axis=1) >= 3)
    if welds.pairs.size:  # a side that folds can lay one face on another
        vertices = np.sort(np.where(is_corner, merged, _ABSENT)[real], axis=1)
        real = np.sort(real[np.unique(vertices, axis=0, return_index=True)[1]])
    outlines, merged, is_corner = outlines[real], merged[real], is_corner[real]
    if not len(quads) + len(outlines):
        raise GridformError("The formula has a value at too few points to make a face")

    corners = np.concatenate([quads.ravel(), merged[is_corner]])
    is_used = np.zeros(kept.size + len(crossings.inner), bool)
    is_used[corners] = True
    sizes = np.concatenate([np.full(len(quads), 4), is_corner.sum(axis=1)])
    places = coordinates_of(outlines[is_corner], domain, crossings)
    uvs = (places - domain.first) / (domain.last - domain.first)
    faces = Faces(
        (np.cumsum(is_used, dtype=np.int32) - 1).take(corners),
        (np.cumsum(sizes) - sizes).astype(np.uint32),
        np.concatenate([quad_uvs.reshape(-1, 2), uvs], dtype=np.float32),
        key=key,
    )
    attributes = {}
    if len(welds.twisted):  # smooth shading across it would average opposite normals
        is_sharp = np.append(np.zeros(len(quads), bool), np.isin(outlines, welds.twisted).any(1))
        attributes["sharp_face"] = Attribute("FACE", is_sharp)
    return Stitched(faces, np.flatnonzero(is_used), attributes)


def coordinates_of(points: Ints, domain: Domain, crossings: Crossings) -> Floats:
    """(n, 2)"""
    count = len(domain.u) * len(domain.v)
    coordinates = domain.at(points % count)
    coordinates[points >= count] = crossings.near[points[points >= count] - count]
    return coordinates


def _cells(samples: Bools, combine: np.ufunc) -> Bools:
    pairs = combine(samples[:-1], samples[1:])
    return combine(pairs[:, :-1], pairs[:, 1:]).ravel()


def _outlines(quads: Ints, kept: Bools, crossings: Crossings) -> Ints:
    """(n, 12) the points around what is left of each quad: each corner between its crossings."""
    before, after = (
        _crossing_on(quads, np.roll(quads, turn, axis=1), crossings, kept.size) for turn in (1, -1)
    )
    points = np.stack([before, np.where(kept.take(quads), quads, _ABSENT), after], axis=2)

    # Each run of corners from one crossing to the next is a face of its own.
    starts = np.cumsum(before != _ABSENT, axis=1)
    runs = starts % np.maximum(starts[:, -1:], 1)
    # A pole that enters a cell and does not leave it would be bridged, so that cell is left open.
    runs[(starts[:, -1] == 1) & kept.take(quads).all(axis=1)] = _ABSENT
    faces = (
        np.where(runs[..., None] == run, points, _ABSENT)[(runs == run).any(axis=1)]
        for run in range(4)
    )
    return np.concatenate(list(faces), dtype=np.int32).reshape(-1, 12)


def _crossing_on(start: Ints, end: Ints, crossings: Crossings, count: int) -> Ints:
    """The point at which the surface ends on the way from each sample to the next, if it does."""
    names = np.append(crossings.inner.astype(np.int64) * count + crossings.outer, count**2)
    wanted, order = start.astype(np.int64) * count + end, np.argsort(names)
    found = order[np.searchsorted(names, wanted, sorter=order)]
    return np.where(names[found] == wanted, count + found, _ABSENT)


def _merged(count: int, crossings: Crossings, welds: Welds) -> Ints:
    """For each point, the one that stands for it. A last element leaves `_ABSENT` as it is."""
    merged = np.arange(count + len(crossings.inner) + 1, dtype=np.int32)
    pairs = welds.pairs
    while (merged[pairs[0]] != merged[pairs[1]]).any():
        lower = merged[pairs].min(axis=0)
        for samples in pairs:
            np.minimum.at(merged, samples, lower)
    inner, outer = merged[crossings.inner], merged[crossings.outer]
    edges = np.where(crossings.is_apart, inner.astype(np.int64) * count + outer, _ABSENT)
    _, first, which = np.unique(edges, return_index=True, return_inverse=True)
    merged[count:-1] = np.where(crossings.is_apart, count + first[which], inner)
    merged[-1] = _ABSENT
    return merged
