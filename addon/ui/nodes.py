"""The Convert to Nodes operator."""

from typing import Any

from ..generators.formula_surface import FormulaSurface
from ..live import conversion
from .live import LiveOperator


class GRIDFORM_OT_convert_to_nodes(LiveOperator):
    """Replace the settings with Geometry Nodes, which play and render without Gridform"""

    bl_idname = "gridform.convert_to_nodes"
    bl_label = "Convert to Nodes"
    applies_to = FormulaSurface

    def run(self, context: Any) -> None:
        self.warn(conversion.convert_to_nodes(context.active_object))


classes = (GRIDFORM_OT_convert_to_nodes,)
