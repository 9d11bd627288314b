"""Which patches meet along which sides, decided once from their control points.

Side k of patch p is number 4p + k. A seam is a curve along which one or more sides run.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints, classes, distinct
from .evaluation import elevated
from .patches import Patches, sides_of
from .rational import check_weights
from .winding import outward_flips, walk

_NOISE = 1e-12  # of the largest coordinate: what float64 arithmetic leaves, as in sin(pi)
_ROUNDING = 1e-4  # of a side's size: a cubic that spells out a straight line in thirds is rounded


@dataclass(frozen=True, eq=False)
class Network:
    """Patches whose shared control points are one. Moving those points changes nothing here."""

    patches: Patches
    point_of: Ints
    """(slots,) the point that each slot of `patches` holds."""
    rest: Floats
    """(points, 3) where they started."""
    rest_weights: Floats
    """(points,) their weights then. At a pole, that of one slot stands for the others."""
    corner_of: Ints
    """(sides,) the corner at which each side starts."""
    seam_of: Ints
    """(sides,) its seam, or -1 if it has collapsed to a point."""
    against: Bools
    """(sides,) whether it runs against its seam."""
    leaders: Ints
    """(seams,) the side that gives each seam its direction and shape."""
    flipped: Bools
    """(patches,) whether the front is the opposite of U x V."""

    @property
    def nbytes(self) -> int:
        return 3 * self.patches.points.nbytes

    def lines(self) -> Ints:
        """(lines, 2) the neighbouring points along every row and column, each pair once."""
        codes, count = [], len(self.rest)
        for group in self.patches.groups:
            net = self.point_of[group.slots]
            for a, b in (net[:, :, :-1], net[:, :, 1:]), (net[:, :-1], net[:, 1:]):
                codes.append((np.minimum(a, b) * count + np.maximum(a, b))[a != b])
        pairs = np.sort(np.concatenate(codes), kind="stable")  # quick, as they are nearly in order
        return np.stack(np.divmod(distinct(pairs), count), axis=1)

    def slot_weights(self, weights: Floats | None) -> Floats | None:
        """(slots,) for these (points,) weights. The slots of one point keep their proportions."""
        if weights is None:
            return self.patches.weights
        rest = self.rest_weights[self.point_of]
        shares = np.divide(self.patches.all_weights, rest, np.ones(len(rest)), where=rest != 0)
        changed = weights[self.point_of]
        return np.where(changed == rest, self.patches.all_weights, changed * shares)

    def moved(self, points: Floats, weights: Floats | None = None) -> Patches:
        """The patches at (points, 3). Coordinates that have not moved keep every digit."""
        still = (points == self.rest)[self.point_of]
        slots = np.where(still, self.patches.points, points[self.point_of])
        return Patches(slots, self.patches.sizes, self.slot_weights(weights))


def weld(patches: Patches) -> Network:
    """Join the sides that have the same control points. Touching at a point joins nothing."""
    check_weights(patches)
    place, weights = _places(patches.points), patches.weights
    forward, backward = side_slots(patches)
    counted = forward
    if weights is not None:
        place = _label_rows(np.column_stack([place, weights == 0]))
        is_nothing = np.abs(patches.coordinates).max(axis=1) == 0  # as in a pole's half turn
        counted = np.where(is_nothing[forward], forward[:, :1], forward)
    collapsed = (place[counted] == place[forward[:, :1]]).all(axis=1)
    counts = patches.sizes[:, [1, 0, 1, 0]].ravel()

    # Read every side from whichever end puts it first in order, so that equal curves read alike.
    ahead, behind = place[forward], place[backward]
    first_difference = (ahead != behind).argmax(axis=1)[:, None]
    against = np.take_along_axis(ahead > behind, first_difference, axis=1)[:, 0]
    run = np.where(against[:, None], backward, forward)
    facts = [counts, place[run]]
    if weights is not None:  # scaling all the weights of a curve leaves it as it is
        shares = weights[run] / weights[run[:, :1]]
        facts.append(_places(shares.reshape(-1, 1)).reshape(run.shape))
    curve = _label_rows(np.column_stack(facts))
    curve[collapsed] = -1
    twin = _first_alike(_keep_apart(curve, against))

    ties = [(run, run[twin]), (counted[collapsed], forward[collapsed, :1])]
    lone = np.flatnonzero((np.bincount(twin, minlength=len(twin)) == 1) & ~collapsed)
    if counts.min() != counts.max():
        for lower, higher in _pairs_across_degrees(patches.coordinates, place, run, counts, lone):
            twin[lower] = higher
            ties.append((run[lower, [0, -1]], run[higher, [0, -1]]))
    first_slots, point_of = _renumber(_connect(len(place), ties))

    leaders = np.flatnonzero((twin == np.arange(len(twin))) & ~collapsed)
    seam_of = np.where(collapsed, -1, np.searchsorted(leaders, twin))
    against ^= against[twin]
    corner_of = _renumber(point_of[forward[:, 0]])[1]
    flipped = outward_flips(patches, *walk(seam_of, against))
    rest = patches.points.take(first_slots, axis=0), patches.all_weights[first_slots]
    return Network(patches, point_of, *rest, corner_of, seam_of, against, leaders, flipped)


def side_slots(patches: Patches, depth: int = 0) -> tuple[Ints, Ints]:
    """(sides, longest) slots forward and backward. Shorter sides repeat their last slot."""
    longest = patches.sizes.max()
    tables = np.empty((2, len(patches), 4, longest), np.int64)
    for members, slots in patches.groups:
        for number, side in enumerate(sides_of(slots, depth)):
            padded = np.minimum(np.arange(longest), side.shape[1] - 1)
            tables[:, members, number] = side[:, padded], side[:, ::-1][:, padded]
    return tables[0].reshape(-1, longest), tables[1].reshape(-1, longest)


def _places(points: Floats) -> Ints:
    """A number for each point, the same for equal ones. Gaps, unlike rounding, have no borders."""
    noise, places = _NOISE * np.abs(points).max(), np.zeros(len(points), np.int64)
    for values in np.ascontiguousarray(points.T):
        order = values.argsort()
        ranks = (np.diff(values[order]) > noise).cumsum()
        places *= ranks[-1] + 1  # three ranks of up to two million fit in one int64
        places[order[1:]] += ranks
    return places


def _label_rows(rows: Ints) -> Ints:
    """Numbers from 0, the same for equal rows. Several times faster than np.unique on an axis."""
    order = np.lexsort(rows.T)
    labels = np.zeros_like(order)
    labels[order[1:]] = np.diff(rows[order], axis=0).any(axis=1).cumsum()
    return labels


def _renumber(indices: Ints) -> tuple[Ints, Ints]:
    """As np.unique with its inverse, but with no sort."""
    is_used = np.bincount(indices) > 0
    return np.flatnonzero(is_used), (is_used.cumsum() - 1)[indices]


def _first_alike(labels: Ints) -> Ints:
    """For each label, the index of the first that equals it. A label of -1 equals no other."""
    first, inverse = classes(labels)
    return np.where(labels < 0, np.arange(len(labels)), first[inverse])


def _keep_apart(curve: Ints, against: Bools) -> Ints:
    """Tell apart the sides on one curve that must not be joined."""
    by_patch = curve.reshape(-1, 4)
    # Joining a side to the next one of its own patch would fold the face between them flat.
    curve = np.where(by_patch == np.roll(by_patch, 1, axis=1), -1, by_patch).ravel()
    crowded = _counts(curve) > 2
    if not (crowded & (curve >= 0)).any():
        return curve
    # Two boxes that touch along an edge: each has its own pair of sides there.
    part = np.repeat(walk(np.where(crowded, -1, curve), against)[0], 4)
    in_part = _label_rows(np.column_stack([curve, part]))
    all_paired = ~np.isin(curve, curve[_counts(in_part) != 2]) & (curve >= 0)
    return np.where(all_paired, curve.max() + 1 + in_part, curve)


def _counts(labels: Ints) -> Ints:
    """How often each label, from -1 up, occurs."""
    return np.bincount(labels + 1)[labels + 1]


def _pairs_across_degrees(
    points: Floats, place: Ints, run: Ints, counts: Ints, lone: Ints
) -> list[tuple[int, int]]:
    """(lower, higher) among the `lone` sides, where the higher degree spells out the same curve."""
    between: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for side in sorted(lone.tolist(), key=lambda side: -counts[side]):
        between[place[run[side, 0]], place[run[side, -1]]].append(side)
    pairs = []
    for sides in between.values():
        while len(sides) > 1 and counts[sides[0]] > counts[sides[-1]]:
            higher = sides.pop(0)
            wanted = points[run[higher, : counts[higher]]]
            for lower in sides:
                found = elevated(points[run[lower, : counts[lower]]], counts[higher])
                is_same = np.abs(found - wanted).max() <= _ROUNDING * np.ptp(wanted, axis=0).max()
                if is_same and counts[lower] < counts[higher] and lower // 4 != higher // 4:
                    pairs.append((lower, higher))
                    sides.remove(lower)
                    break
    return pairs


def _connect(count: int, ties: list[tuple[Ints, Ints]]) -> Ints:
    """For each of `count` slots, the lowest one that a chain of `ties` leads to."""
    a, b = np.hstack([np.reshape(np.broadcast_arrays(*tie), (2, -1)) for tie in ties])
    root = np.arange(count)
    while (apart := root[a] != root[b]).any():
        a, b = a[apart], b[apart]
        root[np.maximum(root[a], root[b])] = np.minimum(root[a], root[b])
        while (root[root] != root).any():
            root = root[root]
    return root
