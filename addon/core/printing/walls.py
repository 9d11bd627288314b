"""A wall of a stated thickness on an open surface."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints, numbered
from ..connectivity import components
from ..mesh.rim import undirected_keys
from ..vectors import unit
from .shapes import Shape, joined, normals
from .shells import label_shells
from .soundness import proper, welded

_LEAST_COSINE = 0.5  # at a sharper crease, the wall thins rather than growing a spike


def thickened(shape: Shape) -> tuple[Shape, Floats]:
    """The shape with its open shells closed, and the (n, 3) way that each point has to move for
    a wall one unit thick. That is behind the surface or, if it has no one back, half on each side.
    """
    shape = replace(shape, triangles=proper(welded(shape.points, shape.triangles)))
    labels, count = label_shells(shape.triangles, len(shape.points))
    _, is_rim, is_turned = _neighbours(shape.triangles)
    has_rim, is_one_sided = (
        np.bincount(labels.repeat(3), flags, count)[labels] > 0 for flags in (is_rim, is_turned)
    )
    is_open = has_rim | is_one_sided
    closed = replace(shape, triangles=shape.triangles[~is_open]).compact()
    if not is_open.any():
        return closed, np.zeros(closed.points.shape)
    shell, moves = _shell(replace(shape, triangles=shape.triangles[is_open]), is_one_sided[is_open])
    return joined([closed, shell]), np.vstack([np.zeros(closed.points.shape), moves])


def _shell(surface: Shape, is_one_sided: Bools) -> tuple[Shape, Floats]:
    """Each corner has a front and a back copy. Those that meet across an edge are one vertex, so
    the front of a Möbius strip runs on into its back.
    """
    count = surface.triangles.size
    others, is_rim, is_turned = _neighbours(surface.triangles)
    own = np.flatnonzero(~is_rim)
    # The corner of the neighbour that is at the start of this side, then at its end.
    turned, other = is_turned[own], others[own]
    across = np.where(turned, [other + count, _next(other) + count], [_next(other), other])
    links = np.column_stack([np.append(own, _next(own)), across.ravel()])
    roots = components(np.vstack([links, (links + count) % (2 * count)]), 2 * count)
    is_root = roots == np.arange(2 * count)
    vertices = numbered(is_root)[roots]

    front, back = vertices.reshape(2, -1)
    start = np.flatnonzero(is_rim)
    rim = np.column_stack([front[_next(start)], front[start], back[start], back[_next(start)]])
    faces = front.reshape(-1, 3), back.reshape(-1, 3)[:, ::-1], rim[:, :3], rim[:, [0, 2, 3]]
    places = np.tile(surface.triangles.ravel(), 2)[is_root]
    shares = np.where(is_one_sided.repeat(3), 0.5, [[0], [1]]).ravel()[is_root]
    moves = _offsets(surface, vertices) * shares
    return replace(surface, points=surface.points[places], triangles=np.vstack(faces)), moves.T


def _offsets(surface: Shape, vertices: Ints) -> Floats:
    """(3, vertices) that move the faces around each by one unit, given those of all the copies."""
    corners = surface.corners()
    sides = [unit(corners[(n + 1) % 3] - corners[n]) for n in range(3)]
    cosines = [-(sides[n] * sides[n - 1]).sum(axis=0) for n in range(3)]
    angles = np.tile(np.arccos(np.clip(cosines, -1, 1)).T.ravel(), 2)
    facing = (unit(normals(corners))).repeat(3, axis=1)
    sums: Floats = np.array(
        [np.bincount(vertices, np.append(n, -n) * angles) for n in facing], float
    )
    cosine = np.linalg.norm(sums, axis=0) / np.maximum(np.bincount(vertices, angles), 1e-30)
    return unit(sums) / np.maximum(cosine, _LEAST_COSINE)


def _neighbours(triangles: Ints) -> tuple[Ints, Bools, Bools]:
    """For the side that starts at each corner: the other side along its edge, whether there is
    not exactly one, and whether that runs the same way.
    """
    starts, ends = triangles.ravel(), np.roll(triangles, -1, axis=1).ravel()
    keys = undirected_keys(starts, ends)
    order = np.argsort(keys, kind="stable")
    is_same = np.pad(np.diff(keys[order]) == 0, 1)
    pairs = np.flatnonzero(is_same[1:-1] & ~is_same[:-2] & ~is_same[2:])
    others = np.full(len(starts), -1)
    others[order[pairs]], others[order[pairs + 1]] = order[pairs + 1], order[pairs]
    return others, others < 0, (others >= 0) & (starts == starts[others])


def _next(corners: Ints) -> Ints:
    return corners - corners % 3 + (corners + 1) % 3
