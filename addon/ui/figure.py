"""The operators of figures, and their panel."""

from typing import Any, cast

import bpy

from ..exporters import FigureExport
from ..figure import contents, making
from ..figure.settings import Figure
from ..live import storage
from ..settings.properties import blender_class
from .drawing import draw_error, draw_settings, draw_text
from .export.dialog import ExportOperator
from .reporting import ReportingOperator
from .sidebar import SidebarPanel
from .viewing import look_at

_IN_THE_DIALOG = "title", "style", "color_bar", "equal_scale", "studio"
_WITH_LABELS = 1.2  # times the size of the box


def _chosen(context: Any) -> list[Any]:
    """The selected objects that a figure can hold, and figures. The active one comes first."""
    found = dict.fromkeys(filter(None, [context.active_object, *context.selected_objects]))
    if context.selected_objects and context.active_object not in context.selected_objects:
        found.pop(context.active_object, None)
    chosen = (obj if contents.can_join(obj) else contents.figure_of(obj) for obj in found)
    return list(dict.fromkeys(filter(None, chosen)))


class MakeFigure(ReportingOperator):
    bl_idname = "gridform.make_figure"
    bl_label = "Make Figure"
    bl_description = Figure.description()
    bl_options = {"UNDO"}  # the sidebar has its settings, so there is no redo panel

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Needs Object Mode, and a selected object with geometry")
        return context.mode == "OBJECT" and bool(_chosen(context))

    def invoke(self, context: Any, event: Any) -> Any:
        root = contents.figure_of(context.active_object)
        for name in _IN_THE_DIALOG if root else ():
            if not self.properties.is_property_set(name):
                setattr(self, name, getattr(root.gridform.figure, name))
        return context.window_manager.invoke_props_dialog(self, confirm_text=self.bl_label)

    def run(self, context: Any) -> None:
        given = filter(self.properties.is_property_set, Figure.settings())
        root: Any = making.make_figure(
            _chosen(context), {name: getattr(self, name) for name in given}
        )
        if self.options.is_invoke and context.area and context.area.type == "VIEW_3D":
            context.space_data.overlay.show_relationship_lines = False  # they would cross the plot
            size = _WITH_LABELS * root.gridform.figure.size
            look_at(context.space_data, root.matrix_world.translation, size)

    def draw(self, context: Any) -> None:
        self.layout.use_property_decorate = False
        draw_settings(self.layout, Figure, self, Figure.settings().keys() - _IN_THE_DIALOG)


class GRIDFORM_OT_add_to_figure(ReportingOperator):
    """Put the selected objects in the figure of the active one, or in the scene's only figure"""

    bl_idname = "gridform.add_to_figure"
    bl_label = "Add to Figure"
    bl_options = {"REGISTER", "UNDO"}

    @staticmethod
    def figure(context: Any) -> Any:
        if root := next(filter(None, map(contents.figure_of, _chosen(context))), None):
            return root
        found = [obj for obj in context.scene.objects if contents.is_figure(obj)]
        return found[0] if len(found) == 1 else None

    @classmethod
    def newcomers(cls, context: Any) -> list[Any]:
        root = cls.figure(context)
        joining = filter(contents.can_join, _chosen(context)) if root else ()
        return [obj for obj in joining if contents.root_of(obj) != root]

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select the objects, and then the figure")
        return context.mode == "OBJECT" and bool(cls.newcomers(context))

    def run(self, context: Any) -> None:
        making.add_to_figure(self.figure(context), self.newcomers(context))


class SaveFigure(ExportOperator):
    bl_idname = "gridform.save_figure"
    bl_label = "Save Figure"
    exporter = FigureExport
    needs = "Needs a figure, or an object in one"

    @classmethod
    def subject(cls, context: Any) -> Any:
        return contents.figure_of(context.active_object)

    def draw(self, context: Any) -> None:
        self.layout.use_property_decorate = False
        draw_settings(self.layout, FigureExport, self)


class GRIDFORM_PT_figure(SidebarPanel):
    bl_label = "Figure"

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.active_object
        return bool(obj and (contents.can_join(obj) or contents.figure_of(obj)))

    def draw(self, context: Any) -> None:
        root, layout = contents.figure_of(context.active_object), cast(Any, self.layout)
        column = layout.column(align=True)
        if root:
            column.operator(SaveFigure.bl_idname, icon="RENDER_STILL")
        if not root or contents.is_aside(context.active_object):
            column.operator(MakeFigure.bl_idname, icon="AXIS_SIDE")
        if GRIDFORM_OT_add_to_figure.poll(context):
            column.operator(GRIDFORM_OT_add_to_figure.bl_idname, icon="ADD")
        if not root:
            return
        if not storage.is_own(root):
            draw_text(layout.box(), "Linked from another file, so it is read-only", "LINKED")
            layout.enabled = False
        if root.gridform.error:
            draw_error(layout, root.gridform.error)
        draw_settings(layout, Figure, root.gridform.figure)


class GRIDFORM_MT_figure(bpy.types.Menu):
    bl_label = "Gridform Figure"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        for operator in MakeFigure, GRIDFORM_OT_add_to_figure, SaveFigure:
            layout.operator(operator.bl_idname)


def _draw_object_entry(menu: Any, context: Any) -> None:
    menu.layout.menu(GRIDFORM_MT_figure.__name__)


def _make_figure_operator() -> Any:
    """Blender would fill in the values of the last run, which were for another figure."""
    properties = {n: s.bpy_property(options={"SKIP_SAVE"}) for n, s in Figure.settings().items()}
    return blender_class("GRIDFORM_OT_make_figure", (MakeFigure,), properties)


classes = (
    _make_figure_operator(),
    GRIDFORM_OT_add_to_figure,
    SaveFigure.with_options(),
    GRIDFORM_PT_figure,
    GRIDFORM_MT_figure,
)
menu_entries = (("VIEW3D_MT_object", _draw_object_entry),)
