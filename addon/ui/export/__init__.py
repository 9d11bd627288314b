"""The exports, in File > Export and in the sidebar. One module a dialog."""

from typing import Any

from ..sidebar import SidebarPanel
from .buffers import BufferOperator
from .patches import PatchOperator
from .printing import PrintOperator

_OPERATORS = (PrintOperator, BufferOperator, PatchOperator)


class GRIDFORM_PT_export(SidebarPanel):
    bl_label = "Export"
    bl_order = 10

    @classmethod
    def poll(cls, context: Any) -> bool:
        return any(operator.subject(context) for operator in _OPERATORS)

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        for operator in _OPERATORS:
            if operator.subject(context):
                column.operator(operator.bl_idname, icon="EXPORT")


def _draw_export_entries(menu: Any, context: Any) -> None:
    for operator in _OPERATORS:
        menu.layout.operator(operator.bl_idname, text=operator.menu_label)


classes = (*(operator.with_options() for operator in _OPERATORS), GRIDFORM_PT_export)
menu_entries = (("TOPBAR_MT_file_export", _draw_export_entries),)
