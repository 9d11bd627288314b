"""Making the viewport show an object: whatever its size, and in its colors."""

from typing import Any

import bpy
from mathutils import Vector

from ..blender.materials import shows_colors
from ..live import storage
from .reporting import ReportingOperator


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


class GRIDFORM_OT_show_in_view(ReportingOperator):
    """Frame it in the viewport, whether it measures millimetres or kilometres"""

    bl_idname = "gridform.show_in_view"
    bl_label = "Show in View"

    @classmethod
    def poll(cls, context: Any) -> bool:
        is_in_view = isinstance(context.space_data, bpy.types.SpaceView3D)
        return is_in_view and storage.is_live(context.active_object)

    def run(self, context: Any) -> None:
        obj = context.active_object.evaluated_get(context.evaluated_depsgraph_get())
        corners = [obj.matrix_world @ Vector(corner) for corner in obj.bound_box]
        centre = sum(corners, Vector()) / len(corners)
        if context.space_data.region_3d.view_perspective == "CAMERA":
            context.space_data.region_3d.view_perspective = "PERSP"
        look_at(context.space_data, centre, 1.5 * max((c - centre).length for c in corners) or 1)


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
