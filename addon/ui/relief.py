"""The Shaded Relief operator."""

from typing import Any

from ..figure import shaded_relief
from ..generators import Terrain
from .live import LiveOperator


class GRIDFORM_OT_set_up_shaded_relief(LiveOperator):
    """Set up a render as a map: from above, lit from the north-west, a pixel for each sample"""

    bl_idname = "gridform.set_up_shaded_relief"
    bl_label = "Shaded Relief"
    applies_to = Terrain

    def run(self, context: Any) -> None:
        shaded_relief.set_up(context.scene, context.active_object)
        if context.area and context.area.type == "VIEW_3D":
            context.space_data.region_3d.view_perspective = "CAMERA"
        render = context.scene.render
        self.report({"INFO"}, f"Ready to render at {render.resolution_x} × {render.resolution_y}")


classes = (GRIDFORM_OT_set_up_shaded_relief,)
