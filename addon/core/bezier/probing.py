"""One point of one patch, with its exact normal."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools
from ..style.marks import NOWHERE, KnownPoint
from .patches import Patches
from .rational import normals_at, points_at


def patch_point(patches: Patches, flipped: Bools, patch: int, uv: Sequence[float]) -> KnownPoint:
    if patch >= len(patches):
        return NOWHERE
    counts = patches.sizes.prod(axis=1)
    slots = counts[:patch].sum() + np.arange(counts[patch]).reshape(1, *patches.sizes[patch])
    given = patches.points[slots], patches.all_weights[slots], np.array([uv])
    side = -1 if flipped[patch] else 1
    return KnownPoint(points_at(*given)[0].T, side * normals_at(*given)[0].T)
