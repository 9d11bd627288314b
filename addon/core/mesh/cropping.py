"""Cutting a mesh off at planes of constant x, y or z. The cut is left open."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Floats, Ints, classes, gather, numbered, occurring, ranges
from ..errors import NothingToDraw
from .mesh_data import Attribute, Faces, MeshData
from .polygons import remade
from .rim import at_next_corner, mixed_faces, undirected_keys

_ON_THE_PLANE = 1e-6  # of the largest coordinate, which is as near as float32 can tell

Limits = Sequence[tuple[int, float, float]]
"""Each is (axis, low, high)."""


def crop(mesh: MeshData, limits: Limits) -> MeshData:
    """Attributes of edges are dropped if anything is cut."""
    planes, beyond = _sorted_by_planes(mesh.positions, limits)
    if not beyond.any():
        return mesh
    cut = _Cutter(mesh)
    is_whole, border = cut.faces_within(planes, beyond)
    whole, sizes = np.flatnonzero(is_whole), np.diff(cut.bounds)
    inside = _Pieces(whole, sizes[whole], np.flatnonzero(is_whole.repeat(sizes)))
    kept = _Pieces(*map(np.concatenate, zip(inside, border, strict=True)))
    if not len(kept.faces):
        raise NothingToDraw("All of it is outside the limits")
    return cut.mesh_of(kept)


def points_within(mesh: MeshData, limits: Limits) -> Floats:
    """(n, 3) that reach as far as its `crop` does, in far less time."""
    planes, beyond = _sorted_by_planes(mesh.positions, limits)
    if not beyond.any():
        return mesh.positions
    cut = _Cutter(mesh)
    corners = cut.faces_within(planes, beyond)[1].corners
    vertices = np.concatenate([np.flatnonzero(beyond == 0), cut.vertices.take(corners)])
    return cut.positions.take(vertices, axis=0)


def _sorted_by_planes(positions: Floats, limits: Limits) -> tuple[list["_Plane"], Ints]:
    """The planes, and for each vertex a bit for each plane that it is beyond."""
    planes: list[_Plane] = []
    for axis, low, high in limits:
        slack = _ON_THE_PLANE * float(abs(positions[:, axis]).max(initial=0))
        planes += _Plane(axis, low, 1, slack), _Plane(axis, high, -1, slack)
    beyond = np.zeros(len(positions), np.uint8)
    for bit, plane in enumerate(planes):
        beyond |= (plane.depths(positions) < 0).view(np.uint8) << np.uint8(bit)
    return planes, beyond


class _Plane(NamedTuple):
    axis: int
    end: float
    inward: int
    slack: float

    def depths(self, positions: Floats) -> Floats:
        depths = self.inward * (positions[:, self.axis].astype(float) - self.end)
        return depths * (abs(depths) > self.slack)


class _Pieces(NamedTuple):
    """What is left of some faces, as runs of the corners of the mesh and of new ones."""

    faces: Ints
    """The face that each is a part of."""
    sizes: Ints
    corners: Ints


class _Blends(NamedTuple):
    """New elements, each a share of the way from one earlier element to another."""

    first: Ints
    second: Ints
    shares: Floats

    def appended_to(self, values: Array) -> Array:
        new = values[self.first]
        if values.dtype.kind == "f":
            new += ((values[self.second] - new).T * self.shares).T
        return np.concatenate([values, new])


class _Cutter:
    """The vertices and corners that it makes are numbered after those of the mesh."""

    def __init__(self, mesh: MeshData) -> None:
        self._mesh, self.positions = mesh, mesh.positions
        self._blends: dict[str, list[_Blends]] = {"POINT": [], "CORNER": [], "FACE": []}
        self.vertices = mesh.topology.corner_verts
        """Of each corner."""
        self.bounds = np.append(mesh.topology.face_starts.astype(np.intp), len(self.vertices))
        """The first corner of each face of the mesh, and the end of the last."""

    def faces_within(self, planes: Sequence[_Plane], beyond: Ints) -> tuple[Bools, _Pieces]:
        """Which are wholly inside, and what is left of those that reach across a plane."""
        bounds, bits = self.bounds, gather(beyond, self.vertices)
        crossing = mixed_faces(bits, bounds)
        is_whole = bits.take(bounds[:-1]) == 0
        is_whole[crossing] = False
        sizes = bounds[crossing + 1] - bounds[crossing]
        border = _Pieces(crossing, sizes, ranges(bounds[crossing], sizes)[1])
        passed = np.bitwise_or.reduce(bits.take(border.corners))
        for bit, plane in enumerate(planes):
            if passed >> bit & 1:
                border = self._inside(border, plane)
        return is_whole, border

    def _inside(self, pieces: _Pieces, plane: _Plane) -> _Pieces:
        """By Sutherland and Hodgman's walk around each."""
        faces, sizes, corners = pieces
        if not len(faces):
            return pieces
        starts = sizes.cumsum() - sizes
        here = plane.depths(self.positions.take(self.vertices[corners], axis=0))
        there, following = at_next_corner(here, starts), at_next_corner(corners, starts)
        # Each corner gives itself if it is inside, and then the place where its edge crosses.
        stays, crosses = here >= 0, here * there < 0
        left = np.add.reduceat(stays.astype(np.intp) + crosses, starts)
        at = np.flatnonzero(crosses)
        new = _Blends(corners[at], following[at], here[at] / (here[at] - there[at]))
        following[at] = len(self.vertices) + np.arange(len(at))
        self._add_corners(new)
        gives = np.column_stack([stays, crosses]).ravel() & np.repeat(left > 2, 2 * sizes)
        corners = np.column_stack([corners, following]).ravel()[gives]
        return _Pieces(faces[left > 2], left[left > 2], corners)

    def mesh_of(self, pieces: _Pieces) -> MeshData:
        faces, sizes, corners = pieces
        vertices = self.vertices.take(corners)
        is_used = occurring(vertices, len(self.positions))
        topology = Faces(numbered(is_used).take(vertices), sizes.cumsum() - sizes)
        sources = {"POINT": np.flatnonzero(is_used), "CORNER": corners, "FACE": faces}
        return remade(self._extended(), topology, sources)

    def _extended(self) -> MeshData:
        """The mesh with the new vertices and corners, which are in no face yet."""

        def extended(layer: Attribute) -> Attribute:
            domain, values = layer
            for blends in self._blends[domain]:
                values = blends.appended_to(values)
            return Attribute(domain, values)

        mesh, uvs = self._mesh, self._mesh.topology.uvs
        uvs = None if uvs is None else extended(Attribute("CORNER", uvs)).values
        return MeshData(
            self.positions,
            Faces(self.vertices, mesh.topology.face_starts, uvs),
            {name: extended(a) for name, a in mesh.attributes.items() if a.domain != "EDGE"},
            mesh.smooth,
            mesh.normals and extended(mesh.normals),
        )

    def _add_corners(self, corners: _Blends) -> None:
        """The faces on both sides of an edge get the same vertex."""
        a, b = self.vertices[corners.first], self.vertices[corners.second]
        keys = undirected_keys(a, b)
        one, which = classes(keys)
        points = _Blends(a[one], b[one], corners.shares[one])
        self.vertices = np.append(self.vertices, (len(self.positions) + which).astype(a.dtype))
        self.positions = points.appended_to(self.positions)
        self._blends["POINT"].append(points)
        self._blends["CORNER"].append(corners)
