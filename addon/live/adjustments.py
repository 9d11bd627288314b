"""Everyday changes to a mesh that every later build repeats: shading, and an applied transform."""

from __future__ import annotations

import dataclasses
from typing import Any

from mathutils import Matrix

from ..blender.mesh import fingerprint, layers
from ..core.mesh import mesh_data
from . import schema


def transform_of(mesh: Any) -> Matrix:
    """From the coordinates of a build to those of the mesh."""
    rows = mesh.gridform.get(schema.APPLIED_TRANSFORM)
    return Matrix(rows) if rows else Matrix()


def is_flipped(mesh: Any) -> bool:
    return bool(mesh.gridform.get(schema.FLIPPED))


def keep_transform(mesh: Any, matrix: Matrix, *, flipped: bool) -> None:
    mesh.gridform[schema.APPLIED_TRANSFORM] = [row[:] for row in matrix.row]
    mesh.gridform[schema.FLIPPED] = flipped


def is_shading(mesh: Any, changed: set[str]) -> bool:
    """Whether Shade Flat or Shade Smooth is all that these `changed` layers show."""
    return changed - {fingerprint.DECODED_NORMALS} == {"sharp_face"} and len(_flatness(mesh)) == 1


def keep_shading(mesh: Any) -> None:
    mesh.gridform[schema.SMOOTH] = _flatness(mesh) == {False}
    mesh.gridform.layout = ""
    if mesh.has_custom_normals:  # they hide flat shading, until a build leaves them out
        mesh.gridform.signature = ""


def shaded(mesh: Any, data: mesh_data.MeshData) -> mesh_data.MeshData:
    """`data` with the shading that `mesh` was given, until a setting changes that of `data`."""
    record = mesh.gridform
    if schema.SMOOTH not in record or record.get(schema.BUILT_SMOOTH, data.smooth) != data.smooth:
        return data
    smooth = bool(record[schema.SMOOTH])
    attributes = {name: each for name, each in data.attributes.items() if name != "sharp_face"}
    normals = data.normals if smooth else None
    return dataclasses.replace(data, attributes=attributes, smooth=smooth, normals=normals)


def note_build(mesh: Any, data: mesh_data.MeshData) -> None:
    record = mesh.gridform
    if len(data.positions) and record.get(schema.BUILT_SMOOTH) != data.smooth:
        if schema.BUILT_SMOOTH in record:
            record.pop(schema.SMOOTH, None)
        record[schema.BUILT_SMOOTH] = data.smooth


def _flatness(mesh: Any) -> set[bool]:
    """The values of "sharp_face" that occur."""
    if not (layer := mesh.attributes.get("sharp_face")):
        return {False}
    is_flat = layers.read_layer(layer)
    return {bool(is_flat.all()), bool(is_flat.any())}
