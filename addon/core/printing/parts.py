"""What a build offers a printer: solids that each have a name and a color."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from manifold3d import Manifold

    from ..mesh.mesh_data import MeshData

Color: TypeAlias = tuple[float, ...]
"""Linear RGB. An alpha is ignored."""

PLAIN: Color = 0.8, 0.8, 0.8


class Part(NamedTuple):
    """Parts may overlap: the later one gets what they share. Those of one name print as one."""

    name: str
    color: Color
    solid: MeshData | Manifold
    """In the coordinates of the build. The shells of a `MeshData` may overlap each other, and
    those that are open get the wall thickness of the export.
    """
    is_inlay: bool = False
    """It adds nothing to the shape, and only takes over what earlier parts fill."""


Parts: TypeAlias = Callable[[int], Sequence[Part]]
"""Makes the parts, the main one first. It is told how many colors a picture may keep."""
