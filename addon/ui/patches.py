"""Operators that change the patches of a Bezier surface: weights, degrees, splits and NURBS."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bmesh
import bpy
from bpy.props import FloatProperty

from ..cage import control_points, conversion, refining
from ..cage.ownership import is_cage
from ..generators import Bezier
from ..live import schema, storage
from .cage import active_surface, select_alone
from .live import LiveOperator
from .reporting import ReportingOperator


@contextlib.contextmanager
def _object_mode(context: Any) -> Iterator[None]:
    mode = context.active_object.mode
    bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        bpy.ops.object.mode_set(mode=mode)


class GRIDFORM_OT_set_weight(ReportingOperator):
    """Set how strongly the selected control points pull the surface"""

    bl_idname = "gridform.set_weight"
    bl_label = "Set Weight"
    bl_options = {"REGISTER", "UNDO"}

    weight: FloatProperty(
        name="Weight",
        description="Above 1 pulls the surface towards the points, and below 1 lets it go",
        default=1,
        soft_min=0.01,
        soft_max=10,
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Needs selected points of a cage, in Edit Mode")
        cage = context.active_object
        return is_cage(cage) and cage.mode == "EDIT" and cage.data.total_vert_sel > 0

    def invoke(self, context: Any, event: Any) -> Any:
        points = bmesh.from_edit_mesh(context.active_object.data).verts
        if layer := points.layers.float.get(schema.WEIGHT):
            self.weight = next(point[layer] for point in points if point.select)
        return context.window_manager.invoke_props_popup(self, event)

    def run(self, context: Any) -> None:
        cage = context.active_object
        if not bmesh.from_edit_mesh(cage.data).verts.layers.float.get(schema.WEIGHT):
            with _object_mode(context):
                control_points.add_weights(cage)
        edited: Any = bmesh.from_edit_mesh(cage.data)
        layer = edited.verts.layers.float[schema.WEIGHT]
        for point in edited.verts:
            if point.select:
                point[layer] = self.weight
        bmesh.update_edit_mesh(cage.data)


class _Refiner(ReportingOperator):
    """Works on the active surface, or on that of the active cage."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Needs a Bezier surface that is not linked, or its cage")
        return bool((surface := active_surface(context)) and storage.is_editable(surface))

    def run(self, context: Any) -> None:
        obj = context.active_object
        if not (is_cage(obj) and obj.mode == "EDIT"):
            self.refine(active_surface(context), None)
            return
        with _object_mode(context):
            # The undo steps of Edit Mode hold a cage's points, but not its patches.
            bpy.ops.ed.undo_push(message="Edit Cage")
            self.refine(active_surface(context), obj)
            bpy.ops.ed.undo_push(message=self.bl_label)

    def refine(self, surface: Any, edited_cage: Any) -> None:
        raise NotImplementedError


class GRIDFORM_OT_raise_degree(_Refiner):
    """Give every patch one more row and column of control points. The shape stays as it is"""

    bl_idname = "gridform.raise_degree"
    bl_label = "Raise Degree"

    def refine(self, surface: Any, edited_cage: Any) -> None:
        refining.raise_degree(surface)


class GRIDFORM_OT_split_patch(_Refiner):
    """Cut the patch of the selected cage points in four, or else every patch. The shape stays"""

    bl_idname = "gridform.split_patch"
    bl_label = "Split Patch"

    def refine(self, surface: Any, edited_cage: Any) -> None:
        refining.split(surface, edited_cage and refining.selected_patches(edited_cage))


class GRIDFORM_OT_to_nurbs(LiveOperator):
    """Add a NURBS surface object with the same patches"""

    bl_idname = "gridform.to_nurbs"
    bl_label = "Copy to NURBS"
    applies_to = Bezier

    def run(self, context: Any) -> None:
        select_alone(context, conversion.to_nurbs(context.active_object))


class GRIDFORM_OT_from_nurbs(ReportingOperator):
    """Add Bezier patches with exactly the shape of the NURBS surface"""

    bl_idname = "gridform.from_nurbs"
    bl_label = "Bezier Patches"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Needs a NURBS surface, in Object Mode")
        obj = context.active_object
        return bool(obj and obj.type == "SURFACE" and context.mode == "OBJECT")

    def run(self, context: Any) -> None:
        select_alone(context, conversion.from_nurbs(context.active_object))


def _draw_convert_entry(menu: Any, context: Any) -> None:
    if GRIDFORM_OT_from_nurbs.poll(context):
        menu.layout.operator(GRIDFORM_OT_from_nurbs.bl_idname, icon=Bezier.icon)


def _draw_cage_entries(menu: Any, context: Any) -> None:
    if is_cage(context.active_object):
        for operator in (GRIDFORM_OT_set_weight, GRIDFORM_OT_raise_degree, GRIDFORM_OT_split_patch):
            menu.layout.operator(operator.bl_idname)


classes = (
    GRIDFORM_OT_set_weight,
    GRIDFORM_OT_raise_degree,
    GRIDFORM_OT_split_patch,
    GRIDFORM_OT_to_nurbs,
    GRIDFORM_OT_from_nurbs,
)
menu_entries = (
    ("VIEW3D_MT_object_convert", _draw_convert_entry),
    ("VIEW3D_MT_edit_mesh", _draw_cage_entries),
)
