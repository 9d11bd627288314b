"""A mesh packed into the vertex and index buffers that a GPU draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, gather
from ..errors import GridformError
from ..mesh.mesh_data import Attribute
from .vertex_layout import INDEX_COMPONENTS, Component, VertexAttribute
from .vertex_split import CornerValues, split_vertices

Z_UP_TO_Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], float)

_NORMAL_TOLERANCE = 1e-4  # faces of one plane get normals that differ by rounding
_WHOLE_TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False, kw_only=True)
class Drawable:
    """What is to be packed, in Blender's conventions.

    Its corners are those of its faces, then the two ends of each of its loose edges.
    """

    name: str
    attributes: Mapping[str, Attribute]
    """By the name of the field. Values of the EDGE domain are for the loose edges alone."""
    corner_verts: Ints
    """(corners,)"""
    face_sizes: Ints
    """(faces,)"""
    triangles: Ints
    """(triangles, 3) corners."""
    lines: Ints | None = None
    """(lines, 2) corners: the wireframe, or all that there is to a mesh with no faces."""
    matrix: Floats = field(default_factory=lambda: np.eye(4))
    base_color: Sequence[float] = (1, 1, 1, 1)


class Packed(NamedTuple):
    """A field in the vertex buffer. Vertex i has it at byte `offset + i * stride`."""

    field: VertexAttribute
    offset: int
    stride: int
    values: Array
    """(vertices, width and padding)"""


@dataclass(frozen=True, eq=False, kw_only=True)
class Buffers:
    name: str
    attributes: list[Packed]
    interleaved: bool
    indices: Ints
    """(triangles, 3) or (lines, 2)"""
    wireframe: Ints | None
    """(lines, 2)"""
    y_up: bool
    matrix: Floats
    """(4, 4) from the object to the world, in the same axes as the positions."""
    base_color: Sequence[float]
    """Linear RGBA."""

    @property
    def vertex_count(self) -> int:
        return len(self.attributes[0].values)

    @property
    def index_component(self) -> Component:
        return INDEX_COMPONENTS[8 * self.indices.itemsize]

    @property
    def has_triangles(self) -> bool:
        return self.indices.shape[1] == 3

    def vertex_data(self) -> Array:
        """The whole vertex buffer, as flat bytes."""
        data = np.empty(sum(attribute.values.nbytes for attribute in self.attributes), np.uint8)
        for entry, offset, stride, values in self.attributes:
            rows = values.view(f"V{entry.padded_size}").ravel()
            np.ndarray(rows.shape, rows.dtype, data, offset, (stride,))[:] = rows
        return data


def pack(
    mesh: Drawable,
    fields: Sequence[VertexAttribute],
    *,
    interleaved: bool = True,
    index_bits: int | None = None,
    wireframe: bool = False,
    y_up: bool = True,
    flip_v: bool = False,
) -> Buffers:
    """`index_bits` of None is 16, or 32 where needed. `flip_v` moves the UV origin to the top."""

    def encode(entry: VertexAttribute, values: Array) -> Array:
        return _encode(entry, _convert(entry, values, y_up=y_up, flip_v=flip_v))

    # Corners are compared as the file will hold them. Floats that it holds whole are as good
    # unconverted, and there are far fewer to convert once the corners are merged.
    at_corners, unconverted = {}, set()
    for entry in fields:
        domain, values = mesh.attributes[entry.name]
        if domain == "POINT":
            continue
        if entry.component.dtype == values.dtype == "f4" and values.shape[1:] == (entry.width,):
            unconverted.add(entry)
        else:
            values = encode(entry, values)
        is_direction = entry.role in ("normal", "tangent")
        tolerance = _NORMAL_TOLERANCE if is_direction and entry in unconverted else 0
        at_corners[entry] = CornerValues(_spread(mesh, Attribute(domain, values)), tolerance)
    verts, merged, index = split_vertices(mesh.corner_verts, list(at_corners.values()))
    index_type = np.dtype(_index_component(len(verts), index_bits).dtype)
    is_same_size = index.itemsize == index_type.itemsize
    index = index.view(index_type) if is_same_size else index.astype(index_type)

    attributes, offset, at_vertices = [], 0, dict(zip(at_corners, merged, strict=True))
    is_each_once = verts[-1] == len(verts) - 1 and bool((verts[:-1] < verts[1:]).all())
    vertex_size = sum(entry.padded_size for entry in fields)
    for entry in fields:
        if entry in at_vertices:
            values = at_vertices[entry]
            values = encode(entry, values) if entry in unconverted else values
        else:
            values = encode(entry, mesh.attributes[entry.name].values)
            values = values[: len(verts)] if is_each_once else gather(values, verts)
        stride = vertex_size if interleaved else entry.padded_size
        attributes.append(Packed(entry, offset, stride, values))
        offset += entry.padded_size if interleaved else values.nbytes

    lines = None if mesh.lines is None else gather(index, mesh.lines)
    return Buffers(
        name=mesh.name,
        attributes=attributes,
        interleaved=interleaved,
        indices=gather(index, mesh.triangles) if len(mesh.triangles) or lines is None else lines,
        wireframe=lines if wireframe else None,
        y_up=y_up,
        matrix=Z_UP_TO_Y_UP @ mesh.matrix @ Z_UP_TO_Y_UP.T if y_up else mesh.matrix,
        base_color=mesh.base_color,
    )


def _convert(entry: VertexAttribute, source: Array, *, y_up: bool, flip_v: bool) -> Floats:
    """(n, padded width) float32, in the conventions of the file."""
    columns: list[Array | int] = list(source.reshape(len(source), -1).T)
    if entry.role in ("position", "normal", "tangent") and y_up:
        columns = [columns[0], columns[2], -columns[1], *columns[3:]]
    elif entry.role == "uv" and flip_v:
        columns = [columns[0], 1 - columns[1]]
    if entry.role == "position":
        columns.append(1)
    # Color may lose its alpha. Anything else may lose only components that are all zero.
    kept = {"position": 3, "color": 3}.get(entry.role, len(columns))
    if any(np.any(column) for column in columns[entry.width : kept]):
        raise GridformError(f"{entry.name} has {kept} components, too many for {entry.format}")
    values = np.zeros((len(source), entry.padded_size // entry.component.size), np.float32)
    for place, column in enumerate(columns[: entry.width]):
        np.add(column, 0, out=values[:, place])  # -0 becomes 0, so equal values have equal bytes
    return values


def _encode(entry: VertexAttribute, values: Floats) -> Array:
    """`values` as the field's type, or an error that shows one which does not fit."""
    low, high = values.min(), values.max()
    if not np.isfinite([low, high]).all():
        raise GridformError(f"{entry.name} has a value that is not a finite number")
    dtype = np.dtype(entry.component.dtype)
    if dtype.kind == "f":
        return values
    limits = np.iinfo(dtype)
    scale = limits.max if entry.component.normalized else 1
    least = max(limits.min, -scale) if entry.component.normalized else limits.min
    for value in (float(low), float(high)):
        if not least - 0.49 < value * scale < limits.max + 0.49:
            raise GridformError(
                f"{entry.name} reaches {value:.7g}, but {entry.component.name} holds "
                f"{least // scale} to {limits.max // scale}. Use float32"
            )
    whole = values * scale
    np.rint(whole, out=whole)
    if scale == 1 and (errors := np.abs(whole - values)).max() > _WHOLE_TOLERANCE:
        raise GridformError(
            f"{entry.name} has the value {values.flat[errors.argmax()]:.7g}, but "
            f"{entry.component.name} holds whole numbers. Use float32 or a normalised type"
        )
    return whole.astype(dtype)


def _spread(mesh: Drawable, attribute: Attribute) -> Array:
    """(corners, width). A loose edge has no face to take a value from, and takes the first."""
    domain, values = attribute
    if domain != "CORNER":
        values = values.repeat(mesh.face_sizes if domain == "FACE" else 2, axis=0)
    if missing := len(mesh.corner_verts) - len(values):
        values = np.concatenate([values, values[:1].repeat(missing, axis=0)])
    return values


def _index_component(vertex_count: int, bits: int | None) -> Component:
    # The top value of each type restarts a primitive, so no vertex may have it.
    bits = bits or (16 if vertex_count < 2**16 else 32)
    if vertex_count >= 2**bits:
        raise GridformError(
            f"{vertex_count:,} vertices are too many for {bits}-bit indices, "
            f"which reach {2**bits - 1:,}. Use wider indices or a coarser mesh"
        )
    return INDEX_COMPONENTS[bits]
