"""Finding walls that are too thin to print, with a grid of rays along each axis."""

import itertools
import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, blocks, gather, ranges
from .shapes import Shape

_LEAST_RAYS, _MOST_RAYS = 16, 128  # along each side
_OFFSET = 0.4817  # of a step, which keeps the rays off the edges of regular meshes
_OPPOSITE = -0.9  # the cosine between the two sides of a wall. A wider wedge is only a ridge
_MISMATCH = (2 + 2 * _OPPOSITE) ** 0.5 + 1e-3  # the longest that the sum of their normals can be
_SQUARE_ON = 0.5  # the cosine from which a ray measures the wall that it enters
_LAYERS = 1024  # along an axis, for telling which faces are near each other
_LEAST_HITS = 3
_MOST_HITS = 2000  # that are looked at more closely
_RELIEF = 2.5  # times the least thickness: how far a line or a letter may stand out of a solid


class ThinWall(NamedTuple):
    thickness: float
    place: Floats


def find_thin_wall(shape: Shape, least: float) -> ThinWall | None:
    """A typical one of the places where a closed shape is under `least` thick.

    What stays close to thick material is relief, and no wall.
    """
    if not np.ptp(shape.box, axis=0).all():
        return None
    rays = _Rays(shape, least)
    if not rays.may_meet_walls():
        return None
    found, chords = zip(*(rays.cast(axis, rays.met(axis)) for axis in range(3)), strict=True)
    if len(walls := np.vstack(found)) < _LEAST_HITS:
        return None
    walls = walls[:: len(walls) // _MOST_HITS + 1]
    thick = _thick_nodes(chords, rays.counts)
    walls = walls[~_is_near(thick, walls[:, 1:], _RELIEF * least / rays.step)]
    if len(walls) < _LEAST_HITS:
        return None
    typical = walls[np.argsort(walls[:, 0])[len(walls) // 2]]
    return ThinWall(float(typical[0]), (typical[1:] + _OFFSET) * rays.step + shape.box[0])


class _Rays:
    """Places are in steps, so that the rays are at whole numbers."""

    def __init__(self, shape: Shape, least: float) -> None:
        self._shape, self._least, self._normals = shape, least, shape.facets.normals
        self._axes, size = np.ascontiguousarray(shape.points.T), np.ptp(shape.box, axis=0)
        # Rays that are closer than the thinnest wall would only meet the same walls again.
        self.counts: Ints = np.ceil(size / least).clip(_LEAST_RAYS, _MOST_RAYS).astype(np.int64)
        self.step: Floats = size / self.counts

    def may_meet_walls(self) -> bool:
        """Casts them at only the faces that could be sides of one. Most prints have few."""
        is_possible, count = ~self._is_roof(), 0
        # Finding those that the rays meet is a pass over all triangles.
        are_few = np.count_nonzero(is_possible) < max(2**13, len(is_possible) // 32)
        few = np.flatnonzero(is_possible) if are_few else None
        for axis in range(3):
            faces = few if few is not None else (met := self.met(axis))[is_possible[met]]
            if len(faces := self._opposed(axis, faces)):
                count += len(self.cast(axis, faces)[0])
            if count >= _LEAST_HITS:
                return True
        return False

    def met(self, axis: int) -> Ints:
        """The triangles that the rays along an axis may go through."""
        return np.flatnonzero(self._crosses[axis - 2] & self._crosses[axis - 1])

    def cast(self, axis: int, faces: Ints) -> tuple[Floats, Floats]:
        """(walls, 4) the thickness and place of each thin one, and the chords of `_thick_nodes`."""
        vertices = np.ascontiguousarray(gather(self._shape.triangles, faces).T, np.intp)
        order = (axis + 1) % 3, (axis + 2) % 3, axis
        corners = np.stack([self._in_steps(n, self._along(n, vertices)) for n in order], axis=1)
        which, hits = _hits(corners)
        faces = faces[which]
        squareness = -self._normals[axis].take(faces[:-1])
        enters = (np.diff(hits[:2]) == 0).all(axis=0) & (squareness > 0)
        lengths = np.diff(hits[2]) * self.step[axis]
        thickness = lengths * squareness
        thin = np.flatnonzero(enters & (thickness < self._least) & (squareness > _SQUARE_ON))
        near, far = (self._normals.take(faces[thin + n], axis=1) for n in range(2))
        thin = thin[(near * far).sum(axis=0) < _OPPOSITE]
        walls = np.column_stack([thickness[thin], np.roll(hits[:, thin], order[0], axis=0).T])
        # However a wall is turned, one axis crosses it in under √3 times its thickness.
        long = np.flatnonzero(enters & (lengths > self._least * 3**0.5))
        return walls, np.vstack([hits.take(long, axis=1), hits[2, long + 1]])

    def _is_roof(self) -> Bools:
        """(triangles,) whether each looks up, from too high over all that look down for a wall."""
        upwards = self._normals[2]
        under = gather(self._shape.triangles, np.flatnonzero(upwards < _MISMATCH - _SQUARE_ON))
        top = self._along(2, under).max(initial=-np.inf)
        return (upwards > _SQUARE_ON) & (self._shape.facets.lows > top + self._least / _SQUARE_ON)

    def _opposed(self, axis: int, faces: Ints) -> Ints:
        """Those of `faces` that may have another close behind them, which looks the other way."""
        facing = self._normals[axis].take(faces)
        fronts, backs = faces[facing < -_SQUARE_ON], faces[facing > _SQUARE_ON - _MISMATCH]
        count = math.inf
        while 2 * (len(fronts) + len(backs)) < count:  # for as long as it pays
            count = len(fronts) + len(backs)
            backs = self._facing_away(backs, fronts)
            fronts = self._facing_away(fronts, backs)
            if not len(fronts):
                return fronts
            reach = self._least / -float(self._normals[axis].take(fronts).max())
            front, back = self._layers(axis, fronts, reach), self._layers(axis, backs, 0)
            fronts, backs = fronts[_overlap(front, back)], backs[_overlap(back, front)]
        return np.concatenate([fronts, backs])

    def _facing_away(self, faces: Ints, others: Ints) -> Ints:
        """Those whose normals may be opposite to that of one of the `others`."""
        for values in self._normals:
            own, theirs = values.take(faces), values.take(others)
            low, high = -theirs.max(initial=-2) - _MISMATCH, _MISMATCH - theirs.min(initial=2)
            faces = faces[(low < own) & (own < high)]
        return faces

    def _layers(self, axis: int, faces: Ints, reach: float) -> Ints:
        """(2, faces) the first and last layer that each is in, or within `reach` before."""
        depths = self._along(axis, np.ascontiguousarray(gather(self._shape.triangles, faces).T))
        low, high = self._shape.box[:, axis]
        ends = np.array([depths.min(axis=0), depths.max(axis=0) + reach]) - low
        return np.minimum(ends * (_LAYERS / (high - low)), _LAYERS - 1).astype(np.intp)

    def _along(self, axis: int, vertices: Ints) -> Floats:
        return self._axes[axis].take(vertices, mode="clip")

    def _in_steps(self, axis: int, values: Floats) -> Floats:
        return (values - self._shape.box[0, axis]) / self.step[axis] - _OFFSET

    @cached_property
    def _crosses(self) -> Bools:
        """(3, triangles) whether each reaches across a whole number on each axis."""
        points, triangles = self._axes.T, self._shape.triangles
        cells = np.zeros((len(points), 4), np.uint8)  # looked up as one number
        for block, axis in itertools.product(blocks(len(points)), range(3)):
            cells[block, axis] = np.ceil(self._in_steps(axis, points[block, axis]))
        changes = np.empty(len(triangles), "<u4")
        for block in blocks(len(triangles), 8192):
            a, b, c = cells.view("<u4").take(triangles[block].T, mode="clip")
            changes[block] = (a ^ b) | (a ^ c)
        return np.array([(changes & 255 << 8 * axis) != 0 for axis in range(3)])


def _overlap(spans: Ints, others: Ints) -> Bools:
    """For (2, n) first and last layers, whether each has one in common with any of `others`."""
    starts, stops = (np.bincount(others[n] + n, minlength=_LAYERS + 1) for n in range(2))
    taken_before = np.append(0, ((starts - stops).cumsum() > 0).cumsum())
    return taken_before[spans[1] + 1] > taken_before[spans[0]]


def _thick_nodes(chords: Sequence[Floats], rays: Ints) -> Bools:
    """The crossings of the rays that lie in a chord along every axis.

    Those of an axis are (4, n): the two numbers of the ray, and where the chord starts and stops.
    """
    is_thick = np.ones(rays.tolist(), bool)
    for axis, (rows, columns, *depths) in enumerate(chords):
        nodes = is_thick.transpose((axis + 1) % 3, (axis + 2) % 3, axis)
        # With the rays end to end, runs of nodes are outside and inside in turn.
        ends = (rows * nodes.shape[1] + columns) * nodes.shape[2] + np.ceil(depths)
        runs = np.diff(np.maximum.accumulate(np.r_[0, ends.T.ravel(), nodes.size]).astype(np.intp))
        nodes &= (np.arange(len(runs)) % 2 == 1).repeat(runs).reshape(nodes.shape)
    return is_thick


def _is_near(nodes: Bools, places: Floats, reach: Floats) -> Bools:
    """For (n, 3) places, whether one of the `nodes` is in the cells within the (3,) `reach`."""
    starts = np.floor(places - reach).clip(0).astype(np.int64).tolist()
    stops = (np.ceil(places + reach) + 1).astype(np.int64).tolist()
    boxes = (tuple(map(slice, *ends)) for ends in zip(starts, stops, strict=True))
    return np.array([nodes[box].any() for box in boxes])


def _hits(corners: Floats) -> tuple[Ints, Floats]:
    """Where rays along the third axis meet (3, 3, n) triangles: which, and the (3, hits) places,
    in order along one ray after another.
    """
    faces: list[Ints] = [np.empty(0, np.intp)]
    places: list[Floats] = [np.empty((3, 0))]
    for block in blocks(corners.shape[2], 8192):
        which, found = _scanned(corners[:, :, block])
        faces.append(which + block.start)
        places.append(found)
    rows, columns, depths = hits = np.hstack(places)
    along = np.argsort((rows * _MOST_RAYS + columns) * (2 * _MOST_RAYS) + depths, kind="stable")
    return np.concatenate(faces)[along], hits.take(along, axis=1)


def _scanned(corners: Floats) -> tuple[Ints, Floats]:
    """As `_hits`, in no order: each triangle is cut along each row of rays."""
    a, b, c = corners[:, 0]
    ranks = np.array([(a > b, a > c), (b >= a, b > c), (c >= a, c >= b)]).sum(axis=1)
    ordered = np.empty(corners.shape)
    for rank, points in zip(ranks, corners, strict=True):
        places = rank * ordered[0].size + np.arange(len(a))
        for axis, values in enumerate(points):
            ordered.ravel()[places + axis * len(a)] = values
    faces, rows = _whole_numbers(ordered[0, 0], ordered[2, 0])
    first, middle, last = ordered.take(faces, axis=2)
    is_early = rows < middle[0]
    one = _at(first, last, rows)
    other = _at(np.where(is_early, first, middle), np.where(is_early, middle, last), rows)
    lines, columns = _whole_numbers(np.minimum(one[0], other[0]), np.maximum(one[0], other[0]))
    (depths,) = _at(one.take(lines, axis=1), other.take(lines, axis=1), columns)
    return faces[lines], np.array([rows[lines], columns, depths])


def _whole_numbers(lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
    """From each low up to its high, which is left out, as (which, number)."""
    starts, stops = np.ceil([lows, highs]).astype(np.int64)
    return ranges(starts, stops - starts)


def _at(starts: Floats, ends: Floats, values: Ints) -> Floats:
    """(k - 1, n) the other coordinates of (k, n) lines, where the first has these values."""
    return starts[1:] + (ends[1:] - starts[1:]) * ((values - starts[0]) / (ends[0] - starts[0]))
