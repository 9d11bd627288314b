"""Cutting the ground to a region of the map."""

from dataclasses import replace

from ..cache import remember
from ..checksum import checksum, digest
from ..mesh.clipping import clip
from ..mesh.mesh_data import MeshData
from ..mesh.patching import Patched, Sheet
from .regions import Rings
from .site import Site


def within(ground: MeshData, rings: Rings, site: Site) -> MeshData:
    """The part of `ground` inside `rings`. It is cut in UVs, so that a new size cuts it alike."""
    rings, top = [site.to_uv(ring).round(8) + 0 for ring in rings], ground.topology
    key = top.key and f"{top.key} within {digest(*rings)}"

    def cut() -> Patched:
        sheet = Sheet.of(top, len(ground.positions))
        result = clip(sheet, sheet.vertex_uvs, rings)
        # Another release of manifold3d may fill the same loops with other triangles.
        own_key = key and f"{key} {checksum(result.sheet.corner_verts)}"
        return replace(result, sheet=replace(result.sheet, key=own_key))

    patched = remember(key, cut) if key else cut()
    return MeshData(patched.carry(ground.positions), patched.sheet, smooth=True)
