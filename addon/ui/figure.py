"""The Make Figure operator."""

from typing import Any

from ..figure import making
from ..generators.groups.looks import Looks
from ..settings.properties import blender_class, operator_properties
from . import redo
from .drawing import draw_settings
from .live import LiveOperator
from .viewing import look_at


class MakeFigure(LiveOperator):
    bl_idname = "gridform.make_figure"
    bl_label = "Make Figure"
    bl_description = making.Figure.description()
    applies_to = Looks

    def invoke(self, context: Any, event: Any) -> Any:
        for name, value in making.last_options(context.active_object).items():
            if not self.properties.is_property_set(name):
                setattr(self, name, value)
        return context.window_manager.invoke_props_dialog(self, confirm_text=self.bl_label)

    def run(self, context: Any) -> None:
        options = making.Figure.read(self)
        making.make_figure(context.active_object, options)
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
        draw_settings(self.layout, making.Figure, self)


classes = (
    blender_class("GRIDFORM_OT_make_figure", (MakeFigure,), operator_properties(making.Figure)),
)
