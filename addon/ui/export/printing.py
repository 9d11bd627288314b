"""The dialog of Export for Print."""

from typing import Any

from bpy.props import StringProperty

from ...exporters.printing import (
    PrintExport,
    describe_size,
    kept_base,
    require_faces,
    size_warnings,
    stated_width,
    to_millimetres,
)
from ...generators import GENERATORS
from ...live import storage
from ..drawing import draw_text
from .dialog import ExportOperator

_SOLIDS = [kind for kind, generator in GENERATORS.items() if "solid" in generator.settings()]


class PrintOperator(ExportOperator):
    bl_idname = "gridform.export_for_print"
    bl_label = "Export for Print"
    exporter = PrintExport
    menu_label = "STL for Print (.stl)"

    last_subject: StringProperty(options={"HIDDEN", "SKIP_PRESET"})

    def prepare(self, obj: Any) -> None:
        from ...blender.mesh.evaluated import evaluate
        from ...core.printing.bed import measure

        # Blender refills the last width, which would resize an object that was made to measure.
        subject = f"{obj.session_uid} {stated_width(obj)}"
        if self.last_subject != subject and not self.properties.is_property_set("width_mm"):
            self.properties.property_unset("width_mm")
        self.last_subject = subject
        with evaluate(obj) as shown:
            require_faces(obj, shown)
            self._linear, self._is_closed = to_millimetres(shown), shown.is_closed
            *_, self._own_size = measure(shown.positions, shown.corner_verts, self._linear)
            self._base, self._base_warnings = kept_base(obj, shown.positions, self._linear)
        self._own_width = PrintExport().width_for(obj)
        self._size_warnings = size_warnings(obj, self._own_size.tolist(), self._own_width)
        self._can_be_solid = storage.is_live(obj) and obj.gridform.kind in _SOLIDS

    def draw(self, context: Any) -> None:
        from ...core.printing.bed import printed_size

        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "width_mm")
        width = PrintExport.read(self).width_mm or self._own_width
        size = printed_size(self._own_size, self._linear, width, self._base).tolist()
        draw_text(layout.box(), f"It will print at\n{describe_size(size)}")
        for warning in () if width else self._size_warnings:
            draw_text(layout.box(), warning, "INFO")
        for warning in self._base_warnings if width else ():
            draw_text(layout.box(), warning, "ERROR")
        if not self._is_closed:
            advice = ". Tick Print > Solid in the sidebar" if self._can_be_solid else ""
            draw_text(layout.box(), f"It is not closed, so it may not print{advice}", "ERROR")
