"""Bringing something of any size into the viewport. Frame Selected leaves the clipping as it is."""

from typing import Any

import bpy
from mathutils import Vector

from ..live import storage
from .reporting import ReportingOperator


def is_out_of_sight(obj: Any, space: Any) -> bool:
    """Whether it is too large for the clipping, or a speck that Frame Selected would clip."""
    size, distance = max(obj.dimensions), space.region_3d.view_distance
    return bool(size > space.clip_end or 0 < size < min(20 * space.clip_start, distance / 40))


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


classes = (GRIDFORM_OT_show_in_view,)
