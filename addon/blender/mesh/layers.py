"""Mesh attributes to and from numpy, in bulk."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ...core.arrays import Array, empty


class _Storage(NamedTuple):
    field: str
    dtype: type
    width: int


# foreach_get and foreach_set are memory copies only for exactly these types.
_STORAGE = {
    "BOOLEAN": _Storage("value", np.bool_, 1),
    "INT": _Storage("value", np.int32, 1),
    "INT8": _Storage("value", np.int8, 1),
    "INT32_2D": _Storage("value", np.int32, 2),
    "FLOAT": _Storage("value", np.float32, 1),
    "FLOAT2": _Storage("vector", np.float32, 2),
    "FLOAT_VECTOR": _Storage("vector", np.float32, 3),
    "FLOAT_COLOR": _Storage("color", np.float32, 4),
    "BYTE_COLOR": _Storage("color", np.float32, 4),
    "QUATERNION": _Storage("value", np.float32, 4),
}
_FLOAT_TYPES = {1: "FLOAT", 2: "FLOAT2", 3: "FLOAT_VECTOR", 4: "FLOAT_COLOR"}


def data_type_for(values: Array) -> Any:
    """The attribute type that holds `values`."""
    if values.dtype.kind == "f":
        return _FLOAT_TYPES[values.size // len(values) if len(values) else 1]
    return "BOOLEAN" if values.dtype.kind == "b" else "INT"


def is_numeric(layer: bpy.types.Attribute) -> bool:
    return layer.data_type in _STORAGE


def read_layer(layer: Any) -> Array:
    """(n,) or (n, width) values of a numeric attribute. Colors come out linear."""
    return read_field(layer.data, *_STORAGE[layer.data_type])


def read_field(collection: Any, field: str, dtype: type, width: int) -> Array:
    """(n,) or (n, width). With any but the stored `dtype`, Blender converts number by number."""
    values = empty([len(collection) * width], dtype)
    collection.foreach_get(field, values)
    return values if width == 1 else values.reshape(-1, width)


def read_face_starts(mesh: Any) -> Array:
    return read_field(mesh.polygons, "loop_start", np.uint32, 1)


def write_layer(layer: Any, values: Array) -> Array:
    """Fill an attribute, and return the values as it stores them."""
    field, dtype, _ = _STORAGE[layer.data_type]
    stored: Array = np.ascontiguousarray(values, dtype).reshape(-1)
    layer.data.foreach_set(field, stored)
    return stored


def set_layer(mesh: bpy.types.Mesh, name: str, domain: Any, values: Array) -> Array:
    """`write_layer` by name, making the attribute if the mesh has none."""
    layer = mesh.attributes.get(name) or mesh.attributes.new(name, data_type_for(values), domain)
    return write_layer(layer, values)
