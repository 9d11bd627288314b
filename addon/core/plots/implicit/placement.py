"""Moves the vertices of a net onto the surface, and onto its creases."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, blocks
from ...vectors import squared, unit
from .box import Box
from .cases import CORNERS, EDGES
from .field import Field
from .net import Net

_TOLERANCE = 0.003  # of a cell
_NEWTON_STEPS, _BISECTIONS = 8, 16
_REACH = 1.5  # cells that a vertex may move
_NARROWING = 0.6  # of the step in value across an edge. A root gets below it; a pole or jump cannot
_LEAST_BEND = 0.02  # of the largest eigenvalue: about 16 degrees between two planes
_PARTING = 0.002  # of the way back to its own cell, so that no two vertices meet at a corner


class Placed(NamedTuple):
    points: Floats
    gradients: Floats
    is_found: Bools


def project(field: Field, box: Box, starts: Floats, free: Bools | None = None) -> Placed:
    """Newton's method. `free` is (3, n): the axes along which each may move, if not all."""
    kind, count = starts.dtype, starts.shape[1]
    points, gradients, is_found = starts.copy(), np.empty_like(starts), np.zeros(count, bool)
    tolerance = (_TOLERANCE * float(box.cell.min())) ** 2

    def step(chosen: slice | Ints) -> None:
        values, slopes = field.with_gradient(points[:, chosen])
        gradients[:, chosen] = slopes
        if free is not None:
            slopes *= free[:, chosen]
        shares = values / squared(slopes)
        slopes *= shares
        points[:, chosen] -= slopes
        is_found[chosen] = shares * values < tolerance

    for block in blocks(count, 2**14):
        step(block)
        step(block)
    pending = np.flatnonzero(~is_found)
    for _ in range(_NEWTON_STEPS - 2):
        if len(pending):
            step(pending)
            pending = pending[~is_found[pending]]
    low, high, cell = box.low.astype(kind), box.high.astype(kind), box.cell.astype(kind)
    for block in blocks(count, 2**14):
        moved = points[:, block]
        is_found[block] &= squared((moved - starts[:, block]) / cell) < _REACH**2
        within = np.minimum(np.maximum(moved, low), high)
        is_found[block] &= squared(within - moved) < tolerance
        moved[:] = within
    return Placed(points, gradients, is_found)


def bisect(field: Field, ends: Floats, *, only_to_tell: bool = False) -> tuple[Floats, Bools]:
    """Where the sign changes between (2, 3, n) `ends`, and whether that is a root.

    With `only_to_tell`, it stops as soon as it knows the second, and the first is of no use.
    """
    near, step, (at_near, at_far) = ends[0], ends[1] - ends[0], map(field.values, ends)
    is_root = np.zeros(len(at_near), bool)
    first_gap, pending = np.abs(at_near - at_far), np.arange(len(is_root))
    for _ in range(_BISECTIONS):
        step /= 2
        found = field.values(near + step)
        is_short = (found < 0) == (at_near < 0)
        near = near + step * is_short
        at_near, at_far = np.where(is_short, found, at_near), np.where(is_short, at_far, found)
        gap = np.abs(at_near - at_far)
        first_gap = np.where(np.isfinite(first_gap), first_gap, gap)
        is_narrow = gap < _NARROWING * first_gap
        is_root[pending] |= is_narrow
        if only_to_tell:
            left = near, step, at_near, at_far, first_gap, pending
            near, step, at_near, at_far, first_gap, pending = (
                each.compress(~is_narrow, axis=-1) for each in left
            )
            if not len(pending):
                break
    return near + step / 2, is_root


def fit(field: Field, box: Box, net: Net, chosen: Ints, free: Bools, *, is_closed: bool) -> Placed:
    """The slow way: where the tangent planes on a vertex's edges meet, as in dual contouring.

    In the result, `is_found` says that it lies on a crease.
    """
    is_crossed = net.edges[chosen, None] >> np.arange(len(EDGES)) & 1 == 1
    owners, edges = np.nonzero(is_crossed & np.repeat(free.T, 4, axis=1))
    corners = net.cells[:, None, chosen[owners]] + CORNERS[np.array(EDGES)[edges]].T
    ends = box.at(corners).transpose(1, 0, 2)
    crossings, is_root = bisect(field, ends)
    outward = (ends[1] - ends[0]) * np.where(field.values(ends[0]) < 0, 1, -1)
    normals = unit(field.with_gradient(crossings)[1])
    normals = np.where(is_root & (squared(normals) > 0.5), normals, unit(outward))

    def total(values: Floats) -> Floats:
        return np.array([np.bincount(owners, row, len(chosen)) for row in values])

    weights = np.where(is_root | is_closed, 1, 1e-9)
    mean = total(crossings * weights) / total(weights[None])
    offsets, planes = crossings - mean[:, owners], normals * free[:, owners] * weights
    moments = total((planes[:, None] * planes).reshape(9, -1)).T.reshape(-1, 3, 3)
    sizes, axes = np.linalg.eigh(moments)
    is_firm = sizes > _LEAST_BEND * sizes[:, -1:]
    pulls = np.einsum("nij,in->nj", axes, total(planes * (planes * offsets).sum(axis=0)))
    moves = np.einsum("nij,nj->in", axes, np.where(is_firm, pulls / sizes, 0)) * free
    is_near = squared(moves / box.cell) < 2 * _REACH**2
    points, gradients, is_found = project(field, box, mean + moves * is_near, free)

    order = np.lexsort((squared(offsets) / weights**2, owners))
    nearest = order[np.searchsorted(owners, np.arange(len(chosen)))]
    is_found &= squared((points - mean) / box.cell) < 4 * _REACH**2
    points = np.where(is_found, points, crossings[:, nearest])
    points += _PARTING * (net.starts(box, chosen, float) - points)
    gradients = np.where(is_found, unit(gradients), normals[:, nearest])
    return Placed(points, gradients, is_firm[:, 1] & field.may_crease)
