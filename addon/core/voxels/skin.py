"""The closed, manifold skin of the voxels on a stencil. Lengths are in voxels."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .plan import Patch, Plan
from .stencil import Heights

# Where two voxels meet only along an edge, each gets its own copy of that edge. One copy is moved
# by this much, or STL, which has positions but no indices, would join them again.
_NUDGE = 5e-4


def skin(
    regions: Ints, heights: Heights, *, merged: bool, check_size: Callable[[int], None]
) -> tuple[Floats, list[Patch]]:
    """(vertices, 3) positions, and faces. With a plate, the border of `regions` must be blank."""
    letters = Plan(regions, merged=merged)
    vertices = _Vertices(letters, check_size)

    def walls(plan: Plan, foot: _Sheet, head: _Sheet) -> Iterator[Patch]:
        """They face outward whether the head is above the foot or, engraved, below it."""
        borders = list(plan.borders())
        low, high = foot.levels[0], head.levels[0]
        levels = range(0) if merged else range(low, high, 1 if high > low else -1)[1:]
        between = vertices.sheet([border.faces for border in borders], levels)
        for edges, owners, axis in borders:
            rings = np.concatenate([sheet.at(edges) for sheet in (foot, between, head)])
            quads = np.concatenate([rings[:-1], rings[1:, :, ::-1]], axis=2)
            yield Patch(quads.reshape(-1, 4), np.tile(owners, len(quads)), axis)

    front = letters.cover(ink=True)
    if not heights.ground:
        ends = vertices.sheet([front.faces], [0, heights.ink])
        foot, head = ends.level(0), ends.level(1)
        patches = [head.lay(front), foot.lay(front, flip=True), *walls(letters, foot, head)]
        return np.concatenate(vertices.positions), patches

    # On the plate both copies of an edge end in one vertex, and the skin goes once around it.
    ground = letters.cover(ink=False)
    head = vertices.sheet([front.faces], [heights.ink])
    foot = vertices.sheet([ground.faces], [heights.ground], split=False)
    patches = [head.lay(front), foot.lay(ground), *walls(letters, foot, head)]
    plate = Plan(np.ones_like(regions), merged=merged)
    back = plate.cover(ink=True)
    base = vertices.sheet([back.faces], [0], split=False)
    for patch in (base.lay(back, flip=True), *walls(plate, base, foot)):
        patches.append(patch._replace(regions=np.zeros_like(patch.regions)))
    return np.concatenate(vertices.positions), patches


class _Sheet(NamedTuple):
    """The same corners as vertices at each of some levels."""

    vertices: Ints
    """By corner key, the vertex at the first level, counted from `first`."""
    first: int
    size: int
    levels: Sequence[int]

    def level(self, index: int) -> "_Sheet":
        return self._replace(first=self.first + index * self.size, levels=[self.levels[index]])

    def at(self, keys: Ints) -> Ints:
        """(levels, n, k) vertices for (n, k) keys."""
        offsets = self.first + self.size * np.arange(len(self.levels), dtype=np.int32)
        return self.vertices.take(keys) + offsets[:, None, None]

    def lay(self, cover: Patch, *, flip: bool = False) -> Patch:
        return cover._replace(faces=self.at(cover.faces[:, ::-1] if flip else cover.faces)[0])


class _Vertices:
    def __init__(self, plan: Plan, check_size: Callable[[int], None]) -> None:
        self.positions: list[Floats] = []
        self._width, self._check_size = plan.width, check_size
        self._is_contact, self._is_inked_north_east = plan.contacts()
        longest_side = max(plan.width, len(self._is_contact) // plan.width)
        self._nudge = max(_NUDGE, 4 * longest_side * float(np.finfo(np.float32).eps))

    def sheet(self, faces: list[Ints], levels: Sequence[int], *, split: bool = True) -> _Sheet:
        """Adds vertices for the corners of `faces`. With `split`, a contact gets two."""
        used = np.zeros(2 * len(self._is_contact), bool)
        for keys in faces:
            used[keys] = True
        points = np.flatnonzero(used.view(np.uint16) != 0)  # either key of a point
        contacts = np.flatnonzero(self._is_contact[points] & split)
        first, size = sum(map(len, self.positions)), len(points) + len(contacts)
        self._check_size(first + size * len(levels))

        vertices = np.empty(len(used), np.int32)
        vertices[2 * points] = vertices[2 * points + 1] = np.arange(len(points))
        vertices[2 * points[contacts] + 1] = np.arange(len(points), size)

        y, x = np.divmod(np.concatenate([points, points[contacts]]), self._width)
        positions = np.empty((len(levels), size, 3), np.float32)
        positions[..., 0], positions[..., 1] = x, y
        positions[..., 2] = np.reshape(levels, (-1, 1))
        # The copies move across their voxel's diagonal, which keeps the volume.
        copies, eastward = positions[:, len(points) :], self._is_inked_north_east[points[contacts]]
        copies[..., 0] += np.where(eastward, self._nudge, -self._nudge)
        copies[..., 1] -= self._nudge
        self.positions.append(positions.reshape(-1, 3))
        return _Sheet(vertices, first, size, levels)
