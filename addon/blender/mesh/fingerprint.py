"""Checksums of everything in a mesh that replacing its geometry would destroy."""

import sysconfig
from collections.abc import Callable

import bpy
import numpy as np

from ...core.checksum import checksum
from .layers import is_numeric, read_field, read_layer
from .writer import NORMALS, NORMALS_ARE_AN_ATTRIBUTE, Checksums

# Selection and hiding start with a dot too, and are no edit.
_INTERNAL_LAYERS = {".corner_vert", ".uv_seam", ".sculpt_mask", ".sculpt_face_set"}
# Encoded normals can be read only as Blender decodes them, which another build may round otherwise.
DECODED_NORMALS = f"{NORMALS} {bpy.app.version_string} {sysconfig.get_platform()}"


def of(mesh: bpy.types.Mesh, wanted: Callable[[str], bool]) -> Checksums:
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
    if mesh.has_custom_normals and not NORMALS_ARE_AN_ATTRIBUTE and wanted(DECODED_NORMALS):
        sums[DECODED_NORMALS] = checksum(read_field(mesh.corner_normals, "vector", np.float32, 3))
    return sums


def changed(found: Checksums, recorded: Checksums, *, in_part: bool) -> set[str]:
    """The layers that differ. If the mesh was read only `in_part`, other layers are left out."""
    names = found.keys() if in_part else found.keys() | recorded.keys()
    # Blender versions store normals differently, so those count only if both sides have them.
    unmatched = {name for name in found.keys() ^ recorded.keys() if name.startswith(NORMALS)}
    return {name for name in names - unmatched if found.get(name, 0) != recorded.get(name, 0)}


def _is_content(mesh: bpy.types.Mesh, name: str) -> bool:
    if name == ".edge_verts":
        return not len(mesh.polygons)  # otherwise the corners say it all
    return name in _INTERNAL_LAYERS or not name.startswith(".")
