"""The Convert to Nodes operator."""

from typing import Any

from ..generators import FORMULA_KINDS
from ..live.conversion import convert_to_nodes
from .live import LiveOperator


class GRIDFORM_OT_convert_to_nodes(LiveOperator):
    """Replace the settings with Geometry Nodes, which play and render without Gridform"""

    bl_idname = "gridform.convert_to_nodes"
    bl_label = "Convert to Nodes"
    kinds = FORMULA_KINDS

    def run(self, context: Any) -> None:
        self.warn(convert_to_nodes(context.active_object))


classes = (GRIDFORM_OT_convert_to_nodes,)
