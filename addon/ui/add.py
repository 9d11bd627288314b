"""The `add_<kind>` operators, with their entries in Add > Mesh and File > Import."""

import dataclasses
import os
from typing import TYPE_CHECKING, Any, ClassVar

import bpy
from bpy.props import BoolProperty, CollectionProperty, StringProperty
from bpy_extras.object_utils import AddObjectHelper, add_object_align_init, object_data_add

from ..blender.materials import give_materials
from ..blender.mesh import bmeshes
from ..blender.paths import blend_folder, relative_path
from ..figure import making
from ..figure.contents import active_figure
from ..generators import GENERATORS, Generator, HeightField, Implicit
from ..live import following, hand_edits, objects, writing
from ..settings.properties import blender_class, operator_properties
from . import equations, redo
from .drawing import draw_settings, sub_panel
from .reporting import ReportingOperator


class AddOperator(AddObjectHelper, ReportingOperator):
    bl_options = {"REGISTER", "UNDO", "PRESET"}
    generator: ClassVar[type[Generator]]
    if TYPE_CHECKING:
        filepath: str  # if the generator has a `file_label`
        directory: str  # if it has `file_names`
        files: Any
        file_names: str

    browse: BoolProperty(description="Ask for a file first", options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Needs Object Mode, or a mesh in Edit Mode")
        return context.mode in {"OBJECT", "EDIT_MESH"} and context.scene.library is None

    def invoke(self, context: Any, event: Any) -> set[Any]:
        if self.generator.file_label:
            folder = os.path.dirname(self.filepath or bpy.data.filepath) or os.path.expanduser("~")
            # Blender refills the settings of the last run, but those described another file.
            for name in self.generator.settings():
                if not self.properties.is_property_set(name):
                    self.properties.property_unset(name)
            was_dropped = self.properties.is_property_set("filepath")
            if not was_dropped and (self.browse or self.generator.read(self).needs_file):
                self.filepath = os.path.join(folder, "")  # also shows the settings of a file
                context.window_manager.fileselect_add(self)
                return {"RUNNING_MODAL"}
        for name, value in self.generator.starting_values.items():
            if not self.properties.is_property_set(name, ghost=False):  # nor kept from a last run
                setattr(self, name, value)
        return self.execute(context)

    def _take_selection(self) -> None:
        """Files that were selected or dropped together become a folder and their names."""
        names = sorted(file.name for file in self.files if file.name)
        if len(names) > 1 or (names and not self.filepath):
            folder = self.directory or os.path.dirname(self.filepath)
            self.filepath = folder if len(names) > 1 else os.path.join(folder, *names)
            self.file_names = " | ".join(names) if len(names) > 1 else ""
        self.files.clear()  # or a redo would undo a change to the file

    def _settings(self) -> Generator:
        return type(self).generator.read(self.properties)  # quicker than through the operator

    def run(self, context: Any) -> None:
        if _takes_several(type(self).generator):
            self._take_selection()
        generator = self._settings()
        if self._has_picked_file and context.preferences.filepaths.use_relative_paths:
            filepath = relative_path(self.filepath, blend_folder())
            generator = dataclasses.replace(generator, filepath=filepath)  # type: ignore[call-arg]
        self._settle_alignment(context)
        if context.mode == "EDIT_MESH":
            self._join_edited_mesh(context, generator)
        else:
            figure = active_figure(context)
            obj, built = objects.create(
                generator, lambda mesh: self._link(context, mesh, generator.display_name)
            )
            hand_edits.note_added(obj.data)
            if figure:
                making.add_to_figure(figure, [obj])
            elif not generator.datablocks():  # those may be evaluated otherwise, once it uses them
                following.note_added(obj)
            self.warn(built.warnings)
        redo.note_result(context)

    @property
    def _has_picked_file(self) -> bool:
        return bool(type(self).generator.file_label and self.options.is_invoke and self.filepath)

    def _link(self, context: Any, mesh: bpy.types.Mesh, name: str) -> bpy.types.Object:
        """`name` is not that of the mesh, which a deleted one may have made .001."""
        if self._has_picked_file:
            mesh.name = name = bpy.path.display_name_from_filepath(self.filepath.rstrip("/\\"))
        return object_data_add(context, mesh, self, name)

    def _settle_alignment(self, context: Any) -> None:
        """Blender's helper ignores `align` unless `rotation` is set, and needs a view for VIEW."""
        own: Any = self.properties  # quicker than through the operator
        if not (own.is_property_set("align") or own.is_property_set("rotation")):
            own.align = context.preferences.edit.object_align
        if own.align == "VIEW" and not isinstance(context.space_data, bpy.types.SpaceView3D):
            own.align = "WORLD"
        own.rotation = own.rotation[:]

    def _join_edited_mesh(self, context: Any, generator: Generator) -> None:
        built = objects.build(generator, objects.context_for())
        with bmeshes.scratch_mesh() as mesh:
            # Custom normals would give the faces that are already there normals of zero.
            writing.fill_mesh(mesh, generator, dataclasses.replace(built.mesh, normals=None))
            give_materials(mesh, built.materials[:1])
            bmeshes.join_edited(context.edit_object, mesh, add_object_align_init(context, self))
        self.warn(built.warnings)

    def draw(self, context: Any) -> None:
        if not redo.gives_way(self, context):
            self._draw_settings(context)

    def _draw_settings(self, context: Any) -> None:
        layout = self.layout
        layout.use_property_decorate = False
        is_browsing = context.area is not None and context.area.type == "FILE_BROWSER"
        draw_settings(layout, self.generator, self, hidden=["filepath"] if is_browsing else [])
        if not is_browsing and (body := sub_panel(layout, self.generator.kind, "Placement")):
            for name in ("align", "location", "rotation"):
                body.prop(self, name)


class AddHeightField(AddOperator):
    # A setting and not a button, since the redo panel runs its own operator after any click.
    make_implicit: BoolProperty(
        name=equations.GRIDFORM_OT_make_implicit.bl_label,
        description="Draw an equation as an Implicit Surface",
        options={"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"},
    )

    def invoke(self, context: Any, event: Any) -> set[Any]:
        is_given = self.properties.is_property_set("formula", ghost=False)
        if not is_given and equations.is_equation(self):  # kept from a last run, and would fail
            self.properties.property_unset("formula")
        return super().invoke(context, event)

    def _settings(self) -> Generator:
        settings = super()._settings()
        is_implicit = self.make_implicit and equations.is_equation(settings)
        return equations.as_implicit(settings) if is_implicit else settings

    def _draw_settings(self, context: Any) -> None:
        if not equations.is_equation(self):
            super()._draw_settings(context)
            return
        layout: Any = self.layout
        layout.prop(self, "formula", text="")
        layout.prop(self, "make_implicit", toggle=True, icon=Implicit.icon)
        if self.make_implicit:
            layout.label(text="Its settings are in the sidebar")


class GRIDFORM_MT_add(bpy.types.Menu):
    bl_label = "Gridform"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        draw_add_buttons(layout)
        layout.separator()
        # By name only, since a search would list each picture of the gallery as a blank line.
        layout.operator_menu_enum(
            "gridform.open_example", "example", text="Examples", icon="ASSET_MANAGER"
        )


def draw_add_buttons(layout: Any) -> None:
    layout.operator_context = "INVOKE_REGION_WIN"
    for kind, generator in GENERATORS.items():
        layout.operator(f"gridform.add_{kind}", text=generator.display_name, icon=generator.icon)


def _draw_add_entry(menu: Any, context: Any) -> None:
    menu.layout.separator()
    menu.layout.menu(GRIDFORM_MT_add.__name__, icon="MESH_GRID")


def _draw_import_entries(menu: Any, context: Any) -> None:
    for kind, generator in GENERATORS.items():
        if generator.file_label:
            menu.layout.operator(f"gridform.add_{kind}", text=generator.file_label).browse = True


def _takes_several(generator: type[Generator]) -> bool:
    return "file_names" in generator.settings()


def _operator(generator: type[Generator]) -> Any:
    hidden: Any = {"options": {"HIDDEN", "SKIP_SAVE", "SKIP_PRESET"}}
    selection = {  # Blender fills in properties of these names
        "directory": StringProperty(subtype="DIR_PATH", **hidden),
        "files": CollectionProperty(type=bpy.types.OperatorFileListElement, **hidden),
    }
    return blender_class(
        f"GRIDFORM_OT_add_{generator.kind}",
        (AddHeightField if generator is HeightField else AddOperator,),
        operator_properties(generator) | (selection if _takes_several(generator) else {}),
        bl_idname=f"gridform.add_{generator.kind}",
        bl_label=f"Add {generator.display_name}",
        bl_description=generator.description(),
        generator=generator,
    )


def _accepts_drop(_cls: type, context: Any) -> bool:
    return context.area is not None and context.area.type == "VIEW_3D"


def _file_handler(generator: type[Generator]) -> Any:
    return blender_class(
        f"GRIDFORM_FH_{generator.kind}",
        (bpy.types.FileHandler,),
        {},
        bl_label=f"Gridform {generator.display_name}",
        bl_import_operator=f"gridform.add_{generator.kind}",
        bl_file_extensions=";".join(generator.file_extensions),
        poll_drop=classmethod(_accepts_drop),
    )


classes = (
    *map(_operator, GENERATORS.values()),
    *(_file_handler(generator) for generator in GENERATORS.values() if generator.file_extensions),
    GRIDFORM_MT_add,
)
menu_entries = (
    ("VIEW3D_MT_mesh_add", _draw_add_entry),
    ("TOPBAR_MT_file_import", _draw_import_entries),
)
