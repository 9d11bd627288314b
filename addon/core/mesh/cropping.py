"""Cutting a mesh off at planes of constant x, y or z. The cut is left open."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, classes, numbered, occurring, ranges
from ..errors import NothingToDraw
from .mesh_data import Attribute, Faces, MeshData
from .polygons import remade
from .rim import at_next_corner, undirected_keys

_ON_THE_PLANE = 1e-6  # of the largest coordinate, which is as near as float32 can tell


def crop(mesh: MeshData, limits: Sequence[tuple[int, float, float]]) -> MeshData:
    """Each of `limits` is (axis, low, high). Attributes of edges are dropped if anything is cut."""
    planes: list[_Plane] = []
    for axis, low, high in limits:
        slack = _ON_THE_PLANE * float(abs(mesh.positions[:, axis]).max(initial=0))
        planes += _Plane(axis, low, 1, slack), _Plane(axis, high, -1, slack)
    beyond = np.zeros(len(mesh.positions), np.uint8)  # a bit for each plane
    for bit, plane in enumerate(planes):
        beyond |= (plane.depths(mesh.positions) < 0).view(np.uint8) << np.uint8(bit)
    if not beyond.any():
        return mesh

    cut = _Cutter(mesh)
    starts = mesh.topology.face_starts.astype(np.intp)
    sizes, bits = np.diff(starts, append=len(cut.vertices)), beyond.take(cut.vertices)
    some, every = (op.reduceat(bits, starts) for op in (np.bitwise_or, np.bitwise_and))
    whole, crossing = np.flatnonzero(some == 0), np.flatnonzero((some != 0) & (every == 0))
    border = _Pieces(crossing, sizes[crossing], ranges(starts[crossing], sizes[crossing])[1])
    for bit, plane in enumerate(planes):
        if (some[crossing] >> bit & 1).any():
            border = cut.inside(border, plane)
    inside = _Pieces(whole, sizes[whole], np.flatnonzero(np.repeat(some == 0, sizes)))
    kept = _Pieces(*map(np.concatenate, zip(inside, border, strict=True)))
    if not len(kept.faces):
        raise NothingToDraw("All of it is outside the limits")
    return cut.mesh_of(kept)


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
        self._mesh, self._positions = mesh, mesh.positions
        self._blends: dict[str, list[_Blends]] = {"POINT": [], "CORNER": [], "FACE": []}
        self.vertices = mesh.topology.corner_verts
        """Of each corner."""

    def inside(self, pieces: _Pieces, plane: _Plane) -> _Pieces:
        """By Sutherland and Hodgman's walk around each."""
        faces, sizes, corners = pieces
        if not len(faces):
            return pieces
        starts = sizes.cumsum() - sizes
        here = plane.depths(self._positions.take(self.vertices[corners], axis=0))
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
        is_used = occurring(vertices, len(self._positions))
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
            self._positions,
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
        self.vertices = np.append(self.vertices, (len(self._positions) + which).astype(a.dtype))
        self._positions = points.appended_to(self._positions)
        self._blends["POINT"].append(points)
        self._blends["CORNER"].append(corners)
