"""Buffers as glTF 2.0: a .gltf beside its raw .bin, or one .glb."""

import json
import os
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from ..core.arrays import Array, Floats
from ..core.buffers.packing import Z_UP_TO_Y_UP, Buffers, Packed
from ..core.buffers.vertex_layout import COMPONENTS, VertexAttribute
from ..core.errors import GridformError

Json = dict[str, Any]

_ARRAY_BUFFER, _ELEMENT_ARRAY_BUFFER = 34962, 34963
_LINES, _TRIANGLES = 1, 4
_QUANTIZATION = "KHR_mesh_quantization"
_UNSIGNED = ("float32", "unorm8", "unorm16")
# Semantic, widths, the types of plain glTF, and all that the quantization extension allows.
_STANDARD = {
    "position": ("POSITION", (3,), ("float32",), tuple(COMPONENTS)),
    "normal": ("NORMAL", (3,), ("float32",), ("float32", "snorm8", "snorm16")),
    "tangent": ("TANGENT", (4,), ("float32",), ("float32", "snorm8", "snorm16")),
    "color": ("COLOR_0", (3, 4), _UNSIGNED, _UNSIGNED),
    "uv": ("TEXCOORD_0", (2,), _UNSIGNED, tuple(COMPONENTS)),
}


def check_layout(fields: Sequence[VertexAttribute]) -> None:
    """Refuse a layout that glTF cannot hold."""
    way_out = "Change the layout, or export a .h file"
    roles = {field.role for field in fields}
    if "tangent" in roles and "normal" not in roles:
        raise GridformError(f"glTF ignores a tangent that has no normal. {way_out}")
    if "position" not in roles:
        raise GridformError(f"glTF needs a position in the layout. {way_out}")
    for field in (field for field in fields if field.role):
        _, widths, _, types = _STANDARD[field.role]
        if field.width not in widths or field.component.name not in types:
            wanted = f"{' or '.join(map(str, widths))} components"
            if field.width in widths:
                wanted = f"one of {', '.join(types)}"
            raise GridformError(
                f"glTF cannot hold {field.name}:{field.format}, and needs {wanted}. {way_out}"
            )


def write_gltf(path: Path, buffers: Buffers) -> None:
    """Write a .glb, or else a .gltf and a .bin. The UVs must have been packed with `flip_v`."""
    check_layout([attribute.field for attribute in buffers.attributes])
    document, chunks = _document(buffers)
    if path.suffix.lower() == ".glb":
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        size = document["buffers"][0]["byteLength"]
        if (total := 28 + len(text) + size) >= 2**32:
            raise GridformError("A .glb cannot hold more than 4 GB. Export a .gltf")
        start = struct.pack("<4sIII4s", b"glTF", 2, total, len(text), b"JSON")
        chunks.insert(0, np.frombuffer(start + text + struct.pack("<I4s", size, b"BIN"), np.uint8))
        binary = path
    else:
        binary = path.with_suffix(".bin")
        document["buffers"][0]["uri"] = quote(os.fsencode(binary.name))
        path.write_bytes(json.dumps(document, indent=2).encode() + b"\n")
    with binary.open("wb") as file:
        file.writelines(chunk.data for chunk in chunks)


