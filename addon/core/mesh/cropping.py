"""Cutting a mesh off at two values of one coordinate. The cut is left open."""

import numpy as np

from ..arrays import Array, Floats, Ints
from ..errors import NothingToDraw
from .mesh_data import Attribute, Faces, MeshData

_ON_THE_PLANE = 1e-6  # of the largest coordinate, which is as near as float32 can tell


def crop(mesh: MeshData, axis: int, low: float, high: float) -> MeshData:
    """Attributes of edges are dropped, unless nothing is cut."""
    for end, inward in (low, 1), (high, -1):
        along = mesh.positions[:, axis].astype(float)
        depths = inward * (along - end)
        depths[abs(depths) <= _ON_THE_PLANE * abs(along).max(initial=0)] = 0
        if (depths < 0).any():
            mesh = _inside(mesh, depths)
    return mesh


def _inside(mesh: MeshData, depths: Floats) -> MeshData:
    """Where `depths` are not negative, by Sutherland and Hodgman's walk around each face."""
    tails, starts = mesh.topology.corner_verts, mesh.topology.face_starts.astype(np.int64)
    ends = np.append(starts[1:], len(tails))
    following = np.arange(1, len(tails) + 1)
    following[ends - 1] = starts
    here, there = depths[tails], depths[tails[following]]
    # Each corner gives itself if it is inside, and then the place where its edge crosses.
    gives = np.column_stack([here >= 0, here * there < 0])
    sizes = np.add.reduceat(gives.sum(axis=1), starts)
    faces = np.flatnonzero(sizes > 2)
    if not len(faces):
        raise NothingToDraw("All of it is outside the limits")
    first, crosses = np.nonzero(gives & np.repeat(sizes > 2, ends - starts)[:, None])
    second = np.where(crosses, following[first], first)
    shares = np.zeros(len(first))
    np.divide(here[first], here[first] - there[first], out=shares, where=crosses > 0)

    a, b = tails[first].astype(np.int64), tails[second].astype(np.int64)
    keys = np.minimum(a, b) * len(depths) + np.maximum(a, b)
    _, one, corner_verts = np.unique(keys, return_index=True, return_inverse=True)
    sources = {"POINT": (a[one], b[one], shares[one]), "CORNER": (first, second, shares)}

    def carried(layer: Attribute) -> Attribute:
        domain, values = layer
        new = values[faces] if domain == "FACE" else _blend(values, *sources[domain])
        return Attribute(domain, new)

    uvs = mesh.topology.uvs
    return MeshData(
        _blend(mesh.positions, *sources["POINT"]),
        Faces(
            corner_verts,
            sizes[faces].cumsum() - sizes[faces],
            None if uvs is None else _blend(uvs, *sources["CORNER"]),
        ),
        {name: carried(each) for name, each in mesh.attributes.items() if each.domain != "EDGE"},
        mesh.smooth,
        mesh.normals and carried(mesh.normals),
    )


def _blend(values: Array, first: Ints, second: Ints, shares: Floats) -> Array:
    blended, between = values[first], np.flatnonzero(shares)
    if values.dtype.kind == "f":
        blended[between] += ((values[second[between]] - blended[between]).T * shares[between]).T
    return blended
