"""The attributes of a see-through surface."""

from dataclasses import replace

import numpy as np

from ..mesh.mesh_data import COLOR, Attribute, MeshData
from .attribute_names import TINT, TRANSPARENCY


def with_opacity(mesh: MeshData, opacity: float) -> MeshData:
    """What is joined to it afterwards gets a transparency of zero."""
    layer = Attribute("POINT", np.full(len(mesh.positions), 1 - opacity, np.float32))
    return replace(mesh, attributes=mesh.attributes | {TRANSPARENCY: layer})


def colors_as_vectors(mesh: MeshData) -> MeshData:
    """Solid view draws every mesh that has a color attribute opaque."""
    attributes = dict(mesh.attributes)
    domain, colors = attributes.pop(COLOR)
    attributes[TINT] = Attribute(domain, np.ascontiguousarray(colors[:, :3]))
    return replace(mesh, attributes=attributes)