def _document(buffers: Buffers) -> tuple[Json, list[Array]]:
    """The JSON, and the pieces of its one buffer: vertices, indices, then any wireframe."""
    chunks = [buffers.vertex_data()]
    views: list[Json] = []
    accessors: list[Json] = []

    def add_view(offset: int, length: int, target: int, **more: int) -> None:
        views.append(dict(buffer=0, byteOffset=offset, byteLength=length, target=target, **more))

    for attribute in buffers.attributes:
        if not (buffers.interleaved and views):
            length = attribute.stride * buffers.vertex_count
            add_view(attribute.offset, length, _ARRAY_BUFFER, byteStride=attribute.stride)
        place = {"bufferView": len(views) - 1}
        place["byteOffset"] = attribute.offset - views[-1]["byteOffset"]
        accessors.append(place | _describe(attribute))
    semantics = {_semantic(entry.field): index for index, entry in enumerate(buffers.attributes)}

    # No node uses the wireframe's mesh, so that a viewer shows the surface alone.
    meshes = []
    for suffix, indices in (("", buffers.indices), (" Wireframe", buffers.wireframe)):
        if indices is None:
            continue
        add_view(sum(chunk.nbytes for chunk in chunks), indices.nbytes, _ELEMENT_ARRAY_BUFFER)
        chunks += [indices, np.zeros(-indices.nbytes % 4, np.uint8)]
        mode = _TRIANGLES if indices.shape[1] == 3 else _LINES
        primitive = {
            "attributes": semantics,
            "indices": len(accessors),
            "mode": mode,
            "material": 0,
        }
        meshes.append({"name": buffers.name + suffix, "primitives": [primitive]})
        code, view = buffers.index_component.gl_code, len(views) - 1
        accessors.append(
            {"bufferView": view, "componentType": code, "count": indices.size, "type": "SCALAR"}
        )

    document = {
        "asset": {"version": "2.0", "generator": "Gridform"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": _nodes(buffers),
        "meshes": meshes,
        "materials": [_material(buffers)],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": sum(chunk.nbytes for chunk in chunks)}],
    }
    if any(_needs_quantization(attribute.field) for attribute in buffers.attributes):
        document |= {"extensionsUsed": [_QUANTIZATION], "extensionsRequired": [_QUANTIZATION]}
    return document, chunks


def _semantic(field: VertexAttribute) -> str:
    return _STANDARD[field.role][0] if field.role else f"_{field.symbol.upper()}"


def _needs_quantization(field: VertexAttribute) -> bool:
    return bool(field.role) and field.component.name not in _STANDARD[field.role][2]


def _describe(attribute: Packed) -> Json:
    field, values = attribute.field, attribute.values
    accessor = {
        "name": f"{field.name}:{field.format}",
        "componentType": field.component.gl_code,
        "normalized": field.component.normalized,
        "count": len(values),
        "type": f"VEC{field.width}" if field.width > 1 else "SCALAR",
    }
    if field.role == "position":
        accessor["min"] = [column.min().item() for column in values.T[:3]]
        accessor["max"] = [column.max().item() for column in values.T[:3]]
    is_float_color = field.role == "color" and field.component.name == "float32"
    if is_float_color and (values.min() < 0 or values.max() > 1):
        raise GridformError(
            f"{field.name} runs from {values.min():.7g} to {values.max():.7g}, but glTF holds "
            "colors from 0 to 1. Leave it out of the layout, or export a .h file"
        )
    return accessor


def _material(buffers: Buffers) -> Json:
    color = np.clip(buffers.base_color, 0, 1).tolist()
    return {
        "name": buffers.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": color,
            "metallicFactor": 0,
            "roughnessFactor": 0.5,
        },
        "alphaMode": "BLEND" if color[3] < 1 else "OPAQUE",
        "doubleSided": True,
    }


def _nodes(buffers: Buffers) -> list[Json]:
    """A chain of nodes, of which the last has the mesh. Most objects need only that one."""
    linear, translation = buffers.matrix[:3, :3], buffers.matrix[:3, 3].tolist()
    scale = np.linalg.norm(linear, axis=0)
    axes = linear / np.where(scale, scale, 1)
    if np.allclose(axes.T @ axes, np.eye(3), atol=1e-5):
        nodes = [{"translation": translation, **_turn_and_scale(axes, scale)}]
    else:  # A node cannot shear, but any matrix is a rotation, a scale and another rotation.
        outer, scale, inner = np.linalg.svd(linear)
        nodes = [
            {"name": "Shear", "translation": translation, **_turn_and_scale(outer, scale)},
            _turn_and_scale(inner, np.ones(3)),
        ]
    if not buffers.y_up:  # glTF's world is always Y-up
        nodes.insert(0, {"name": "Z Up", **_turn_and_scale(Z_UP_TO_Y_UP[:3, :3], np.ones(3))})
    for index, parent in enumerate(nodes[:-1]):
        parent["children"] = [index + 1]
    nodes[-1] |= {"name": buffers.name, "mesh": 0}
    return nodes


def _turn_and_scale(axes: Floats, scale: Floats) -> Json:
    """From (3, 3) orthonormal columns, which may mirror, and (3,) their lengths."""
    mirror = np.array([np.sign(np.linalg.det(axes)), 1, 1])
    turn = axes * mirror
    # Every row of this matrix is a multiple of the quaternion (x, y, z, w).
    rows = np.empty((4, 4))
    rows[:3, :3] = turn + turn.T + (1 - turn.trace()) * np.eye(3)
    rows[3, :3] = rows[:3, 3] = (turn - turn.T)[(2, 0, 1), (1, 2, 0)]
    rows[3, 3] = 1 + turn.trace()
    longest = rows[rows.diagonal().argmax()]
    rotation = longest / np.linalg.norm(longest)
    return {"rotation": rotation.tolist(), "scale": (scale * mirror).tolist()}
