"""`MeshData`, the one mesh type: plain arrays in the layout that Blender stores.

Any integer or float type will do. int32 and float32 enter Blender without a conversion.
"""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

import numpy as np

from ..arrays import Array, Floats, Ints, array_bytes

COLOR = "Color"
"""Name of the color attribute: (n, 4) linear RGBA."""


class Attribute(NamedTuple):
    """One value an element: (n,) bool, int or float; (n, 2) or (n, 3) vectors; (n, 4) colors."""

    domain: Literal["POINT", "EDGE", "FACE", "CORNER"]
    values: Array


class Topology(Protocol):
    """How vertices are joined. An implementation may make each array only when it is asked for."""

    @property
    def key(self) -> str:
        """Equal only for equal topology and UVs, so a live mesh can keep them. Empty if unknown."""

    @property
    def corner_verts(self) -> Ints:
        """(corners,) the vertices of each face in turn, anticlockwise seen from the front."""

    @property
    def face_starts(self) -> Ints:
        """(faces,) the first corner of each face."""

    @property
    def edges(self) -> Ints | None:
        """(edges, 2). With no `corner_edges`, only edges that belong to no face are needed."""

    @property
    def corner_edges(self) -> Ints | None:
        """(corners,) the edge from each corner to the next. None leaves Blender to find them."""

    @property
    def uvs(self) -> Floats | None:
        """(corners, 2)"""


@dataclass(frozen=True, eq=False)
class Faces:
    """A `Topology` whose arrays are spelt out."""

    corner_verts: Ints
    face_starts: Ints
    uvs: Floats | None = None
    edges: Ints | None = None
    corner_edges: Ints | None = None
    key: str = ""
    is_one_shell: bool = False

    @classmethod
    def of(cls, topology: Topology) -> "Faces":
        """For those who would ask for its arrays more than once."""
        corners = topology.corner_verts, topology.face_starts, topology.uvs
        return cls(*corners, topology.edges, topology.corner_edges, topology.key)

    @classmethod
    def uniform(cls, faces: Ints, uvs: Floats | None = None) -> "Faces":
        """From (faces, k) vertex indices and (faces, k, 2) UVs."""
        starts = np.arange(0, faces.size, faces.shape[1], dtype=np.uint32)
        return cls(faces.ravel(), starts, None if uvs is None else uvs.reshape(-1, 2))

    @classmethod
    def wire(cls, edges: Ints) -> "Faces":
        """Edges alone."""
        return cls(np.empty(0, np.int32), np.empty(0, np.uint32), edges=edges)


@dataclass(frozen=True, eq=False)
class MeshData:
    positions: Floats
    """(vertices, 3), all finite."""
    topology: Topology
    attributes: dict[str, Attribute] = field(default_factory=dict)
    smooth: bool = False
    """Shading of every face. A "sharp_face" or "sharp_edge" attribute makes exceptions to True."""
    normals: Attribute | None = None
    """Unit normals, on points or corners, to replace those that Blender works out."""

    @classmethod
    def empty(cls) -> "MeshData":
        return cls(np.empty((0, 3), np.float32), Faces.wire(np.empty((0, 2), np.int32)))

    @property
    def nbytes(self) -> int:
        """Of the arrays that it holds, which are not those that its topology makes on demand."""
        layers = [layer.values for layer in (*self.attributes.values(), self.normals) if layer]
        held = self.positions, *layers, *vars(self.topology).values()
        return array_bytes(held)

    @property
    def is_one_shell(self) -> bool:
        """Whether its topology states that it is one closed, manifold shell that faces outwards.

        A print relies on that, however the faces are split, and on every vertex being in a face.
        """
        return getattr(self.topology, "is_one_shell", False)


def given(array: Array | None) -> Array:
    """One of the optional arrays of a `Topology`, where only those that have it will do."""
    assert array is not None
    return array
