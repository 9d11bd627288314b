"""The dialog of Export for Print."""

from typing import Any

from bpy.props import StringProperty

from ...blender.mesh import evaluated
from ...core.errors import GridformError
from ...core.printing import bed, soundness
from ...exporters.printing import (
    PrintExport,
    describe_flaw,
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
        # Blender refills the last width, which would resize an object that was made to measure.
        subject = f"{obj.session_uid} {stated_width(obj)}"
        if self.last_subject != subject and not self.properties.is_property_set("width_mm"):
            self.properties.property_unset("width_mm")
        self.last_subject = subject
        with evaluated.evaluate(obj) as shown:
            require_faces(obj, shown)
            self._name, self._linear = obj.name, to_millimetres(shown)
            self._positions, self._triangles = shown.positions, shown.triangle_verts
            *_, self._own_size = bed.measure(self._positions, shown.corner_verts, self._linear)
            self._base, self._base_warnings = kept_base(obj, self._positions, self._linear)
        self._flaws: dict[float, Any] = {}
        self._own_width = PrintExport().width_for(obj)
        self._size_warnings = size_warnings(obj, self._own_size.tolist(), self._own_width)
        self._can_be_solid = storage.is_live(obj) and obj.gridform.kind in _SOLIDS

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "width_mm")
        width = PrintExport.read(self).width_mm or self._own_width
        size = bed.printed_size(self._own_size, self._linear, width, self._base).tolist()
        draw_text(layout.box(), f"It will print at\n{describe_size(size)}")
        for warning in () if width else self._size_warnings:
            draw_text(layout.box(), warning, "INFO")
        for warning in self._base_warnings if width else ():
            draw_text(layout.box(), warning, "ERROR")
        if flaw := self._flaw_at(width):
            wants_solid = flaw is soundness.Flaw.OPEN and self._can_be_solid
            advice = ". Tick Print > Solid in the sidebar" if wants_solid else ""
            draw_text(layout.box(), describe_flaw(flaw, self._name) + advice, "ERROR")

    def _flaw_at(self, width: float) -> Any:
        """The width decides which vertices round to one place. A redraw does not check again."""
        if width not in self._flaws:
            corners = self._triangles.ravel()
            try:
                points, _ = bed.place_on_bed(
                    self._positions, corners, self._linear, width, self._base
                )
            except GridformError:  # the export will refuse this width, and say why
                points = self._positions
            self._flaws[width] = soundness.find_flaw(points, self._triangles)
        return self._flaws[width]
