"""One point of one patch, with its exact normal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .patches import Patches
from .rational import normals_at, points_at


class PatchPoint(NamedTuple):
    position: Floats
    normal: Floats
    """Each is (3, 1), or (3, 0) if there is no such patch."""

    @classmethod
    def of(cls, patches: Patches, flipped: Bools, patch: int, uv: Sequence[float]) -> "PatchPoint":
        if patch >= len(patches):
            return cls(*np.empty((2, 3, 0)))
        counts = patches.sizes.prod(axis=1)
        slots = counts[:patch].sum() + np.arange(counts[patch]).reshape(1, *patches.sizes[patch])
        given = patches.points[slots], patches.all_weights[slots], np.array([uv])
        side = -1 if flipped[patch] else 1
        return cls(points_at(*given)[0].T, side * normals_at(*given)[0].T)

    @property
    def variables(self) -> dict[str, Floats]:
        return dict(zip("xyz", self.position, strict=True))

    def normals(self) -> Floats:
        return self.normal
