"""Keeps the joins that started smooth so, by moving the handles on either side of them."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..cache import remember
from .network import Network, side_slots

_SLACK = 0.02  # how far from straight a rounded file may leave a pair of handles, in their length
_MAX_ROUNDS = 100


class _Rules(NamedTuple):
    handles: Ints
    """(2, n) the points before and after each joint, across its seam."""
    joints: Ints
    """(n,)"""
    shares: Floats
    """(n, 1) how far along from the first handle to the second the joint lies."""
    ring: Ints
    """(m,) the points next to a pole at which the surface is smooth."""
    poles: Ints
    """(m,) the pole of each."""

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)


def keep_smooth(network: Network, points: Floats) -> Floats:
    """(points, 3) with each joint back in line with its handles. Creases are left alone.

    A joint carries its handles along, and a handle swings the one opposite. Only movement from the
    rest positions is corrected, so a cage that nobody has touched stays exactly as it is.
    """
    rules = remember(("bezier smoothing", network.patches.key), lambda: _rules(network))
    moves = points - network.rest
    if not moves.any():
        return points
    enough, (before, after) = 1e-7 * np.abs(moves).max(), rules.handles
    _level_poles(network.rest, moves, rules)
    handles = rules.handles.ravel()
    loads = np.maximum(np.bincount(handles, minlength=len(moves)), 1)
    # Where seams cross, a handle answers to two of them, and to joints that are handles too.
    for _ in range(_MAX_ROUNDS):
        gaps = moves[rules.joints] - moves[before] - rules.shares * (moves[after] - moves[before])
        if np.abs(gaps).max(initial=0) <= enough:
            break
        for axis, gap in enumerate(gaps.T):
            moves[:, axis] += np.bincount(handles, np.tile(gap, 2), len(moves)) / loads
    return network.rest + moves


def _level_poles(rest: Floats, moves: Floats, rules: _Rules) -> None:
    """Put the ring round each pole in one plane with it, tilted as the ring has been."""
    ring, poles = rules.ring, rules.poles
    if len(ring):
        spokes = rest[ring] - rest[poles] + moves[ring] - _mean_by(poles, moves[ring])
        normals = _plane_normals(poles, spokes)
        spokes -= normals * (spokes * normals).sum(axis=1, keepdims=True)
        levelled = rest[poles] + moves[poles] + spokes - rest[ring]
        was_moved = _mean_by(poles, np.abs(moves[ring]) + np.abs(moves[poles])).any(axis=1)
        moves[ring[was_moved]] = levelled[was_moved]


def _mean_by(labels: Ints, values: Floats) -> Floats:
    """For each row of (n, k) `values`, the mean of all those with its label."""
    sums = np.stack([np.bincount(labels, column)[labels] for column in values.T], axis=1)
    return sums / np.bincount(labels)[labels, None]


def _plane_normals(labels: Ints, offsets: Floats) -> Floats:
    """For each of (n, 3) `offsets`, the normal of the plane nearest all those with its label."""
    products = (offsets[:, :, None] * offsets[:, None]).reshape(-1, 9)
    return np.linalg.eigh(_mean_by(labels, products).reshape(-1, 3, 3))[1][..., 0]


def _rules(network: Network) -> _Rules:
    rest, seam_of = network.rest, network.seam_of
    against = network.against[:, None]
    rims, insides = (
        network.point_of[np.where(against, *side_slots(network.patches, depth)[::-1])]
        for depth in (0, 1)
    )
    followers = np.setdiff1d(np.flatnonzero(seam_of >= 0), network.leaders)
    leaders = network.leaders[seam_of[followers]]
    joints, before, after = rims[leaders], insides[leaders], insides[followers]

    # A seam is smooth if one ratio puts all of its joints on the lines between their handles.
    spans, reaches = rest[after] - rest[before], rest[joints] - rest[before]
    lengths = (spans**2).sum(axis=(1, 2))
    shares = (spans * reaches).sum(axis=(1, 2)) / np.where(lengths, lengths, 1)
    errors = ((reaches - shares[:, None, None] * spans) ** 2).sum(axis=(1, 2))
    shorter = np.minimum(shares, 1 - shares)
    smooth = (shorter > 0) & (errors <= (_SLACK * shorter) ** 2 * lengths)
    smooth &= (joints == rims[followers]).all(axis=1)  # not across a change of degree
    depths = network.patches.sizes[:, [0, 1, 0, 1]].ravel()
    smooth &= (depths[leaders] > 2) & (depths[followers] > 2)  # degree 1 has no handles
    used = smooth[:, None] & (before != joints) & (after != joints)
    triples = np.stack([before, after, joints])[:, used]
    triples, first = np.unique(triples, axis=1, return_index=True)
    shares = np.broadcast_to(shares[:, None], used.shape)[used][first]

    return _Rules(triples[:2], triples[2], shares[:, None], *_flat_rings(network, rims, insides))


def _flat_rings(network: Network, rims: Ints, insides: Ints) -> tuple[Ints, Ints]:
    """The points round each pole that is not the tip of a cone, and the pole of each."""
    collapsed = network.seam_of < 0
    ring, poles = np.unique(np.stack([insides, rims])[:, collapsed].reshape(2, -1), axis=1)
    if not len(ring):
        return ring, poles
    spokes = network.rest[ring] - network.rest[poles]
    heights = (spokes * _plane_normals(poles, spokes)).sum(axis=1)
    squares = _mean_by(poles, np.column_stack([heights**2, (spokes**2).sum(axis=1)]))
    is_flat = squares[:, 0] < (_SLACK / 2) ** 2 * squares[:, 1]
    return ring[is_flat], poles[is_flat]
