"""The gallery of examples: its pictures, and the way to an example's scene and back."""

from operator import attrgetter
from typing import Any, NamedTuple

import bpy
import bpy.utils.previews
from bpy.app import timers
from bpy.props import EnumProperty

from ..gallery import scenes
from ..gallery.examples import EXAMPLES, picture
from .reporting import ReportingOperator
from .viewing import fit_camera_frame, frame_objects

_COLUMNS, _PICTURE_SIZE = 4, 5  # the size is in heights of a button
_POLL_SECONDS = 0.2
_EXAMPLE_VIEW = {
    "shading.background_type": "WORLD",
    "shading.color_type": "VERTEX",
    "overlay.show_floor": False,
    "overlay.show_axis_x": False,
    "overlay.show_axis_y": False,
    "overlay.show_cursor": False,
    "overlay.show_extras": False,
    "overlay.show_relationship_lines": False,
    "region_3d.view_perspective": "CAMERA",
}
_FRAMING = (
    "clip_start",
    "clip_end",
    "region_3d.view_location",
    "region_3d.view_distance",
    "region_3d.view_rotation",
    "region_3d.view_camera_zoom",
    "region_3d.view_camera_offset",
)


class _Visit(NamedTuple):
    """Scenes go by `session_uid`, which outlasts an undo and a new name."""

    home: int
    views: dict[int, dict[str, Any]]
    """A viewport belongs to no scene, so this is how each was before the first example."""
    examples: set[int]


_visits: dict[int, _Visit] = {}  # by window
_pictures: list[Any] = []


def _viewports(screen: Any) -> list[Any]:
    return [area.spaces.active for area in screen.areas if area.type == "VIEW_3D"]


def _view_of(space: Any) -> dict[str, Any]:
    paths = *_FRAMING, *_EXAMPLE_VIEW
    values = {path: attrgetter(path)(space) for path in paths}
    return {path: v if isinstance(v, str | float | int) else v[:] for path, v in values.items()}


def _set_view(space: Any, view: dict[str, Any]) -> None:
    for path, value in view.items():
        owner, _, name = path.rpartition(".")
        setattr(getattr(space, owner) if owner else space, name, value)


def _visit(context: Any) -> _Visit | None:
    visit = _visits.get(context.window.as_pointer()) if _visits and context.window else None
    return visit if visit and context.scene.session_uid in visit.examples else None


def home_scene(context: Any) -> Any:
    """The scene that the user left for the example in view, or None."""
    visit = _visit(context)
    return visit and next((s for s in bpy.data.scenes if s.session_uid == visit.home), None)


def _restore_views() -> float | None:
    """Of each window that has left its examples, as it can by an undo or the list of scenes."""
    manager: Any = bpy.context.window_manager
    shown = {window.as_pointer(): window.scene.session_uid for window in manager.windows}
    for window in [key for key, visit in _visits.items() if shown.get(key) not in visit.examples]:
        views = _visits.pop(window).views
        for space in (space for screen in bpy.data.screens for space in _viewports(screen)):
            _set_view(space, views.get(space.as_pointer(), {}))
    return _POLL_SECONDS if _visits else None


class GRIDFORM_OT_open_example(ReportingOperator):
    """Open a ready example in a new scene, with a camera and light"""

    bl_idname = "gridform.open_example"
    bl_label = "Open Example"
    bl_options = {"UNDO"}

    example: EnumProperty(
        name="Example",
        description="The example to open",
        items=[(name, each.label, each.hint) for name, each in EXAMPLES.items()],
    )

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"{EXAMPLES[properties.example].hint}.\nIt opens in a new scene"

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Needs a window in Object Mode")
        return context.window is not None and context.mode == "OBJECT"

    def run(self, context: Any) -> None:
        window, example = context.window, EXAMPLES[self.example]
        if not timers.is_registered(_restore_views):  # opening a file ends it, and those views
            _visits.clear()
            timers.register(_restore_views)
        views = {space.as_pointer(): _view_of(space) for space in _viewports(window.screen)}
        visit = _visit(context) or _Visit(context.scene.session_uid, views, set())
        obj = scenes.open_example(example, window)
        visit.examples.add(window.scene.session_uid)
        _visits[window.as_pointer()] = visit
        for area in (area for area in window.screen.areas if area.type == "VIEW_3D"):
            frame_objects(context, area.spaces.active, [obj])  # for when the view is turned
            _set_view(area.spaces.active, _EXAMPLE_VIEW)
            fit_camera_frame(area, window.scene.render)
        self.report({"INFO"}, example.hint)


class GRIDFORM_OT_leave_example(ReportingOperator):
    """Go back to your scene and view. The example stays in the file's list of scenes"""

    bl_idname = "gridform.leave_example"
    bl_label = "Back to My Scene"
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Needs an example, in Object Mode")
        return context.mode == "OBJECT" and home_scene(context) is not None

    def run(self, context: Any) -> None:
        context.window.scene = home_scene(context)
        _restore_views()


class GRIDFORM_MT_examples(bpy.types.Menu):
    bl_label = "Examples"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        row, names = layout.row(), list(EXAMPLES)
        for first in range(_COLUMNS):  # a menu must be filled one column after another
            column = row.column()
            column.ui_units_x = _PICTURE_SIZE + 1
            for name in names[first::_COLUMNS]:
                _draw_example(column, name)


def _draw_example(layout: Any, name: str) -> None:
    """A picture takes no clicks, so it is drawn over a button that is given no room of its own."""
    behind = layout.column()
    behind.ui_units_y, behind.scale_y = 0.01, _PICTURE_SIZE
    behind.operator("gridform.open_example", text=" ").example = name
    layout.template_icon(_icon(name), scale=_PICTURE_SIZE)
    layout.operator("gridform.open_example", text=EXAMPLES[name].label).example = name


def _icon(name: str) -> int:
    """Pictures are read when the gallery is first shown, and not as Blender starts."""
    if not _pictures:
        _pictures.append(bpy.utils.previews.new())
        for each in EXAMPLES:
            _pictures[0].load(each, str(picture(each)), "IMAGE")
    return int(_pictures[0][name].icon_id)


def unregister() -> None:
    _visits.clear()
    if timers.is_registered(_restore_views):
        timers.unregister(_restore_views)
    if _pictures:
        bpy.utils.previews.remove(_pictures.pop())


classes = (GRIDFORM_OT_open_example, GRIDFORM_OT_leave_example, GRIDFORM_MT_examples)
