"""MikkTSpace tangents, which glTF asks for and normal maps are baked against."""

from typing import Any

import numpy as np

from ...core.arrays import Floats
from ...core.mesh.mesh_data import Attribute, Faces, MeshData
from .bmeshes import scratch_mesh
from .layers import read_field, read_layer
from .writer import UV_MAP, write_mesh


def corner_tangents(mesh: Any, uv_map: str, normals: Floats) -> Floats:
    """(corners, 4) unit vectors along U, and the sign that turns normal x tangent along V."""
    if read_field(mesh.polygons, "loop_total", np.uint32, 1).max() <= 4:
        tangents = _calculated(mesh, uv_map)
    else:  # Blender takes only triangles and quads
        corners = read_field(mesh.loop_triangles, "loops", np.uint32, 3)
        positions, verts, uvs = (
            read_layer(mesh.attributes[name]) for name in ("position", ".corner_vert", uv_map)
        )
        faces = Faces.uniform(verts[corners], uvs[corners])
        at_corners = Attribute("CORNER", normals[corners.ravel()])
        tangents = np.empty((len(verts), 4), np.float32)
        with scratch_mesh() as triangles:
            write_mesh(triangles, MeshData(positions, faces, smooth=True, normals=at_corners))
            tangents[corners.ravel()] = _calculated(triangles, UV_MAP)

    # Where the UVs or a face have no area, any direction in the surface will do.
    along = tangents[:, :3] - normals * (tangents[:, :3] * normals).sum(axis=1, keepdims=True)
    is_lost = ~(np.linalg.norm(along, axis=1) > 0.5)
    along[is_lost] = np.cross(normals[is_lost], np.eye(3)[abs(normals[is_lost]).argmin(axis=1)])
    tangents[:, :3] = along / np.linalg.norm(along, axis=1, keepdims=True)
    return tangents


def _calculated(mesh: Any, uv_map: str) -> Floats:
    mesh.calc_tangents(uvmap=uv_map)
    signs = read_field(mesh.loops, "bitangent_sign", np.float32, 1)
    return np.column_stack([read_field(mesh.loops, "tangent", np.float32, 3), signs])
