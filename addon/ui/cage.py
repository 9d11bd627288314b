"""Editing and resetting the control cage of a Bezier surface."""

from typing import Any

import bpy
from bpy.app import timers

from ..cage import control_points, dragging, switching
from ..cage.ownership import is_cage, is_surface, owner_of, required_cage
from ..generators import Bezier
from ..live import hand_edits, objects, storage
from .drawing import draw_error, draw_text
from .live import LiveOperator
from .reporting import ReportingOperator
from .sidebar import SidebarPanel

_POLL_SECONDS = 0.1
_x_rayed: set[int] = set()  # the addresses of views, which may be closed meanwhile


def active_surface(context: Any) -> Any:
    """The active Bezier surface, or the one whose cage is active."""
    obj = context.active_object
    if storage.is_live(obj):
        return obj if is_surface(obj) else None
    return owner_of(obj) if is_cage(obj) else None


def select_alone(context: Any, obj: Any) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    obj.hide_viewport = obj.hide_select = False
    obj.hide_set(False)
    if getattr(view := context.space_data, "local_view", None):
        obj.local_view_set(view, True)
    obj.select_set(True)
    context.view_layer.objects.active = obj


def _x_ray_while_a_cage_is_active(view: Any) -> None:
    """A timer ends it, since a click or an undo leaves the cage as well as the button does."""
    if not timers.is_registered(_poll_x_ray):
        _x_rayed.clear()  # opening a file drops the timer
        timers.register(_poll_x_ray)
    _x_rayed.add(view.as_pointer())
    view.shading.show_xray = True


def _poll_x_ray() -> float | None:
    manager: Any = bpy.context.window_manager
    if any(is_cage(window.view_layer.objects.active) for window in manager.windows):
        return _POLL_SECONDS
    _end_x_ray()
    return None


def _end_x_ray() -> None:
    spaces = (s for screen in bpy.data.screens for area in screen.areas for s in area.spaces)
    for space in spaces:
        if isinstance(space, bpy.types.SpaceView3D) and space.as_pointer() in _x_rayed:
            space.shading.show_xray = False
    _x_rayed.clear()


def unregister() -> None:
    dragging.unregister()
    if timers.is_registered(_poll_x_ray):
        timers.unregister(_poll_x_ray)
        _end_x_ray()


class GRIDFORM_OT_edit_cage(LiveOperator):
    """Move the control points in Edit Mode. The surface follows"""

    bl_idname = "gridform.edit_cage"
    bl_label = "Edit Cage"
    applies_to = Bezier

    def run(self, context: Any) -> None:
        switching.link_beside(
            required_cage(context.active_object), context.active_object
        )  # after Delete
        context.view_layer.update()  # which may rebuild the surface, with another cage
        select_alone(context, cage := required_cage(context.active_object))
        cage.show_in_front = True  # many control points lie under the surface
        # Without X-ray, a box selects only the first of the points that lie behind each other.
        view = context.space_data
        if isinstance(view, bpy.types.SpaceView3D) and not view.shading.show_xray:
            _x_ray_while_a_cage_is_active(view)
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_mode(type="VERT")


class GRIDFORM_OT_leave_cage(ReportingOperator):
    """Leave the cage and select its surface"""

    bl_idname = "gridform.leave_cage"
    bl_label = "Back to Surface"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        surface = active_surface(context)
        is_other = surface not in (None, context.active_object)
        return is_other and surface.name in context.view_layer.objects

    def run(self, context: Any) -> None:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        context.active_object.show_in_front = False
        select_alone(context, active_surface(context))


class GRIDFORM_OT_reset_cage(LiveOperator):
    """Put every control point back where it started, and remove the cage's shape keys"""

    bl_idname = "gridform.reset_cage"
    bl_label = "Reset Cage"
    applies_to = Bezier

    def invoke(self, context: Any, event: Any) -> Any:
        title = "Discard the edits to the cage?"
        return context.window_manager.invoke_confirm(self, event, title=title, confirm_text="Reset")

    def run(self, context: Any) -> None:
        control_points.reset(required_cage(context.active_object))


class GRIDFORM_PT_cage(SidebarPanel):
    """While the cage is active, the surface's own panel is out of sight."""

    bl_label = "Control Cage"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_surface(context) not in (None, context.active_object)

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        surface = active_surface(context)
        if error := surface.gridform.error:
            draw_error(layout, error)
        if hand_edits.is_edited(surface):
            draw_text(layout.box(), "The surface was edited by hand, so it stays put", "LOCKED")
        settings = layout.column()
        settings.use_property_split = True
        settings.enabled = storage.is_editable(surface) and not objects.is_busy(surface)
        bezier = surface.gridform.bezier
        for name in ("tolerance" if bezier.tolerance else "samples", "smooth_joins", "show_net"):
            settings.prop(bezier, name)
        column = layout.column(align=True)
        column.operator("gridform.set_weight", icon="MOD_VERTEX_WEIGHT")
        column.operator("gridform.raise_degree", icon="ADD")
        column.operator("gridform.split_patch", icon="MESH_GRID")
        layout.operator(GRIDFORM_OT_leave_cage.bl_idname, icon="BACK")


def _draw_leave_entry(menu: Any, context: Any) -> None:
    if GRIDFORM_OT_leave_cage.poll(context):
        menu.layout.operator(GRIDFORM_OT_leave_cage.bl_idname)


classes = (GRIDFORM_OT_edit_cage, GRIDFORM_OT_leave_cage, GRIDFORM_OT_reset_cage, GRIDFORM_PT_cage)
menu_entries = (("VIEW3D_MT_object", _draw_leave_entry), ("VIEW3D_MT_edit_mesh", _draw_leave_entry))
