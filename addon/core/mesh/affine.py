"""Moving points by an affine map, and recognising those that have all been moved by one."""

from typing import Any

import numpy as np

from ..arrays import Floats

_ROUNDING = 1e-6  # a few steps of float32
_POINTS_FITTED = 4096


def moved(points: Floats, matrix: Any) -> Floats:
    """(n, 3) `points` after a (4, 4) `matrix`, numpy's or Blender's."""
    rows = np.array(matrix)[:3]
    return points @ rows[:, :3].T + rows[:, 3]


def affine_map(before: Floats, after: Floats, guess: Floats) -> Floats | None:
    """The (4, 4) map from (n, 3) points `before` to `after`, or None if there is none.

    Points in a plane say nothing of the direction across it, where the (4, 4) `guess` stands.
    """
    sample = np.random.default_rng(0).permutation(len(before))[:_POINTS_FITTED]
    sample = np.concatenate([sample, before.argmin(axis=0), before.argmax(axis=0)])
    source, target = before[sample].astype(float), after[sample].astype(float)
    start, end = source.mean(axis=0), target.mean(axis=0)
    guessed = guess[:3, :3].T
    misfit = target - end - (source - start) @ guessed
    # The guess alone is exact where it holds, while a fit carries the rounding of the points.
    for linear in guessed, guessed + np.linalg.lstsq(source - start, misfit, rcond=1e-5)[0]:
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = linear.T, end - start @ linear
        if maps(matrix, before, after) and np.linalg.matrix_rank(linear) == 3:
            return matrix
    return None


def maps(matrix: Floats, before: Floats, after: Floats) -> bool:
    """Whether the (4, 4) `matrix` takes every point `before` to its place `after`, in float32."""
    reach = abs(matrix[:3, :3]).max() * abs(before).max() + abs(after).max()
    return bool(abs(moved(before, matrix) - after).max() <= _ROUNDING * reach)
