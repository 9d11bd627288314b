"""The Make Figure operator."""

from typing import Any

from ..live import figure
from ..settings.properties import blender_class, operator_properties
from . import redo
from .drawing import draw_settings
from .live import LiveOperator
from .viewing import look_at


class MakeFigure(LiveOperator):
    bl_idname = "gridform.make_figure"
    bl_label = "Make Figure"
    bl_description = figure.Figure.description()
    kinds = figure.KINDS

    def invoke(self, context: Any, event: Any) -> Any:
        for name, value in figure.last_options(context.active_object).items():
            if not self.properties.is_property_set(name):
                setattr(self, name, value)
        return context.window_manager.invoke_props_dialog(self, confirm_text=self.bl_label)

    def run(self, context: Any) -> None:
        options = figure.Figure.read(self)
        figure.make_figure(context.active_object, options)
        redo.note_result(context)
        if self.options.is_invoke and context.area and context.area.type == "VIEW_3D":
            # Every label would trail one dashed line to the empty and another to the camera.
            context.space_data.overlay.show_relationship_lines = False
            if not self.options.is_repeat:
                context.view_layer.update()  # the surface may just have shrunk from kilometres
                centre = context.active_object.parent.matrix_world.translation
                look_at(context.space_data, centre, options.size)

    def draw(self, context: Any) -> None:
        if redo.gives_way(self, context):
            return
        self.layout.use_property_decorate = False
        draw_settings(self.layout, figure.Figure, self)


classes = (
    blender_class("GRIDFORM_OT_make_figure", (MakeFigure,), operator_properties(figure.Figure)),
)
