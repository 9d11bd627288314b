"""The dialog of Export Buffers."""

import os
from typing import Any

import bpy
from bpy.props import EnumProperty

from ...core.buffers.vertex_layout import PRESETS, parse_layout, preset_for
from ...core.errors import GridformError
from ...exporters import BufferExport
from ..drawing import draw_error, draw_text
from .dialog import ExportOperator

_DIALOG_ONLY = {"HIDDEN", "SKIP_SAVE"}
_FORMS = {
    ".glb": ("glTF Binary (.glb)", "One file"),
    ".gltf": ("glTF (.gltf + .bin)", "The layout as JSON, beside the raw buffers"),
    ".h": ("C Header (.h)", "Arrays and constants to compile in"),
    ".js": ("JavaScript Module (.js)", "Typed arrays and their layout, for WebGL or WebGPU"),
}


def _get_form(operator: Any) -> int:
    extension = os.path.splitext(operator.filepath)[1].lower().replace(".mjs", ".js")
    return list(_FORMS).index(extension) if extension in _FORMS else 0


def _set_form(operator: Any, index: int) -> None:
    operator.filepath = os.path.splitext(operator.filepath)[0] + list(_FORMS)[index]
    if isinstance(browser := bpy.context.space_data, bpy.types.SpaceFileBrowser):
        browser.params.filename = os.path.basename(operator.filepath)  # or it undoes the change


def _get_preset(operator: Any) -> int:
    presets, chosen = list(PRESETS.values()), preset_for(operator.vertex_layout)
    return presets.index(chosen) if chosen in presets else len(presets)


def _set_preset(operator: Any, index: int) -> None:
    """Custom starts from the layout that was showing."""
    operator.vertex_layout = [*PRESETS, preset_for(operator.vertex_layout).layout][index]


class BufferOperator(ExportOperator):
    bl_idname = "gridform.export_buffers"
    bl_label = "Export Buffers"
    exporter = BufferExport
    menu_label = "GPU Buffers (.glb/.gltf/.h/.js)"

    # Two menus for the dialog. They store nothing: the file's name and the layout say it all.
    form: EnumProperty(
        name="Format",
        items=[(extension, *texts) for extension, texts in _FORMS.items()],
        get=_get_form,
        set=_set_form,
        options=_DIALOG_ONLY,
    )
    preset: EnumProperty(
        name="Layout",
        items=[
            *((name, preset.label, preset.layout) for name, preset in PRESETS.items()),
            ("custom", "Custom", "List the attributes yourself"),
        ],
        get=_get_preset,
        set=_set_preset,
        options=_DIALOG_ONLY,
    )

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "form")
        layout.prop(self, "preset")
        if self.preset == "custom":
            row = layout.row()
            row.use_property_split = False
            row.prop(self, "vertex_layout", text="")
        _draw_fields(layout, self)
        for name in ("interleaved", "index_type", "wireframe", "up"):
            layout.prop(self, name)
        if self.form == ".h":
            draw_text(layout.box(), "The C names start with the object's name, not the file's")


def _draw_fields(layout: Any, operator: Any) -> None:
    try:
        fields = parse_layout(operator.vertex_layout)
    except GridformError as error:
        draw_error(layout, str(error))
        return
    lines = (f"{f.name}: {f.format}{', if any' if f.optional else ''}" for f in fields)
    draw_text(layout.box(), "\n".join(lines))
