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

    def run(self, context: Any) -> None:
        figure.make_figure(context.active_object, figure.Figure.read(self))

    def draw(self, context: Any) -> None:
        draw_settings(self.layout, figure.Figure, self)


classes = (
    blender_class("GRIDFORM_OT_make_figure", (MakeFigure,), operator_properties(figure.Figure)),
)
