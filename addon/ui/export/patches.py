"""The dialog of Export Patches."""

from typing import Any

from ...exporters import PatchExport
from ...generators.bezier import Bezier, current_model
from ..cage import active_surface
from ..drawing import draw_text
from .dialog import ExportOperator


class PatchOperator(ExportOperator):
    bl_idname = "gridform.export_patches"
    bl_label = "Export Patches"
    bl_options = set()  # it has nothing to keep in a preset
    exporter = PatchExport
    menu_label = Bezier.file_label
    needs = "Needs a Bezier surface, or its cage"

    @classmethod
    def subject(cls, context: Any) -> Any:
        return active_surface(context)

    def prepare(self, obj: Any) -> None:
        from ...formats.patches.writing import suffix_for

        self._own_extension = suffix_for(current_model(obj))
        self.filter_glob = ";".join(f"*{e}" for e in (*PatchExport.extensions, self._own_extension))

    def has_extension(self) -> bool:
        return bool(self.extension)

    def usual_extension(self) -> str:
        return self._own_extension

    def draw(self, context: Any) -> None:
        draw_text(
            self.layout,
            "End the name in .bpt or .bez for that format. "
            "Any other ending keeps the format that was opened.",
        )
