"""Finding walls that are too thin to print, with a grid of rays along each axis."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, gather, ranges
from ..vectors import unit
from .shapes import Shape, bounds, normals

_LEAST_RAYS, _MOST_RAYS = 16, 128  # along each side
_OFFSET = 0.4817  # of a step, which keeps the rays off the edges of regular meshes
_OPPOSITE = -0.9  # the cosine between the two sides of a wall. A wider wedge is only a ridge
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
    low, high = bounds([shape])
    # Rays that are closer than the thinnest wall would only meet the same walls again.
    rays = np.ceil((high - low) / least).clip(_LEAST_RAYS, _MOST_RAYS).astype(np.int64)
    step = (high - low) / rays
    if not step.all():
        return None
    # In these coordinates the rays are at whole numbers.
    grid = shape._replace(points=((shape.points - low) / step - _OFFSET))
    crosses = _crosses_planes(grid)
    found, chords = [], []
    for axis in range(3):
        u, v = (axis + 1) % 3, (axis + 2) % 3
        chosen = np.flatnonzero(crosses[u] & crosses[v])
        faces, hits = _hits(grid.corners(chosen)[:, [u, v, axis]])
        facing = unit(normals(shape.corners(chosen[faces])))
        enters = (np.diff(hits[:2]) == 0).all(axis=0) & (facing[axis, :-1] < 0)
        is_wall = enters & ((facing[:, :-1] * facing[:, 1:]).sum(axis=0) < _OPPOSITE)
        lengths = np.diff(hits[2]) * step[axis]
        thickness = lengths * -facing[axis, :-1]
        thin = np.flatnonzero(is_wall & (thickness < least) & (facing[axis, :-1] < -0.5))
        found.append(np.column_stack([thickness[thin], np.roll(hits[:, thin], u, axis=0).T]))
        # However a wall is turned, one axis crosses it in under √3 times its thickness.
        long = np.flatnonzero(enters & (lengths > least * 3**0.5))
        chords.append(np.vstack([hits[:, long], hits[2, long + 1]]))
    if len(walls := np.vstack(found)) < _LEAST_HITS:
        return None
    walls = walls[:: len(walls) // _MOST_HITS + 1]
    walls = walls[~_is_near(_thick_nodes(chords, rays), walls[:, 1:], _RELIEF * least / step)]
    if len(walls) < _LEAST_HITS:
        return None
    typical = walls[np.argsort(walls[:, 0])[len(walls) // 2]]
    return ThinWall(float(typical[0]), (typical[1:] + _OFFSET) * step + low)


def _thick_nodes(chords: list[Floats], rays: Ints) -> Bools:
    """The crossings of the rays that lie in a chord along every axis.

    Those of an axis are (4, n): the two numbers of the ray, and where the chord starts and stops.
    """
    counts = np.zeros(rays.tolist(), np.uint8)
    for axis, each in enumerate(chords):
        which, depths = _whole_numbers(each[2], each[3])
        rows, columns = each[:2].astype(np.intp)[:, which]
        counts.transpose((axis + 1) % 3, (axis + 2) % 3, axis)[rows, columns, depths] += 1
    return counts == 3


def _crosses_planes(grid: Shape) -> Bools:
    """(3, triangles) whether each reaches across a whole number on each axis, from 0 to 255."""
    cells = np.zeros((len(grid.points), 4), np.uint8)  # looked up as one number
    for axis, values in enumerate(grid.points.T):
        cells[:, axis] = np.ceil(values)
    a, b, c = gather(cells.view(np.uint32).ravel(), grid.triangles).T
    changes = (a ^ b) | (a ^ c)
    return np.ascontiguousarray(changes.view(np.uint8).reshape(-1, 4).T[:3]) != 0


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
    faces, rows = _whole_numbers(corners[:, 0].min(axis=0), corners[:, 0].max(axis=0))
    first, middle, last = corners.take(faces, axis=2)
    first, middle = _in_order(first, middle)
    middle, last = _in_order(middle, last)
    first, middle = _in_order(first, middle)
    is_early = rows < middle[0]
    one = _at(first, last, 0, rows)
    other = _at(np.where(is_early, first, middle), np.where(is_early, middle, last), 0, rows)
    lines, columns = _whole_numbers(np.minimum(one[1], other[1]), np.maximum(one[1], other[1]))
    depths = _at(one.take(lines, axis=1), other.take(lines, axis=1), 1, columns)[2]
    hits = np.array([rows[lines], columns, depths])
    along = np.lexsort(hits[::-1])
    return faces[lines][along], hits.take(along, axis=1)


def _in_order(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Of each pair of (3, n) points, the earlier along the first axis, and the later."""
    is_swapped = b[0] < a[0]
    return np.where(is_swapped, b, a), np.where(is_swapped, a, b)


def _whole_numbers(lows: Floats, highs: Floats) -> tuple[Ints, Ints]:
    """From each low up to its high, which is left out, as (which, number)."""
    starts, stops = np.ceil([lows, highs]).astype(np.int64)
    return ranges(starts, stops - starts)


def _at(starts: Floats, ends: Floats, axis: int, values: Ints) -> Floats:
    """(3, n) where each line has its value along `axis`."""
    return starts + (ends - starts) * ((values - starts[axis]) / (ends[axis] - starts[axis]))
