"""The Make Figure operator."""

from typing import Any

from ..generators.properties import blender_class, operator_properties
from ..live import figure
from .drawing import draw_settings
from .live import LiveOperator


class MakeFigure(LiveOperator):
    bl_idname = "gridform.make_figure"
    bl_label = "Make Figure"
    bl_description = figure.Figure.description()
    kinds = figure.KINDS

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self, confirm_text=self.bl_label)

    def run(self, context: Any) -> None:
        options = figure.Figure.read(self)
        figure.make_figure(context.active_object, options)
        if self.options.is_invoke and context.area and context.area.type == "VIEW_3D":
            # Every label would trail one dashed line to the empty and another to the camera.
            context.space_data.overlay.show_relationship_lines = False
            if not options.studio and not self.options.is_repeat:
                _look_at(context, options.size)

    def draw(self, context: Any) -> None:
        self.layout.use_property_decorate = False
        draw_settings(self.layout, figure.Figure, self)


def _look_at(context: Any, size: float) -> None:
    """The surface may just have shrunk from kilometres to that size."""
    view = context.space_data.region_3d
    context.view_layer.update()
    view.view_location = context.active_object.parent.matrix_world.translation
    view.view_distance = 2.2 * size


classes = (
    blender_class("GRIDFORM_OT_make_figure", (MakeFigure,), operator_properties(figure.Figure)),
)
