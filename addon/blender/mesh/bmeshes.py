"""Meshes that only bmesh can write: a linked one, and one that is being edited."""

import contextlib
from collections.abc import Iterator
from typing import Any, cast

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from ...core.arrays import gather
from ...core.mesh.mesh_data import COLOR
from .layers import read_layer, set_layer


@contextlib.contextmanager
def scratch_mesh() -> Iterator[bpy.types.Mesh]:
    mesh = bpy.data.meshes.new("Gridform scratch")
    try:
        yield mesh
    finally:
        bpy.data.meshes.remove(mesh)


@contextlib.contextmanager
def opened(mesh: bpy.types.Mesh) -> Iterator[bmesh.types.BMesh]:
    bm = bmesh.new()
    try:
        bm.from_mesh(mesh)
        yield bm
    finally:
        bm.free()


@contextlib.contextmanager
def stand_in(mesh: bpy.types.Mesh) -> Iterator[bpy.types.Mesh]:
    """A mesh to write for a linked one, on which Blender silently ignores every bulk write."""
    with scratch_mesh() as scratch:
        yield scratch
        with opened(scratch) as bm:
            bm.to_mesh(mesh)


def join_edited(target: bpy.types.Object, shape: bpy.types.Mesh, world_matrix: Matrix) -> None:
    """Add `shape`, which is used up, to the mesh in Edit Mode and make it the selection."""
    edited = cast(bpy.types.Mesh, target.data)
    to_local = target.matrix_world.inverted_safe() @ world_matrix
    shape.transform(to_local)
    if to_local.is_negative:
        shape.flip_normals()
    if shape.uv_layers and edited.uv_layers.active:
        shape.uv_layers[0].name = edited.uv_layers.active.name
    _avoid_clashes(shape, edited)
    slot = (
        _slot_for(target, shape.materials[0]) if shape.materials else target.active_material_index
    )
    set_layer(shape, "material_index", "FACE", np.full(len(shape.polygons), slot))
    set_layer(shape, ".select_vert", "POINT", np.ones(len(shape.vertices), bool))
    set_layer(shape, ".select_edge", "EDGE", np.ones(len(shape.edges), bool))
    set_layer(shape, ".select_poly", "FACE", np.ones(len(shape.polygons), bool))

    bpy.ops.mesh.select_all(action="DESELECT")
    bm = bmesh.from_edit_mesh(edited)
    bm.from_mesh(shape)
    bm.normal_update()
    bmesh.update_edit_mesh(edited)
    for role in "active_color_name", "default_color_name":  # or its colors would not show
        if not getattr(edited.attributes, role):
            setattr(edited.attributes, role, getattr(shape.attributes, role))


def _avoid_clashes(shape: Any, edited: Any) -> None:
    """bmesh would keep two layers of one name if they differ in domain or type."""
    colors, theirs = shape.attributes.get(COLOR), edited.attributes.get(COLOR)
    is_wanted_on_corners = len(shape.polygons) and (not theirs or theirs.domain == "CORNER")
    if colors and colors.domain == "POINT" and is_wanted_on_corners:  # they suit any later shape
        values = gather(read_layer(colors), read_layer(shape.attributes[".corner_vert"]))
        shape.attributes.remove(colors)
        set_layer(shape, COLOR, "CORNER", values)
        shape.attributes.active_color_name = shape.attributes.default_color_name = COLOR
    for layer in shape.attributes:
        other = edited.attributes.get(layer.name)
        if other and (other.domain, other.data_type) != (layer.domain, layer.data_type):
            layer.name = f"{layer.name} {layer.domain.title()}"


def _slot_for(target: bpy.types.Object, material: bpy.types.Material | None) -> int:
    slots = cast(bpy.types.Mesh, target.data).materials
    if not slots:
        slots.append(None)  # the faces that are already there keep their look
    if material not in slots[:]:
        slots.append(material)
    return slots[:].index(material)
