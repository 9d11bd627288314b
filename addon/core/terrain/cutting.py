"""Cutting the ground to a region of the map."""

import numpy as np

from ..checksum import digest
from ..errors import GridformError
from ..mesh.clipping import clip
from ..mesh.mesh_data import MeshData
from ..mesh.patching import ExplicitTopology, Patched, remembered
from .regions import Rings
from .site import Site, bounds

_NARROWEST = 1e-5  # in UVs. Rounding would make a narrower ring cross itself


def within(ground: MeshData, rings: Rings, site: Site) -> MeshData:
    """The part of `ground` inside `rings`. It is cut in UVs, so that a new size cuts it alike."""
    rings = [site.to_uv(ring).round(8) + 0 for ring in rings]
    if np.ptp(bounds(rings), axis=0).min() < _NARROWEST:
        raise GridformError("The outline or track is too narrow for so large an area")

    def cut() -> Patched:
        sheet = ExplicitTopology.of(ground.topology, len(ground.positions))
        return clip(sheet, sheet.vertex_uvs, rings)

    patched = remembered(ground.topology, f"within {digest(*rings)}", cut)
    return MeshData(patched.carry(ground.positions), patched.sheet, smooth=True)
