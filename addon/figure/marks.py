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
from ..live.schema import HAS_MARKS, MARK, MARK_PLACE
from .lettering import lettering

SOLIDS, PLANE, LABEL = "Point", "Tangent Plane", "Label"

_MATERIALS = {SOLIDS: VERTEX_COLORS, PLANE: TANGENT_PLANE, LABEL: UNLIT_COLORS}
_INK, _PAPER = (0.01, 0.01, 0.012, 1), (1, 1, 1, 1)
_MARGIN, _OFFSET = 0.3 + 0.2j, 0.7 - 0.7j  # in ems: around the text, and from the point to it
_LIFT, _LIFT_IN_FIGURE = 4, 20  # in ems, towards the viewer, so that the surface does not hide it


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
        if own and (storage.has_animated_settings(obj) or storage.load(obj).uses_time):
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
            em, reach = marks.em * applied.col[0].length, card.positions[:, 0].max(initial=0)
            child[MARK_PLACE] = *(applied @ Vector(marks.at))[:], em, float(reach)
        else:
            child.matrix_parent_inverse = applied


def turn_label(obj: Any, pose: Matrix, is_perspective: bool, depsgraph: Any) -> None:
    """Have it face a camera or a viewport. Its parent inverse undoes the stretch of a figure."""
    if not (label := marks_of(obj).get(LABEL)):
        return
    shown = obj.evaluated_get(depsgraph)
    to_world = shown.matrix_world
    is_in_figure = obj.parent and obj.parent.type == "EMPTY" and not obj.constraints
    if is_in_figure:  # whose fit the depsgraph has yet to see
        parent = obj.parent.evaluated_get(depsgraph)
        to_world = parent.matrix_world @ obj.matrix_parent_inverse @ shown.matrix_basis
    *place, em, reach = label[MARK_PLACE]
    at, size, turn = to_world @ Vector(place), em * to_world.col[0].length, pose.to_quaternion()
    # Right of the middle it slides to the left, which keeps it over the surface and in the picture.
    middle = to_world @ (sum(map(Vector, shown.bound_box), Vector()) / 8)
    right = turn @ Vector((1, 0, 0))
    at -= right * min(max((at - middle).dot(right), 0), reach * size)
    lift = size * (_LIFT_IN_FIGURE if is_in_figure else _LIFT)
    if is_perspective:
        share = lift / max((pose.translation - at).length, 2 * lift)
        at, size = at.lerp(pose.translation, share), size * (1 - share)
    else:
        at += turn @ Vector((0, 0, lift))
    wanted = to_world.inverted_safe() @ Matrix.LocRotScale(at, turn, (size,) * 3)
    if label.matrix_parent_inverse != wanted:
        label.matrix_parent_inverse = wanted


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
    """Dark letters on white, which show on any colormap. In ems, right of and below the origin."""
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
