"""The faces of a lattice that is cut along a rim, walled at its jumps or welded to itself.

Points are numbered with the samples first, row by row, and then the crossings. What is left of a
cell is a ring of 12 slots: each of its corners, between the crossings before and after it.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, by_cell, classes
from ..errors import NothingToDraw
from ..mesh.cut_lattice import CutLattice
from ..mesh.mesh_data import Attribute, Faces
from ..mesh.rim import edge_keys
from .crossings import Crossings, combined
from .domain import Domain
from .seams import Welds

_ABSENT = -1
_BEFORE, _CORNER, _AFTER = range(3)


class Stitched(NamedTuple):
    topology: CutLattice
    places: Floats
    """(n, 2) the coordinates of the last ones, which are crossings."""
    attributes: dict[str, Attribute]

    @property
    def nbytes(self) -> int:
        return self.topology.nbytes + self.places.nbytes


def stitch(
    domain: Domain, kept: Bools, rim: Crossings, walls: Crossings, welds: Welds, key: str
) -> Stitched:
    count, crossings = kept.size, combined(rim, walls)

    def places_of(points: Ints) -> Floats:
        is_crossing = points >= count
        places, chosen = domain.at(points * ~is_crossing), np.flatnonzero(is_crossing)
        for axis in 0, 1:  # numpy is slow along rows of two
            places[:, axis][chosen] = crossings.near[:, axis].take(points.take(chosen) - count)
        return places

    is_plain = kept.copy()
    is_plain.put(welds.pairs, False)
    is_plain.put(crossings.outer, False)  # beyond a pole or a wall, it is kept
    whole = by_cell(is_plain, np.logical_and)
    rings = _rings(by_cell(kept, np.logical_or) & ~whole, kept, crossings)
    merged = _merged(count, crossings, crossings.are_apart(domain), welds)

    triangles = np.empty((0, 3), int)
    if len(walls.inner):
        is_wall = rings >= count + len(rim.inner)
        is_pole = np.isin(rings, count + np.flatnonzero(kept.take(rim.outer)))
        has_wall = is_wall.any(axis=(1, 2)) & ~is_pole.any(axis=(1, 2))
        rings[has_wall] = _with_ends_closed(rings[has_wall])
        sides, side_sizes = _polygons(_walls(rings[has_wall], merged, domain), merged)
        triangles = _triangles(sides, side_sizes, places_of(merged[sides]))
    turn = -1 if welds.is_inside_out else 1
    tops, top_sizes = _polygons(_tops(rings)[:, ::turn], merged, may_repeat=bool(welds.pairs.size))
    points, sizes = np.append(tops, triangles), np.append(top_sizes, np.full(len(triangles), 3))
    if not (len(sizes) or whole.any()):
        raise NothingToDraw("The formula has a value at too few points to make a face")

    uvs = np.empty((len(points), 2), np.float32)
    for axis, values in enumerate(places_of(points).T):
        first, last = domain.ranges[axis]
        uvs[:, axis] = (values - first) / (last - first)
    others = Faces(merged.take(points), sizes.cumsum() - sizes, uvs)
    cut = CutLattice(whole, others, key, is_flipped=welds.is_inside_out)

    attributes = {}
    # Smooth shading would round off a wall, and average opposite normals across a twisted seam.
    is_sharp = np.arange(len(sizes)) >= len(top_sizes)
    if len(welds.twisted):
        is_sharp[np.repeat(np.arange(len(sizes)), sizes)[np.isin(points, welds.twisted)]] = True
    if is_sharp.any():
        attributes["sharp_face"] = Attribute("FACE", np.pad(is_sharp, (cut.cell_count, 0)))
    places = crossings.near.take(cut.points[cut.points.searchsorted(count) :] - count, axis=0)
    return Stitched(cut, places, attributes)


def _rings(cells: Bools, kept: Bools, crossings: Crossings) -> Ints:
    """(n, 4, 3) the points in the slots of these cells."""
    width, first = kept.shape[1], np.flatnonzero(cells)
    quads = (first + first // (width - 1))[:, None] + (0, 1, width + 1, width)
    # For each sample, the point at which the surface ends on the way right, up, left and down.
    step = crossings.outer - crossings.inner
    way = (abs(step) != 1) + 2 * (step < 0)
    samples = np.zeros(kept.size, np.int32)
    samples[quads.ravel()] = np.arange(1, quads.size + 1)
    ends = np.full((quads.size + 1, 4), _ABSENT, np.int32)
    points = kept.size + np.arange(len(step))
    ends.put((4 * samples[crossings.inner] + way)[::-1], points[::-1])  # the first on an edge wins
    rings, rows = np.empty((len(quads), 4, 3), np.int32), 4 * samples.take(quads)
    rings[..., _BEFORE] = ends.take(rows + np.array([1, 2, 3, 0]))
    rings[..., _CORNER] = np.where(kept.take(quads), quads, _ABSENT)
    rings[..., _AFTER] = ends.take(rows + np.arange(4))
    return rings


def _with_ends_closed(rings: Ints) -> Ints:
    """A wall that enters a cell and does not leave it spreads out to the opposite side."""
    is_cut = rings[..., _AFTER] != _ABSENT
    is_end = (is_cut.sum(axis=1) == 1) & (rings[..., _CORNER] != _ABSENT).all(axis=1)
    cell, side = np.nonzero(is_cut & is_end[:, None])
    for turn, slot in ((2, _AFTER), (3, _BEFORE)):
        rings[cell, (side + turn) % 4, slot] = rings[cell, (side + turn) % 4, _CORNER]
    return rings


def _tops(rings: Ints) -> Ints:
    """(n, 12) each run of corners from one crossing to the next, which is a face of its own."""
    starts = (np.ascontiguousarray(rings[..., _BEFORE].T) != _ABSENT).view(np.int8)
    for corner in range(1, 4):  # `cumsum` is slow along so short an axis
        starts[corner] += starts[corner - 1]
    is_whole = (np.ascontiguousarray(rings[..., _CORNER].T) != _ABSENT).all(axis=0)
    # A pole that enters a cell and does not leave it would be bridged, so that cell is left open.
    is_drawn, slots = ~(is_whole & (starts[-1] == 1)), rings.reshape(-1, 12)
    split = np.flatnonzero(starts[-1] > 1)
    runs = np.repeat((starts[:, split] % starts[-1, split]).T, 3, axis=1)
    tops = [slots.copy()]
    for run in range(1, starts[-1].max(initial=0)):
        tops.append(np.where(runs == run, slots[split], _ABSENT)[starts[-1, split] > run])
    tops[0][split] = np.where(runs == 0, slots[split], _ABSENT)
    return np.concatenate([tops[0].compress(is_drawn, axis=0), *tops[1:]])


def _walls(rings: Ints, merged: Ints, domain: Domain) -> Ints:
    """(n, 12) what lies between the tops of each cell."""
    walls = rings.copy()
    walls[..., _CORNER] = _ABSENT
    # A jump right on the border, as floor(x) has at x = 3, would leave a fin with no top.
    before, corners, after = np.moveaxis(merged[rings], 2, 0)
    is_bare = (before == corners) & np.roll(after == corners, -1, axis=1)
    is_kept = corners != _ABSENT
    (rows, columns), (row, column) = domain.shape, np.divmod(corners.T, len(domain.u))
    borders = row[0] == 0, column[1] == columns - 1, row[2] == rows - 1, column[3] == 0
    is_fin = is_bare & np.transpose(borders) & is_kept & np.roll(is_kept, -1, axis=1)
    walls[is_fin | np.roll(is_fin, 1, axis=1)] = _ABSENT
    return walls.reshape(-1, 12)


def _polygons(slots: Ints, merged: Ints, *, may_repeat: bool = False) -> tuple[Ints, Ints]:
    """The points of the faces with three different vertices or more, and how many each has."""
    vertices = merged.take(np.ascontiguousarray(slots.T))
    is_new = vertices != _ABSENT
    for slot in range(len(vertices) - 1):
        is_new[slot + 1 :] &= vertices[slot + 1 :] != vertices[slot]
    sizes = is_new.sum(axis=0)
    is_real = sizes >= 3
    if may_repeat:  # a side that folds can lay one face on another
        real = np.flatnonzero(is_real)
        sums = (vertices * is_new).sum(axis=0, dtype=np.int64)[real]
        _, kinds, counts = np.unique(sums, return_inverse=True, return_counts=True)
        if len(alike := real[counts[kinds] > 1]):
            faces = np.sort(np.where(is_new[:, alike], vertices[:, alike], _ABSENT), axis=0)
            order = np.lexsort(faces)
            is_real[alike[order[1:][~np.diff(faces[:, order]).any(axis=0)]]] = False
    return slots.ravel().compress((is_new & is_real).T.ravel()), sizes[is_real]


def _triangles(points: Ints, sizes: Ints, places: Floats) -> Ints:
    """(n, 3) for convex polygons. Where jumps meet, a wall is too far from flat to leave whole."""
    starts, triangles = np.cumsum(sizes) - sizes, [np.empty((0, 3), int)]
    left = np.empty((0, sizes.max(initial=0)), int)
    for size in range(left.shape[1], 2, -1):
        left = np.vstack([left, starts[sizes == size, None] + np.arange(size)])
        # Clip a corner beside a straight one first, so that no triangle lies along a cell's side.
        corners = places.T.take(left, axis=1)
        is_level = corners == np.roll(corners, 1, axis=2)
        is_straight = (is_level & np.roll(is_level, -1, axis=2)).any(axis=0)
        is_beside = np.roll(is_straight, 1, axis=1) | np.roll(is_straight, -1, axis=1)
        ear = (~is_straight * (1 + is_beside)).argmax(axis=1)
        left = np.take_along_axis(left, (ear[:, None] + np.arange(-1, size - 1)) % size, axis=1)
        triangles.append(left[~is_straight.all(axis=1), :3])
        left = np.delete(left, 1, axis=1)
    return points[np.vstack(triangles)]


def _merged(count: int, crossings: Crossings, is_apart: Bools, welds: Welds) -> Ints:
    """For each point, the one that stands for it. A last element leaves `_ABSENT` as it is."""
    merged = np.arange(count + len(crossings.inner) + 1, dtype=np.int32)
    pairs = welds.pairs
    while (merged[pairs[0]] != merged[pairs[1]]).any():
        lower = merged[pairs].min(axis=0)
        for samples in pairs:
            np.minimum.at(merged, samples, lower)
    inner, outer = merged[crossings.inner], merged[crossings.outer]
    edges = np.where(is_apart, edge_keys(inner, outer), _ABSENT)
    first, which = classes(edges)
    merged[count:-1] = np.where(is_apart, count + first[which], inner)
    merged[-1] = _ABSENT
    return merged
