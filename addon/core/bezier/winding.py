"""Turns patches so that neighbours agree, and so that each connected part faces outward."""

from collections.abc import Callable

import numpy as np

from ..arrays import Bools, Floats, Ints, row_blocks
from .evaluation import Parameters, grid_crosses, grid_points
from .patches import Patches
from .rational import crosses_at, points_at, square_grid

# Gauss-Legendre quadrature, which is exact for the volume under a bicubic patch.
_ROOTS, _WEIGHTS = np.polynomial.legendre.leggauss(5)
_NODES = tuple((_ROOTS + 1) / 2)


def walk(seam_of: Ints, against: Bools) -> tuple[Ints, Bools]:
    """For each patch: its connected part, and whether it is wound against that part's first."""
    order = np.argsort(seam_of, kind="stable")
    linked = (seam_of[order[1:]] == seam_of[order[:-1]]) & (seam_of[order[1:]] >= 0)
    a, b = order[:-1][linked], order[1:][linked]
    count = len(seam_of) // 4
    # Flat lists, since a list for each patch would keep Python's garbage collector busy.
    ends = np.column_stack([a, b]).ravel() // 4
    order = np.argsort(ends, kind="stable")
    bounds = np.bincount(ends + 1, minlength=count + 1).cumsum().tolist()
    neighbours = ends[order ^ 1].tolist()
    # Neighbours agree when they run their seam in opposite directions.
    clashes = (against[a] == against[b])[order // 2].tolist()

    part, turned = [-1] * count, [False] * count
    for first in range(count):
        if part[first] < 0:
            part[first], queue = first, [first]
            for patch in queue:
                for link in range(bounds[patch], bounds[patch + 1]):
                    if part[other := neighbours[link]] < 0:
                        part[other], turned[other] = first, turned[patch] != clashes[link]
                        queue.append(other)
    return np.unique(part, return_inverse=True)[1], np.array(turned)


def outward_flips(patches: Patches, part: Ints, turned: Bools) -> Bools:
    """Which patches to flip, given what `walk` found.

    If no part overhangs, as in a landscape, all face up. Otherwise each faces away from its middle.
    """
    unit = patches.points - patches.points[0] * (patches.all_weights != 0)[:, None]
    unit /= np.abs(unit).max() or 1
    areas = _at_nodes(patches, unit, grid_crosses, crosses_at)
    areas *= np.outer(np.outer(_WEIGHTS / 2, _WEIGHTS / 2), np.where(turned, -1, 1))

    def by_part(values: Floats) -> Floats:
        return np.bincount(part, values.sum(axis=0)).astype(float)

    sizes = np.sqrt(np.einsum("a...,a...", areas, areas))
    noise = 1e-9 * by_part(sizes)
    for axis in (2, 1, 0):
        net, gross = by_part(areas[axis]), by_part(np.abs(areas[axis]))
        if (np.abs(net) > 0.999 * gross + noise).all():
            return turned ^ (net < 0)[part]

    points = _at_nodes(patches, unit, grid_points, points_at)
    sizes += np.finfo(float).tiny
    middles = np.stack([by_part(sizes * points[axis]) for axis in range(3)], axis=1)
    # A flat lid encloses nothing, so let the middle of the whole model break the tie.
    middles = 0.999 * middles / by_part(sizes)[:, None] + 0.001 * middles.sum(0) / sizes.sum()
    volumes = by_part(np.einsum("a...,a...", points - middles[part].T[:, None], areas))
    return turned ^ (volumes < 0)[part]


def _at_nodes(
    patches: Patches,
    points: Floats,
    polynomial: Callable[[Floats, Parameters], Floats],
    rational: Callable[[Floats, Floats, Floats], Floats],
) -> Floats:
    """(3, nodes, patches) what one of the two gives, with the control points at (slots, 3)."""
    values = np.empty((3, len(_NODES) ** 2, len(patches)))
    for members, slots in patches.groups:
        for block in row_blocks(len(members), 3 * len(_NODES) ** 2):
            nets = points.take(slots[block], axis=0)
            if patches.weights is None:
                found = polynomial(nets, _NODES)
            else:
                weights = patches.weights[slots[block]]
                found = rational(nets, weights, square_grid(np.array(_NODES))).T
            values[..., members[block]] = found.reshape(3, -1, len(nets))
    return values
