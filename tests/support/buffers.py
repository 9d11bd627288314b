"""Reading exported files from their published formats alone."""

import json
import struct
from pathlib import Path
from urllib.parse import unquote

import numpy as np

_DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


class Gltf:
    def __init__(self, path):
        raw = Path(path).read_bytes()
        if raw.startswith(b"glTF"):
            (length,) = struct.unpack_from("<I", raw, 12)
            self.json, self.data = json.loads(raw[20 : 20 + length]), raw[28 + length :]
        else:
            self.json = json.loads(raw)
            self.data = Path(path).with_name(unquote(self.json["buffers"][0]["uri"])).read_bytes()

    def primitive(self, mesh=0):
        return self.json["meshes"][mesh]["primitives"][0]

    def locate(self, index):
        """The accessor, its offset in the buffer, and its stride or None."""
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        return accessor, view["byteOffset"] + accessor.get("byteOffset", 0), view.get("byteStride")

    def read(self, index):
        accessor, offset, stride = self.locate(index)
        dtype, width = np.dtype(_DTYPES[accessor["componentType"]]), WIDTHS[accessor["type"]]
        strides = stride or width * dtype.itemsize, dtype.itemsize
        values = np.ndarray((accessor["count"], width), dtype, self.data, offset, strides)
        return values / np.iinfo(dtype).max if accessor.get("normalized") else values

    def attribute(self, semantic):
        return self.read(self.primitive()["attributes"][semantic])

    def indices(self, mesh=0):
        """(triangles, 3) or (lines, 2)"""
        primitive = self.primitive(mesh)
        return self.read(primitive["indices"]).reshape(-1, {1: 2, 4: 3}[primitive["mode"]])

    def world_positions(self):
        """Through the chain of nodes above the mesh."""
        points = self.attribute("POSITION").astype(float)
        for node in reversed(self.json["nodes"]):
            *axis, w = node["rotation"]
            points = points * node["scale"]
            points = points + 2 * np.cross(axis, np.cross(axis, points) + w * points)
            points = points + node.get("translation", 0)
        return points


def read_stl(path):
    """(triangles, 3) normals and (triangles, 3, 3) corners of a binary STL."""
    raw = Path(path).read_bytes()
    assert len(raw) == 84 + 50 * struct.unpack_from("<I", raw, 80)[0]
    rows = np.array(list(struct.iter_unpack("<12f2x", raw[84:]))).reshape(-1, 4, 3)
    return rows[:, 0], rows[:, 1:]
