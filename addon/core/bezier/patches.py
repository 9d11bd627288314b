"""Patches as a file lists them, each with control points of its own."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from ..checksum import digest

MAX_DEGREE = 100


class Group(NamedTuple):
    """The patches of one size, which numpy can work on together."""

    patches: Ints
    """(n,)"""
    slots: Ints
    """(n, rows, columns) indices into `Patches.points`."""


@dataclass(frozen=True, eq=False)
class Patches:
    """A patch is a net of rows x columns points. U runs along a row, and V from row to row."""

    points: Floats
    """(slots, 3) float64: patch by patch, row by row."""
    sizes: Ints
    """(patches, 2) rows and columns, each one more than a degree."""
    weights: Floats | None = None
    """(slots,) of rational patches. A point of weight 0 is at infinity, and holds its direction."""

    @classmethod
    def of(cls, nets: Sequence[Floats] | Floats) -> "Patches":
        """From (rows, columns, 3) arrays, or homogeneous ones: (x w, y w, z w, w)."""
        width = nets[0].shape[2]
        if isinstance(nets, np.ndarray):
            sizes = np.full((len(nets), 2), nets.shape[1:3], np.int64)
            points = np.array(nets, np.float64, order="C").reshape(-1, width)
        else:
            sizes = np.array([net.shape[:2] for net in nets], np.int64)
            points = np.concatenate([net.reshape(-1, width) for net in nets], dtype=np.float64)
        if width == 3:
            return cls(points, sizes)
        weights = points[:, 3].copy()
        return cls(points[:, :3] / np.where(weights, weights, 1)[:, None], sizes, weights)

    def __len__(self) -> int:
        return len(self.sizes)

    @functools.cached_property
    def key(self) -> str:
        """Equal only for equal patches."""
        weights = () if self.weights is None else (self.weights,)
        return digest(self.points, self.sizes.astype(np.int64), *weights)

    @functools.cached_property
    def coordinates(self) -> Floats:
        """(slots, 3), or the homogeneous (slots, 4) if there are weights."""
        return self.points if self.weights is None else homogeneous(self.points, self.weights)

    @property
    def all_weights(self) -> Floats:
        """(slots,) which are 1 unless it is rational."""
        return np.ones(len(self.points)) if self.weights is None else self.weights

    @functools.cached_property
    def groups(self) -> list[Group]:
        counts = self.sizes.prod(axis=1)
        starts, groups = counts.cumsum() - counts, []
        for rows, columns in sorted(set(zip(*self.sizes.T.tolist(), strict=True))):
            members = np.flatnonzero((self.sizes == (rows, columns)).all(axis=1))
            net = np.arange(rows * columns).reshape(rows, columns)
            groups.append(Group(members, np.add.outer(starts[members], net)))
        return groups

    def nets(self) -> list[Floats]:
        """The `coordinates` of each patch, as (rows, columns, 3 or 4)."""
        pieces = np.split(self.coordinates, self.sizes.prod(axis=1).cumsum()[:-1])
        return [piece.reshape(*size, -1) for piece, size in zip(pieces, self.sizes, strict=True)]


def homogeneous(points: Floats, weights: Floats) -> Floats:
    """(..., 4) from (..., 3) and (...)."""
    weights = weights[..., None]
    return np.concatenate([points * np.where(weights, weights, 1), weights], axis=-1)


def sides_of(grids: Array, depth: int = 0) -> tuple[Array, Array, Array, Array]:
    """The four sides of (n, rows, columns, ...) grids, or the lines `depth` steps inside them.

    They run anticlockwise from the corner at U = V = 0, each starting where the last one ended.
    """
    far = -1 - depth
    return grids[:, depth, :], grids[:, :, far], grids[:, far, ::-1], grids[:, ::-1, depth]
