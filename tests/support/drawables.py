"""Meshes to pack into buffers, made with no Blender."""

import itertools

import numpy as np
from gridform.core.buffers.packing import Drawable, pack
from gridform.core.buffers.vertex_layout import parse_layout
from gridform.core.mesh.mesh_data import Attribute

CUBE_POINTS = np.array(list(itertools.product((-1, 1), repeat=3)), np.float32)
CUBE_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def drawable(points, faces, attributes=None, name="Thing", **more):
    """From faces that all have the same number of corners, and {name: (domain, values)}."""
    faces = np.array(faces)
    corners = np.arange(faces.size).reshape(faces.shape)
    fans = [corners[:, [0, i, i + 1]] for i in range(1, faces.shape[1] - 1)]
    layers = {"position": ("POINT", points), **(attributes or {})}
    return Drawable(
        name=name,
        attributes={key: Attribute(d, np.array(v, np.float32)) for key, (d, v) in layers.items()},
        corner_verts=faces.ravel(),
        face_sizes=np.full(len(faces), faces.shape[1]),
        triangles=np.stack(fans, axis=1).reshape(-1, 3),
        lines=np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2),
        **more,
    )


def cube(**more):
    """Flat-shaded, with a color at each corner, a square of UVs on each face, and a `heat`."""
    attributes = {
        "normal": ("FACE", CUBE_POINTS[np.array(CUBE_FACES)].mean(axis=1)),
        "color": ("POINT", np.column_stack([CUBE_POINTS / 2 + 0.5, np.ones(8)])),
        "uv": ("CORNER", [(0, 0), (1, 0), (1, 1), (0, 1)] * 6),
        "heat": ("POINT", np.arange(8)),
    }
    return drawable(CUBE_POINTS, CUBE_FACES, attributes, **more)


def packed(mesh, layout, **options):
    return pack(mesh, parse_layout(layout), **options)
