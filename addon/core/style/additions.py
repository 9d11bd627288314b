"""What is put on a styled surface afterwards: colored solids, and a picture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Array, Floats, gather
from ..mesh.mesh_data import COLOR, Attribute, MeshData
from ..printing.parts import PLAIN, Color
from .colormaps import srgb_to_linear
from .joining import joined

MATERIAL = "material_index"


def with_solids(mesh: MeshData, solids: Sequence[tuple[MeshData, Color]]) -> MeshData:
    """All have UVs and edges. If `mesh` had no colors, it is plain."""
    layers = {COLOR: _filled(mesh, PLAIN)} | mesh.attributes
    if mesh.smooth and "sharp_face" not in layers:
        layers["sharp_face"] = Attribute("FACE", np.zeros(len(mesh.topology.face_starts), bool))
    others = [replace(s, attributes=s.attributes | {COLOR: _filled(s, c)}) for s, c in solids]
    return joined([replace(mesh, attributes=layers), *others])


def with_picture(
    mesh: MeshData, ground: MeshData, uvs: Floats, pixels: Array, lowest: float
) -> MeshData:
    """`mesh` starts with `ground`, whose faces above z = `lowest` show the picture.

    Those have material 0, and the others 1. Their vertices also take its colors, for Solid view.
    `uvs` is (vertices, 2), and `pixels` (3, rows, columns) bytes from the top.
    """
    top, is_shown = ground.topology, ground.positions[:, 2] > np.float32(lowest)
    faces = np.logical_or.reduceat(
        gather(is_shown, top.corner_verts), top.face_starts.astype(np.intp)
    )
    materials = np.ones(len(mesh.topology.face_starts), np.int32)
    materials[: len(faces)] = ~faces

    _, rows, columns = pixels.shape
    u, v = uvs[is_shown].T
    column, row = (u * columns).clip(0, columns - 1), ((1 - v) * rows).clip(0, rows - 1)
    linear = srgb_to_linear(np.linspace(0, 1, 256, dtype=np.float32))
    colors = mesh.attributes.get(COLOR, _filled(mesh, PLAIN)).values.copy()
    colors[np.flatnonzero(is_shown), :3] = linear[pixels[:, row.astype(int), column.astype(int)].T]
    layers = {COLOR: Attribute("POINT", colors), MATERIAL: Attribute("FACE", materials)}
    return replace(mesh, attributes=mesh.attributes | layers)


def _filled(mesh: MeshData, color: Color) -> Attribute:
    return Attribute(
        "POINT", np.tile(np.array([*color[:3], 1], np.float32), (len(mesh.positions), 1))
    )
