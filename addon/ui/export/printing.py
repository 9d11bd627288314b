"""The dialog of Export for Print."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ...blender.units import millimetres_per_unit
from ...exporters.printing import PrintExport, describe_size
from ..drawing import draw_text
from .dialog import ExportOperator

_LARGE_BED_MM = 500


class PrintOperator(ExportOperator):
    bl_idname = "gridform.export_for_print"
    bl_label = "Export for Print"
    exporter = PrintExport
    menu_label = "STL for Print (.stl)"

    last_object: StringProperty(options={"HIDDEN", "SKIP_PRESET"})

    def prepare(self, obj: Any) -> None:
        from ...blender.studio import world_points

        # Blender refills the last width, which would resize an object that was made to measure.
        if self.last_object != obj.name and not self.properties.is_property_set("width_mm"):
            self.properties.property_unset("width_mm")
        self.last_object = obj.name
        (points,) = world_points([obj])
        scale = millimetres_per_unit(bpy.context.scene)
        self._own_size = [float(axis.max() - axis.min()) * scale for axis in points.T]

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "width_mm")
        size, width = self._own_size, PrintExport.read(self).width_mm
        if width and size[0]:
            size = [length * width / size[0] for length in size]
        draw_text(layout.box(), f"It will print at\n{describe_size(size)}")
        if max(size) > _LARGE_BED_MM and not width:
            draw_text(layout.box(), "That is too large for most printers. Give it a width", "INFO")
