"""The dialog of Export for Print."""

import dataclasses
import os
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ...blender.paths import output_path
from ...cage.ownership import is_cage, owner_of
from ...core.errors import GridformError, within_memory
from ...core.printing import bed, soundness
from ...core.printing import model as models
from ...exporters.printing import print_objects
from ...exporters.printing.exporter import PrintExport, pieces_at_risk, read_objects, stated_width
from ...generators import Generator
from ...live import storage
from ...live.following import bring_up_to_date
from ...settings.kinds import Choice
from ..drawing import draw_settings, draw_text
from .dialog import ExportOperator

_FORMAT = Choice(
    "Format",
    "The kind of file, which the end of its name also sets",
    ".stl",
    options={
        ".stl": ("STL", "One body with no colors"),
        ".3mf": ("3MF", "One object, with a part for each color"),
    },
)


class PrintOperator(ExportOperator):
    bl_idname = "gridform.export_for_print"
    bl_label = "Export for Print"
    exporter = PrintExport
    menu_label = "For Print (.stl, .3mf)"

    file_format: _FORMAT.bpy_property()
    replace_pieces: BoolProperty(
        name="Replace Pieces",
        description="Write over the numbered files that the pieces of this print are named as",
        options={"SKIP_SAVE", "SKIP_PRESET"},
    )
    last_subject: StringProperty(options={"HIDDEN", "SKIP_PRESET"})

    def subjects(self, context: Any) -> list[Any]:
        """The active object, and the rest of the selection if it is in that."""
        chosen = context.selected_objects if context.active_object.select_get() else ()
        others = (owner_of(obj) if is_cage(obj) else obj for obj in chosen)
        printable = (obj for obj in others if obj and obj.type in print_objects.PRINTABLE)
        return list(dict.fromkeys([self.subject(context), *printable]))

    def prepare(self, obj: Any) -> None:
        # Blender refills the last width, which would resize an object that was made to measure.
        subject = f"{obj.session_uid} {stated_width(obj)}"
        if self.last_subject != subject and not self.properties.is_property_set("width_mm"):
            self.properties.property_unset("width_mm")
        self.last_subject = subject
        if self.properties.is_property_set("filepath") and self.has_extension():
            self.file_format = self.extension
        self._format = self.file_format
        self._read = read_objects(self.subjects(bpy.context))
        self._can_be_solid = "solid" in (storage.generator_type(obj) or Generator).settings()
        self._reviewed: object = None
        self._review()

    def usual_extension(self) -> str:
        return self.file_format

    def check(self, context: Any) -> bool:
        """The format and the name follow whichever of them was changed."""
        is_changed = super().check(context)
        if not hasattr(self, "_read"):
            return is_changed
        if self.has_extension() and self.extension != self.file_format:
            if self.file_format == self._format:
                self.file_format = self.extension
            else:
                self.filepath = os.path.splitext(self.filepath)[0] + self.file_format
            is_changed = True
        self._format = self.file_format
        return self._review() or is_changed

    def chosen_options(self) -> PrintExport:
        """Bands that the dialog hides do not count."""
        options = PrintExport.read(self)
        is_hidden = hasattr(self, "_read") and self.file_format == ".stl"
        return dataclasses.replace(options, bands=1) if is_hidden else options

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.use_property_decorate = False
        hidden = ("max_colors", "bands") if self.file_format == ".stl" else ()
        draw_settings(layout, PrintExport, self, hidden)
        layout.row().prop(self, "file_format", expand=True)
        if self._reviewed != self._state():
            return
        if at_risk := self._at_risk(self._piece_count):
            box = layout.box()
            box.alert = True
            draw_text(box, at_risk, "ERROR")
            box.prop(self, "replace_pieces")
        for text, icon in self._findings:
            draw_text(layout.box(), text, icon)

    def run(self, context: Any) -> None:
        """Blender's file browser warns only of the name that is typed, and not of its pieces."""
        options = self.chosen_options()
        may_replace = hasattr(self, "_read") and any(options.bed_mm) and not self.replace_pieces
        if may_replace and self._at_risk(bed.MOST_PIECES):
            for obj in (subjects := self.subjects(context)):  # they can change under an open dialog
                bring_up_to_date(obj)
            self._read = read_objects(subjects)
            self._find(options)
            if at_risk := self._at_risk(self._piece_count):
                raise GridformError(f"{at_risk}. Choose another name, or tick Replace Pieces")
        super().run(context)

    def _at_risk(self, count: int) -> str:
        """Names the files that so many pieces would replace, if there are any."""
        names = pieces_at_risk(output_path(self.filepath), count) if self.has_extension() else []
        more = f"and {len(names) - 1} more exist" if len(names) > 1 else "exists"
        return f"{names[0]} {more} already" if names else ""

    def _state(self) -> object:
        return self.chosen_options(), self.file_format

    def _review(self) -> bool:
        """Not while drawing, since it may build. Returns whether the options had changed."""
        if self._reviewed == self._state():
            return False
        self._piece_count = 1
        try:
            with within_memory():
                self._findings = self._find(self.chosen_options())
        except GridformError as error:
            self._findings = [(str(error), "CANCEL")]
        self._reviewed = self._state()
        return True

    def _find(self, options: PrintExport) -> list[tuple[str, str]]:
        model, warnings = options.model(self._read, is_colored=self.file_format == ".3mf")
        self._model = model  # while it is held, the export need not check it again
        warnings += model.warnings
        names = ", ".join(each.name for each in self._read)
        lines = [f"{names} will print at", models.describe_size(model.size)]
        counts = model.piece_counts(options.bed_mm, options.key_clearance)
        self._piece_count = counts[0] * counts[1]
        if self._piece_count > 1:
            lines.append("in {} × {} pieces, as numbered files".format(*counts))
        if len(model.part_names) > 1:
            lines.append(f"Parts: {', '.join(model.part_names)}")
        if self._can_be_solid and model.flaws.get(self._read[0].name) is soundness.Flaw.OPEN:
            lines.append("For a base, tick Print > Solid in the sidebar")
        return [("\n".join(lines), "NONE"), *((warning, "ERROR") for warning in warnings)]
