"""The dialog of Export Patches."""

from typing import Any

from ...cage.feature import current_model
from ...exporters import PatchExport
from ...formats import patches
from ...generators.bezier import Bezier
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
        self._own_extension = patches.suffix_for(current_model(obj))
        self.filter_glob = ";".join(
            f"*{e}" for e in (*PatchExport.extensions, ".h", self._own_extension)
        )

    def has_extension(self) -> bool:
        return bool(self.extension)

    def usual_extension(self) -> str:
        return self._own_extension

    def draw(self, context: Any) -> None:
        draw_text(
            self.layout,
            "End the name in .bpt or .bez for that format, or in .h for a C header. "
            "An ending such as .txt keeps the format that was opened.",
        )
