"""Making the viewport show an object: whatever its size, and in its colors."""

from functools import partial
from typing import Any

import bpy
from mathutils import Vector

from ..blender.materials import shows_colors
from ..generators import GENERATORS
from ..generators.base import Built
from ..live import storage
from ..live.features import Feature, PendingBuild
from .reporting import ReportingOperator

_LEAP = 2  # times the size. The small steps of a slider leave the view alone


def is_out_of_sight(obj: Any, space: Any) -> bool:
    """Whether it is too large for the clipping, or a speck that Frame Selected would clip."""
    size, distance = max(obj.dimensions), space.region_3d.view_distance
    return bool(size > space.clip_end or 0 < size < min(20 * space.clip_start, distance / 40))


def hides_colors(obj: Any, space: Any) -> bool:
    is_by_material = space.shading.type == "SOLID" and space.shading.color_type == "MATERIAL"
    return is_by_material and shows_colors(obj.active_material)


def look_at(space: Any, centre: Vector, size: float) -> None:
    distance = 2.2 * size
    for view in space.region_quadviews or [space.region_3d]:
        view.view_location, view.view_distance = centre, distance
    if not 50 * space.clip_start < distance < space.clip_end / 2:
        space.clip_start, space.clip_end = size / 200, 500 * size  # as Blender's are for its cube


def frame_objects(context: Any, space: Any, subjects: list[Any]) -> None:
    shown = [obj.evaluated_get(context.evaluated_depsgraph_get()) for obj in subjects]
    corners = [each.matrix_world @ Vector(corner) for each in shown for corner in each.bound_box]
    centre = sum(corners, Vector()) / len(corners)
    look_at(space, centre, 1.5 * max((c - centre).length for c in corners) or 1)


class KeepInView(Feature):
    """A terrain goes from kilometres to millimetres in one click, and the view goes with it."""

    def prepare(self, job: PendingBuild) -> tuple[Any, float] | None:
        """The view in which the setting was changed, and the size before."""
        space, owner = bpy.context.space_data, job.context.owner
        if not isinstance(space, bpy.types.SpaceView3D):
            return None
        return space, max(owner.dimensions[:]) if owner else 0.0

    def settle(self, obj: Any, built: Built, prepared: tuple[Any, float] | None) -> None:
        if not (prepared and obj == bpy.context.active_object):
            return
        is_new = not prepared[1]  # the view may have followed the last one to millimetres
        if is_new or built.aspect == "RELIEF" or GENERATORS[obj.gridform.kind].leaps_in_size:
            # Its bounds are known only after the depsgraph has run.
            bpy.app.timers.register(partial(_follow_size, obj.name, *prepared))


def _follow_size(name: str, space: Any, before: float) -> None:
    views = (area.spaces.active for screen in bpy.data.screens for area in screen.areas)
    if not ((obj := bpy.data.objects.get(name)) and space in views):
        return
    bpy.context.evaluated_depsgraph_get()
    size, view = max(obj.dimensions), space.region_3d
    if view.view_perspective == "CAMERA":
        return
    has_outgrown = size > max(_LEAP * before, view.view_distance)
    has_shrunk = size < min(before / _LEAP, view.view_distance / 8)
    if has_outgrown or has_shrunk or (not before and is_out_of_sight(obj, space)):
        frame_objects(bpy.context, space, [obj])


class GRIDFORM_OT_show_in_view(ReportingOperator):
    """Frame it in the viewport, whether it measures millimetres or kilometres"""

    bl_idname = "gridform.show_in_view"
    bl_label = "Show in View"

    @classmethod
    def poll(cls, context: Any) -> bool:
        is_in_view = isinstance(context.space_data, bpy.types.SpaceView3D)
        return is_in_view and storage.is_live(context.active_object)

    def run(self, context: Any) -> None:
        if context.space_data.region_3d.view_perspective == "CAMERA":
            context.space_data.region_3d.view_perspective = "PERSP"
        frame_objects(context, context.space_data, [context.active_object])


class GRIDFORM_OT_show_colors(ReportingOperator):
    """Color this Solid view by attribute. Other objects then lose their material's color in it"""

    bl_idname = "gridform.show_colors"
    bl_label = "Show Colors"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return isinstance(context.space_data, bpy.types.SpaceView3D)

    def run(self, context: Any) -> None:
        context.space_data.shading.color_type = "VERTEX"


classes = (GRIDFORM_OT_show_in_view, GRIDFORM_OT_show_colors)
