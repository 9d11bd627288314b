"""Export Buffers and Export for Print: in File > Export and in the sidebar."""

import os
from typing import Any, ClassVar

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..blender.units import millimetres_per_unit
from ..core.errors import GridformError
from ..core.vertex_layout import PRESETS, parse_layout, preset_for
from ..exporters import BufferExport, Exporter, PrintExport
from ..exporters.printing import describe_size
from ..generators.properties import blender_class, operator_properties
from ..generators.settings import FilePath
from .drawing import draw_text
from .reporting import ReportingOperator
from .sidebar import SidebarPanel

_DIALOG_ONLY = {"HIDDEN", "SKIP_SAVE"}
_FILE = FilePath("File Path", "The file to write", "")
_FORMS = {
    ".glb": ("glTF Binary (.glb)", "One file"),
    ".gltf": ("glTF (.gltf + .bin)", "The layout as JSON, beside the raw buffers"),
    ".h": ("C Header (.h)", "Arrays and constants to compile in"),
}


def _has_mesh(context: Any) -> bool:
    return context.active_object is not None and context.active_object.type == "MESH"


class ExportOperator(ReportingOperator):
    """Writes the active object."""

    bl_options = {"PRESET"}
    exporter: ClassVar[type[Exporter]]

    filepath: _FILE.bpy_property(options={"SKIP_PRESET"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Needs an active mesh object")
        return _has_mesh(context)

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if not self.properties.is_property_set("filepath"):  # keep the last folder and form
            folder = os.path.dirname(self.filepath or bpy.data.filepath)
            name = bpy.path.clean_name(context.active_object.name)
            self.filepath = os.path.join(folder, name + self.extension())
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def extension(self) -> str:
        extension = os.path.splitext(self.filepath)[1].lower()
        return extension if extension in self.exporter.extensions else self.exporter.extensions[0]

    def check(self, context: Any) -> bool:
        """The file browser calls this as the name is typed, before it warns of an overwrite."""
        typed = self.filepath
        if os.path.basename(typed):
            self.filepath = bpy.path.ensure_ext(typed, self.extension())
        return bool(self.filepath != typed)

    def run(self, context: Any) -> None:
        exported = self.exporter.read(self).export(context.active_object, self.filepath)
        self.report({"INFO"}, f"Wrote {os.path.basename(self.filepath)}: {exported.summary}")
        self.warn(exported.warnings)


def _get_form(operator: Any) -> int:
    extension = os.path.splitext(operator.filepath)[1].lower()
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
        _draw_fields(layout.box(), self)
        for name in ("interleaved", "index_type", "wireframe", "up"):
            layout.prop(self, name)


def _draw_fields(box: Any, operator: Any) -> None:
    try:
        fields = parse_layout(operator.vertex_layout)
    except GridformError as error:
        box.alert = True
        draw_text(box, str(error), "ERROR")
        return
    lines = (f"{f.name}: {f.format}{', if any' if f.optional else ''}" for f in fields)
    draw_text(box, "\n".join(lines))


class PrintOperator(ExportOperator):
    bl_idname = "gridform.export_for_print"
    bl_label = "Export for Print"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "width_mm")
        if obj := context.view_layer.objects.active:
            size = [length * millimetres_per_unit(context.scene) for length in obj.dimensions]
            draw_text(layout, f"Its own size:\n{describe_size(size)}")


class GRIDFORM_PT_export(SidebarPanel):
    bl_label = "Export"
    bl_order = 10

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _has_mesh(context)

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        column.operator(PrintOperator.bl_idname, icon="EXPORT")
        column.operator(BufferOperator.bl_idname, icon="EXPORT")


def _draw_export_entries(menu: Any, context: Any) -> None:
    menu.layout.operator(BufferOperator.bl_idname, text="GPU Buffers (.glb/.gltf/.h)")
    menu.layout.operator(PrintOperator.bl_idname, text="STL for Print (.stl)")


def _operator(base: type[ExportOperator], exporter: type[Exporter]) -> Any:
    properties = operator_properties(exporter)
    patterns = ";".join(f"*{extension}" for extension in exporter.extensions)
    properties["filter_glob"] = StringProperty(default=patterns, options={"HIDDEN"})
    name = base.bl_idname.replace("gridform.", "GRIDFORM_OT_")
    return blender_class(
        name, (base,), properties, bl_description=exporter.description(), exporter=exporter
    )


classes = (
    _operator(BufferOperator, BufferExport),
    _operator(PrintOperator, PrintExport),
    GRIDFORM_PT_export,
)
menu_entries = (("TOPBAR_MT_file_export", _draw_export_entries),)
