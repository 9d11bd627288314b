"""What every export operator does: ask for a file, write it, and say what was written."""

import os
from typing import Any, ClassVar

import bpy
from bpy.props import BoolProperty, StringProperty

from ...exporters import Exporter
from ...settings.kinds import FilePath
from ...settings.properties import blender_class, operator_properties
from ..cage import active_surface
from ..reporting import ReportingOperator

_FILE = FilePath("File Path", "The file to write", "")


class ExportOperator(ReportingOperator):
    bl_options = {"PRESET"}
    exporter: ClassVar[type[Exporter]]
    menu_label: ClassVar[str]
    needs: ClassVar[str] = "Needs an active mesh object"

    filepath: _FILE.bpy_property(options={"SKIP_PRESET"})
    check_existing: BoolProperty(default=True, options={"HIDDEN"})

    @classmethod
    def with_options(cls) -> Any:
        """The class to register, which has the exporter's options as its properties."""
        properties = operator_properties(cls.exporter)
        patterns = ";".join(f"*{extension}" for extension in cls.exporter.extensions)
        properties["filter_glob"] = StringProperty(default=patterns, options={"HIDDEN"})
        name = cls.bl_idname.replace("gridform.", "GRIDFORM_OT_")
        return blender_class(name, (cls,), properties, bl_description=cls.exporter.description())

    @classmethod
    def subject(cls, context: Any) -> Any:
        """The object to write, or None. A Bezier cage stands for its surface."""
        obj = active_surface(context) or context.active_object
        return obj if obj and obj.type == "MESH" else None

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set(cls.needs)
        return cls.subject(context) is not None

    def invoke(self, context: Any, event: Any) -> set[Any]:
        with self.reporting():
            obj = self.subject(context)
            self.prepare(obj)
            if not self.properties.is_property_set("filepath"):  # it still holds the last one
                folder = os.path.dirname(self.filepath or bpy.data.filepath)
                name = bpy.path.clean_name(obj.name) + self.usual_extension()
                self.filepath = os.path.join(folder, name)
            context.window_manager.fileselect_add(self)
            return {"RUNNING_MODAL"}
        return {"CANCELLED"}

    def prepare(self, obj: Any) -> None:
        """Note what the dialog needs to know of `obj`, which its own context will not have."""

    @property
    def extension(self) -> str:
        return str(os.path.splitext(self.filepath)[1].lower())

    def has_extension(self) -> bool:
        return self.extension in self.exporter.extensions

    def usual_extension(self) -> str:
        return self.extension if self.has_extension() else self.exporter.extensions[0]

    def check(self, context: Any) -> bool:
        """The file browser calls this as the name is typed, before it warns of an overwrite."""
        if self.has_extension() or not os.path.basename(self.filepath):
            return False
        self.filepath += self.usual_extension()
        return True

    def subjects(self, context: Any) -> Any:
        """What the exporter is given."""
        return self.subject(context)

    def chosen_options(self) -> Exporter:
        return self.exporter.read(self)

    def run(self, context: Any) -> None:
        exported = self.chosen_options().export(self.subjects(context), self.filepath)
        self.report({"INFO"}, exported.report(os.path.basename(self.filepath)))
        self.warn(exported.warnings)
