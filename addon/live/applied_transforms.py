"""Telling Apply Transform and Set Origin from an edit. Blender reports them all alike."""

import contextlib
from dataclasses import replace
from typing import Any

import numpy as np
from mathutils import Matrix

from ..blender.mesh import fingerprint
from ..blender.mesh.bmeshes import scratch_mesh
from ..blender.mesh.layers import read_field, read_layer
from ..blender.mesh.writer import NORMALS, flip
from ..core.arrays import Floats
from ..core.errors import GridformError
from ..core.mesh.affine import affine_map, maps
from ..generators.base import BuildContext, Generator
from . import adjustments, hand_edits, objects, writing
from .state import state
from .storage import LiveObject

_NORMALS_AGREE = 0.9  # a cosine; before 4.5, Blender only approximates them under a stretch


def adopt(obj: LiveObject, generator: Generator, context: BuildContext) -> None:
    """If the mesh is what these settings build, only transformed, it stays live with that."""
    mesh, changed = obj.data, hand_edits.changed_layers(obj)
    if "position" not in changed or any(name.startswith("#") for name in changed):
        return
    with contextlib.suppress(GridformError), scratch_mesh() as built:
        data = objects.build(generator, context).mesh
        writing.fill_mesh(built, generator, data, adjusted_as=mesh)
        if len(built.vertices) != len(mesh.vertices):
            return
        before, after = (read_layer(each.attributes["position"]) for each in (built, mesh))
        settled = replace(context, is_settled=True)
        change: Floats
        if maps(np.eye(4), before, after):  # as when its cage was transformed with it
            change = np.eye(4)
        elif objects.signature(generator, settled) != mesh.gridform.signature:
            return  # the difference may be that of the settings
        elif (found := affine_map(before, after, np.array(_last_change(obj)))) is None:
            return
        else:
            change = found
        built.transform(Matrix(change.tolist()))
        if is_turned := ".corner_vert" in changed:
            flip(built)
        if _are_alike(built, mesh):
            matrix = Matrix(change.tolist()) @ adjustments.transform_of(mesh)
            flipped = adjustments.is_flipped(mesh) != is_turned
            adjustments.keep_transform(mesh, matrix, flipped=flipped)
            hand_edits.accept(mesh)


def _last_change(obj: LiveObject) -> Matrix:
    """What its mesh would need, to stay in place through the last change to its transform."""
    last = state.transforms.get(obj.session_uid, obj.matrix_basis)
    return obj.matrix_basis.inverted_safe() @ last


def _are_alike(built: Any, mesh: Any) -> bool:
    def is_exact(name: str) -> bool:
        return name != "position" and not name.startswith(NORMALS)

    ours, theirs = (fingerprint.of(each, is_exact) for each in (built, mesh))
    if fingerprint.changed(theirs, ours, in_part=False) - hand_edits.blank_colors(mesh):
        return False
    if not mesh.has_custom_normals:
        return True
    one, other = (read_field(m.corner_normals, "vector", np.float32, 3) for m in (built, mesh))
    lengths = np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1)
    return bool((abs(np.einsum("ij,ij->i", one, other)) >= _NORMALS_AGREE * lengths).all())
