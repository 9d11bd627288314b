"""The vertices of z = f(x, y), whose x and y are the same at every frame."""

import weakref

import numpy as np

from ..arrays import Floats
from ..mesh.lattice import lattice_positions


class GraphPoints:
    """Once no one holds the array that it last gave out, it writes only the new z into that."""

    def __init__(self) -> None:
        self._points: Floats = np.empty((0, 3), np.float32)
        self._given: weakref.ref[Floats] | None = None

    @property
    def nbytes(self) -> int:
        return self._points.nbytes

    def of(self, x: Floats, y: Floats, z: Floats) -> Floats:
        """As `lattice_positions`. Whoever changes an x or y of the result must call `forget`."""
        if self._given and self._given() is None:
            self._points.reshape(*z.shape, 3)[..., 2] = z
        else:
            self._points = lattice_positions(x, y, z)
        # Views of a plain view would keep only `_points` alive, and not the view.
        given: Floats = np.asarray(self._points.data)
        self._given = weakref.ref(given)
        return given

    def forget(self) -> None:
        self._given = None
