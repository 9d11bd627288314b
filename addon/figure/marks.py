"""The marked point of a surface, as children of its object.

Being objects of their own keeps them out of prints, lets Solid view draw the plane see-through on
an opaque surface, and lets the label turn to the viewer with no rebuild.
"""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..blender.materials import TANGENT_PLANE, UNLIT_COLORS, VERTEX_COLORS, give_materials
from ..blender.mesh import writer
from ..blender.scene.removal import remove_with_data
from ..core.mesh.mesh_data import COLOR, Attribute, Faces, MeshData
from ..core.style.marks import Marks
from ..live import adjustments, storage
from ..live.schema import HAS_MARKS, MARK, MARK_ARROWS, MARK_PLACE
from . import limits
from .contents import root_of
from .lettering import lettering

SOLIDS, PLANE, LABEL = "Point", "Tangent Plane", "Label"

_MATERIALS = {SOLIDS: VERTEX_COLORS, PLANE: TANGENT_PLANE, LABEL: UNLIT_COLORS}
_INK, _PAPER = (0.01, 0.01, 0.012, 1), (1, 1, 1, 1)
_MARGIN, _OFFSET = 0.3 + 0.2j, 0.7 - 0.7j  # in ems: around the text, and from the point to it


def marks_of(obj: Any) -> dict[str, Any]:
    children = obj.children if HAS_MARKS in obj.gridform else ()
    return {child[MARK]: child for child in children if MARK in child}


def are_amiss(obj: Any) -> bool:
    """A duplicate has none, as they cannot be selected. Apply Transform gives them a transform."""
    own = marks_of(obj)
    return not own or _were_moved(own)


def _were_moved(own: dict[str, Any]) -> bool:
    """The label alone may have been moved by hand."""
    return SOLIDS in own and not own[SOLIDS].matrix_basis.is_identity


def draw(obj: Any, marks: Marks | None) -> None:
    own = marks_of(obj)
    if not marks:
        # Another frame may have them again, and a render must not lose an object that it holds.
        if own and _may_change(obj):
            for child in own.values():
                child.data.clear_geometry()
        else:
            remove_with_data(list(own.values()))
            obj.gridform.pop(HAS_MARKS, None)
        return
    obj.gridform[HAS_MARKS], applied = True, adjustments.transform_of(obj.data)
    card, were_moved = _card(marks.label), _were_moved(own)
    for role, mesh in (SOLIDS, marks.solids), (PLANE, marks.plane), (LABEL, card):
        child = own.get(role) or _add(obj, role)
        if child.data.users > 1:
            child.data = child.data.copy()
        writer.write_mesh(child.data, mesh)
        if were_moved:
            child.matrix_basis = Matrix()
        if role == LABEL:
            child[MARK_PLACE] = *(applied @ Vector(marks.at))[:], marks.em * applied.col[0].length
            child[MARK_ARROWS] = [
                [(applied @ Vector(end))[:] for end in ends] for ends in marks.arrow_ends
            ]
        else:
            lift = Matrix.Translation(marks.lift.tolist()) if role == PLANE else Matrix()
            child.matrix_parent_inverse = applied @ lift


def _may_change(obj: Any) -> bool:
    """From frame to frame."""
    has_moving_limits = root_of(obj) and limits.are_animated(obj.parent)
    return has_moving_limits or storage.has_animated_settings(obj) or storage.load(obj).uses_time


def _add(obj: Any, role: str) -> Any:
    mesh = bpy.data.meshes.new(f"{obj.name} {role}")
    give_materials(mesh, [_MATERIALS[role]])
    child: Any = bpy.data.objects.new(mesh.name, mesh)
    child.parent, child[MARK], child.hide_select = obj, role, True
    child.color = _MATERIALS[role].viewport_color or child.color
    child.visible_shadow = child.visible_diffuse = child.visible_glossy = role == SOLIDS
    for collection in obj.users_collection:
        collection.objects.link(child)
    return child


def _card(text: str) -> MeshData:
    """Dark letters on white, which show on any colormap. In ems, right of and below the origin.

    Its first four vertices are its corners, anticlockwise from the upper right.
    """
    if not text:
        return MeshData.empty()
    letters = lettering(text.replace("-", "\N{MINUS SIGN}"))
    half = letters.half + _MARGIN
    corners = np.array([half, -half.conjugate(), -half, half.conjugate()])
    points = np.append(corners, letters.points) + half.conjugate() + _OFFSET
    is_letter = np.arange(len(points)) >= len(corners)
    positions = np.column_stack([points.real, points.imag, is_letter / 20]).astype(np.float32)
    faces = Faces.uniform(np.vstack([(0, 1, 2), (0, 2, 3), letters.triangles + len(corners)]))
    colors = np.where(is_letter[:, None], _INK, _PAPER).astype(np.float32)
    return MeshData(positions, faces, {COLOR: Attribute("POINT", colors)})
