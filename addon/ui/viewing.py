"""Making the viewport show an object: whatever its size, and in its colors."""

import math
from functools import partial
from typing import Any

import bpy
from mathutils import Vector

from ..blender.materials import show_colors_in_solid_view, shows_colors
from ..generators import GENERATORS
from ..generators.base import Built
from ..live import storage
from ..live.features import Feature, PendingBuild
from .reporting import ReportingOperator

_LEAP = 2  # times the size. The small steps of a slider leave the view alone
_CAMERA_FILL = 0.9  # of the room that the viewport has for a camera's frame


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


def fit_camera_frame(area: Any, render: Any) -> None:
    """Zoom and pan a camera view to lie between the toolbar and the sidebar, which cover it."""
    view = [region for region in area.regions if region.type == "WINDOW"][-1]
    left, right = view.x, view.x + view.width
    for bar in (region for region in area.regions if region.type in {"TOOLS", "UI"}):
        if bar.alignment == "LEFT":
            left = max(left, bar.x + bar.width)
        else:
            right = min(right, bar.x) if bar.width > 1 else right  # a hidden one has no place
    if right <= left:
        return
    width, height = render.resolution_x, render.resolution_y
    pixel_size = _CAMERA_FILL * min((right - left) / width, view.height / height)
    scale = pixel_size * max(width, height) / max(view.width, view.height)
    shift = (view.x + view.width / 2 - (left + right) / 2) / view.width
    camera_view = area.spaces.active.region_3d
    camera_view.view_camera_zoom = 50 * (2 * math.sqrt(scale) - math.sqrt(2))  # Blender's own unit
    camera_view.view_camera_offset = shift / (2 * scale), 0


class ShowFirstColors(Feature):
    """A scene's first colors show as a file's do, though an example has made the material."""

    def prepare(self, job: PendingBuild) -> Any:
        """The view in which the setting was changed, unless the object had colors already."""
        space, owner = bpy.context.space_data, job.context.owner
        is_in_view = isinstance(space, bpy.types.SpaceView3D)
        return space if is_in_view and not (owner and shows_colors(owner.active_material)) else None

    def settle(self, obj: Any, built: Built, prepared: Any) -> None:
        if prepared and hides_colors(obj, prepared):
            others = (each for each in bpy.context.scene.objects if each != obj)
            if not any(shows_colors(each.active_material) for each in others):
                show_colors_in_solid_view()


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
