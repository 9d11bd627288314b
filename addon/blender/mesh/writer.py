"""The one writer: `MeshData` into a Blender mesh, an array at a time."""

import mmap
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...core.arrays import Array, gather
from ...core.checksum import checksum
from ...core.mesh.mesh_data import COLOR, Attribute, MeshData, Topology
from .layers import data_type_for, read_layer, set_layer, write_layer

UV_MAP, NORMALS = "UVMap", "custom_normal"
# From 4.5 normals can be a plain attribute. Before, Blender has to encode them corner by corner.
NORMALS_ARE_AN_ATTRIBUTE = bpy.app.version >= (4, 5)
_MESH_BYTES, _BMESH_BYTES = 256, 1280  # for each vertex, with its share of the edges and faces
_WORTH_RESERVING = 2**25  # bytes. A Blender that lacks less than this cannot go on anyway


Checksums = dict[str, int]
"""Of the layers written, by name. Taking them on the way in saves reading the layers back."""


def write_mesh(mesh: bpy.types.Mesh, data: MeshData) -> Checksums:
    """Replace the geometry of `mesh`, which keeps its materials."""
    mesh.clear_geometry()
    if not len(data.positions):
        return {}
    mesh.vertices.add(len(data.positions))
    sums = _write_topology(mesh, data.topology)
    if not data.smooth and len(mesh.polygons):  # Mesh.shade_flat() takes 0.6 s for a million faces
        all_faces = np.ones(len(mesh.polygons), bool)
        sums["sharp_face"] = checksum(set_layer(mesh, "sharp_face", "FACE", all_faces))
    sums |= write_values(mesh, data)
    sums.pop("sharp_edge", None)  # encoding normals may mark more
    mark_creases(mesh, data)
    if COLOR in data.attributes:
        mesh.attributes.active_color_name = mesh.attributes.default_color_name = COLOR
    return sums


def write_values(mesh: bpy.types.Mesh, data: MeshData) -> Checksums:
    """Write all but the topology, into a mesh of the same `layout_key`."""
    layers = value_layers(data).items()
    sums = {name: checksum(set_layer(mesh, name, *layer)) for name, layer in layers}
    # A bulk write leaves Blender's cached bounds and triangles stale; a single one resets them.
    mesh.vertices[0].co = data.positions[0]
    if data.normals and not NORMALS_ARE_AN_ATTRIBUTE:
        _encode_normals(mesh, data.normals)
    return sums


def transform(mesh: bpy.types.Mesh, matrix: Matrix) -> Checksums:
    """Returns the checksums of the layers that it changes."""
    if matrix.is_identity or not len(mesh.vertices):
        return {}
    mesh.transform(matrix)
    names = ("position", NORMALS) if NORMALS_ARE_AN_ATTRIBUTE else ("position",)
    return {n: checksum(read_layer(mesh.attributes[n])) for n in names if n in mesh.attributes}


def flip(mesh: bpy.types.Mesh) -> None:
    """Turn the faces over. Blender leaves normals that are a plain attribute as they were."""
    mesh.flip_normals()
    if NORMALS_ARE_AN_ATTRIBUTE and (layer := mesh.attributes.get(NORMALS)):
        write_layer(layer, -read_layer(layer))


def reserve_memory(data: MeshData, *, for_bmesh: bool) -> None:
    """Raises `MemoryError` while the old mesh still stands. Blender itself would crash instead."""
    size = len(data.positions) * (_BMESH_BYTES if for_bmesh else _MESH_BYTES)
    if size < _WORTH_RESERVING:
        return
    try:  # asking the allocator would make it give up the blocks that the new mesh could reuse
        mmap.mmap(-1, size).close()
    except OSError:
        raise MemoryError from None


def value_layers(data: MeshData) -> dict[str, Attribute]:
    normals = {NORMALS: data.normals} if data.normals and NORMALS_ARE_AN_ATTRIBUTE else {}
    return {"position": Attribute("POINT", data.positions), **data.attributes, **normals}


def can_keep_topology(data: MeshData) -> bool:
    """Whether `write_values` may write over an earlier mesh. Encoding normals marks edges sharp."""
    return not data.normals or NORMALS_ARE_AN_ATTRIBUTE


def layout_key(data: MeshData) -> str:
    """Equal for two meshes that differ only in what `write_values` writes. Empty if unknown."""
    if not can_keep_topology(data):
        return ""
    layers = [(name, a.domain, data_type_for(a.values)) for name, a in data.attributes.items()]
    normals = data.normals and data.normals.domain
    return data.topology.key and f"{data.topology.key} {layers} {data.smooth} {normals}"


def _write_topology(mesh: bpy.types.Mesh, topology: Topology) -> Checksums:
    """Each array is dropped before the next is made, which keeps the peak of memory low."""
    sums = {}

    def write(name: str, domain: str, elements: Any, values: Array | None) -> bool:
        if values is None or not len(values):
            return False
        elements.add(len(values) - len(elements))
        stored = set_layer(mesh, name, domain, values)
        if name in (UV_MAP, ".corner_vert"):
            sums[name] = checksum(stored)
        return True

    write(UV_MAP, "CORNER", mesh.loops, topology.uvs)
    write(".edge_verts", "EDGE", mesh.edges, topology.edges)
    if write(".corner_vert", "CORNER", mesh.loops, topology.corner_verts):
        starts = np.ascontiguousarray(topology.face_starts, np.uint32)  # as int32 it is 80x slower
        mesh.polygons.add(len(starts))
        mesh.polygons.foreach_set("loop_start", starts)
        if not write(".corner_edge", "CORNER", mesh.loops, topology.corner_edges):
            mesh.update(calc_edges=True)
    return sums


def mark_creases(mesh: bpy.types.Mesh, data: MeshData) -> None:
    """Cycles 4.3 blends the normals of flat faces into smooth ones unless their edges are sharp."""
    if "sharp_face" not in data.attributes or "sharp_edge" in data.attributes:
        return
    sizes = np.diff(data.topology.face_starts, append=len(mesh.loops))
    is_flat = np.repeat(data.attributes["sharp_face"].values, sizes)
    edges = read_layer(mesh.attributes[".corner_edge"])
    by_flat, by_both = np.zeros((2, len(mesh.edges)), bool)
    by_flat[edges[is_flat]] = True
    by_both[edges[gather(by_flat, edges) & ~is_flat]] = True
    set_layer(mesh, "sharp_edge", "EDGE", by_both)


def _encode_normals(mesh: bpy.types.Mesh, normals: Attribute) -> None:
    domain, values = normals
    if domain == "POINT":
        mesh.normals_split_custom_set_from_vertices(values.tolist())
    else:
        mesh.normals_split_custom_set(values.tolist())
