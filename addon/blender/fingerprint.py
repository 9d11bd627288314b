"""Checksums of everything in a mesh that replacing its geometry would destroy."""

from collections.abc import Callable

import bpy

from ..core.checksum import checksum
from .layers import is_numeric, read_layer

# Selection and hiding start with a dot too, and are no edit. Custom normals are left out because
# Blender versions store them differently.
_INTERNAL_LAYERS = {".corner_vert", ".uv_seam", ".sculpt_mask", ".sculpt_face_set"}


def fingerprint(mesh: bpy.types.Mesh, wanted: Callable[[str], bool]) -> dict[str, int]:
    """Of the `wanted` layers, by name. All zeros give 0, since Edit Mode may drop such a layer."""
    sums = {
        "#vertices": len(mesh.vertices),
        "#edges": len(mesh.edges),
        "#faces": len(mesh.polygons),
        "#normals": int(mesh.has_custom_normals),
        "#shape_keys": int(mesh.shape_keys is not None),
        "#animation": int(mesh.animation_data is not None),
        "#skin": len(mesh.skin_vertices),
    }
    for layer in mesh.attributes:
        name = layer.name
        if wanted(name) and _is_content(mesh, name):
            sums[name] = checksum(read_layer(layer)) if is_numeric(layer) else 1
    return sums


def _is_content(mesh: bpy.types.Mesh, name: str) -> bool:
    if name == ".edge_verts":
        return not mesh.polygons  # otherwise the corners say it all
    return name in _INTERNAL_LAYERS or not (name.startswith(".") or name == "custom_normal")
