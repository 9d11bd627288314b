"""The two objects that a figure draws into: its axes, and its labels."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..blender.materials import UNLIT_COLORS, give_materials
from ..blender.mesh import writer
from ..blender.mesh.layers import read_layer
from ..core.mesh import mesh_data
from ..live.schema import FIGURE_FRAME, FIGURE_PART

AXES, LABELS = "Axes", "Labels"


def parts_of(root: Any) -> dict[str, Any]:
    return {obj[FIGURE_PART]: obj for obj in root.children if FIGURE_PART in obj}


def add_missing(root: Any, frame: Matrix | None = None) -> None:
    own = parts_of(root)
    for role in sorted({AXES, LABELS} - own.keys()):
        mesh = bpy.data.meshes.new(role)
        give_materials(mesh, [UNLIT_COLORS])
        part: Any = bpy.data.objects.new(role, mesh)
        part.parent, part[FIGURE_PART] = root, role
        part.matrix_basis = frame or Matrix(root.get(FIGURE_FRAME, Matrix()))
        part.visible_shadow = part.visible_diffuse = part.visible_glossy = False
        part.lock_location = part.lock_rotation = part.lock_scale = True, True, True
        root.users_collection[0].objects.link(part)


def frame_of(parts: dict[str, Any]) -> Matrix:
    """From the box to the space of the empty. They differ once that has its transform applied."""
    part = parts.get(AXES) or parts.get(LABELS)
    return part.matrix_parent_inverse @ part.matrix_basis if part else Matrix()


def write(part: Any, data: mesh_data.MeshData) -> None:
    if part.mode != "OBJECT":
        return
    if part.data.users > 1:  # the figure has a linked duplicate
        part.data = part.data.copy()
    write = writer.write_values if _has_faces_of(part.data, data) else writer.write_mesh
    write(part.data, data)


def _has_faces_of(mesh: Any, data: mesh_data.MeshData) -> bool:
    """As it mostly has while a figure turns or a setting is dragged. All are of one size."""
    if not writer.can_keep_topology(data) or not len(mesh.polygons):
        return False
    counts = len(data.positions), len(data.topology.face_starts)
    return (len(mesh.vertices), len(mesh.polygons)) == counts and np.array_equal(
        read_layer(mesh.attributes[".corner_vert"]), data.topology.corner_verts
    )
