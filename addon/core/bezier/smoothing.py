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
    """Keep the ring round each pole in one plane with it, tilted as the ring was moved."""
    poles, pole_of = np.unique(rules.poles, return_inverse=True)
    spokes, counts = rest[rules.ring] - rest[rules.poles], np.bincount(pole_of)[:, None]

    def mean(values: Floats) -> Floats:
        sums = np.zeros((len(poles), values.shape[1]))
        np.add.at(sums, pole_of, values)
        return sums / counts

    if len(poles):
        offsets = spokes + moves[rules.ring]
        offsets -= mean(moves[rules.ring])[pole_of]
        spread = mean((offsets[:, :, None] * offsets[:, None]).reshape(-1, 9)).reshape(-1, 3, 3)
        normals = np.linalg.eigh(spread)[1][pole_of, :, 0]
        offsets -= normals * (offsets * normals).sum(axis=1, keepdims=True)
        moves[rules.ring] = moves[rules.poles] + offsets - spokes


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
    used = smooth[:, None] & (before != joints) & (after != joints)
    triples = np.stack([before, after, joints])[:, used]
    triples, first = np.unique(triples, axis=1, return_index=True)
    shares = np.broadcast_to(shares[:, None], used.shape)[used][first]

    collapsed = seam_of < 0
    spokes = np.unique(np.stack([insides[collapsed], rims[collapsed]]).reshape(2, -1), axis=1)
    return _Rules(triples[:2], triples[2], shares[:, None], *spokes)
