"""Where the contents of a figure are in its box, to frame a picture that has no walls."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
from mathutils import Matrix

from ..blender.mesh.layers import read_layer
from ..core.arrays import Floats, extremes
from ..live import storage
from . import marks
from .contents import contents_of, has_formulas
from .turntable import is_animated

_MOST_VERTICES = 300_000  # beyond this, reading them would slow an orbit


def still_points(root: Any, frame: Matrix, depsgraph: Any) -> Floats | None:
    """(3, n), or None if anything may move: the title and the camera are then to stay still."""
    contents = contents_of(root)
    if is_animated(root, "location", "scale") or any(map(_may_move, contents)):
        return None
    found: list[Floats] = [np.empty((3, 0))]
    for obj in contents:
        to_box = frame.inverted_safe() @ obj.matrix_parent_inverse @ obj.matrix_basis
        found.append(_points(obj, to_box, depsgraph))
        for role, mark in marks.marks_of(obj).items():
            if role != marks.LABEL:  # which keeps over the surface
                found.append(_points(mark, to_box @ mark.matrix_parent_inverse, depsgraph))
    points = np.concatenate(found, axis=1)
    return points if points.size else None


def corners_of(shown: Any) -> Floats:
    """(8, 3) of the box around an evaluated object, in its own space."""
    if shown.type not in ("CURVE", "SURFACE"):
        return np.array(shown.bound_box)
    # In a render, Blender's own box is that of the control points, grown by their radii.
    mesh, points = shown.to_mesh(), np.zeros((1, 3))
    if mesh and len(mesh.vertices):
        points = read_layer(mesh.attributes["position"])
    shown.to_mesh_clear()
    return np.array([*itertools.product(*extremes(points).T)])


def _may_move(obj: Any) -> bool:
    if obj.animation_data or obj.modifiers or obj.constraints:
        return True
    return has_formulas(obj) and storage.load(obj).uses_time


def _points(obj: Any, matrix: Matrix, depsgraph: Any) -> Floats:
    if obj.type != "MESH" or obj.data.is_editmode or len(obj.data.vertices) > _MOST_VERTICES:
        points = corners_of(obj.evaluated_get(depsgraph))
    elif len(obj.data.vertices):
        points = read_layer(obj.data.attributes["position"])
    else:
        return np.empty((3, 0))
    return np.array(matrix.to_3x3()) @ points.T + np.array(matrix.translation)[:, None]
