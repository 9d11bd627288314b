"""Moves the UVs of a mesh into a part of the unit square, so that a larger image lines up."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints, blocks, empty
from ..style.tubes import TubeFaces
from ..terrain.adaptive.joining import Triangles
from .lattice import Lattice, UVBox
from .mesh_data import Topology, given

_RUN = 2**15  # UVs at a time. Broadcasting one pair over them would be many times slower.


def in_uv_box(topology: Topology, box: UVBox) -> Topology:
    """With its UVs of 0 and 1 at the sides of `box`."""
    if isinstance(topology, Lattice | Triangles):  # these make them in place, which saves a copy
        return replace(topology, uv_box=box)
    if isinstance(topology, TubeFaces):  # quicker by ring than by its 16 times as many corners
        rings = _moved(topology.ring_uvs[:, None].view(np.float32), *box).view(np.complex64)
        before = replace(topology.before, uvs=_moved(given(topology.before.uvs), *box))
        return replace(topology, ring_uvs=rings.ravel(), before=before)
    return _InUVBox(topology, *box)


@dataclass(frozen=True, eq=False)
class _InUVBox:
    inner: Topology
    low: tuple[float, float]
    high: tuple[float, float]

    @property
    def key(self) -> str:
        return self.inner.key and f"{self.inner.key} uv {self.low} {self.high}"

    @property
    def is_one_shell(self) -> bool:
        return getattr(self.inner, "is_one_shell", False)

    @property
    def corner_verts(self) -> Ints:
        return self.inner.corner_verts

    @property
    def face_starts(self) -> Ints:
        return self.inner.face_starts

    @property
    def edges(self) -> Ints | None:
        return self.inner.edges

    @property
    def corner_edges(self) -> Ints | None:
        return self.inner.corner_edges

    @property
    def uvs(self) -> Floats:
        return _moved(given(self.inner.uvs), self.low, self.high)


def _moved(uvs: Floats, low: tuple[float, float], high: tuple[float, float]) -> Floats:
    scale, offset = (
        np.tile(np.array(pair, np.float32), (min(_RUN, len(uvs)), 1))
        for pair in (np.subtract(high, low), low)
    )
    moved = empty(uvs.shape, np.float32)
    for block in blocks(len(uvs), _RUN):
        run = moved[block]
        np.multiply(uvs[block], scale[: len(run)], out=run)
        run += offset[: len(run)]
    return moved
