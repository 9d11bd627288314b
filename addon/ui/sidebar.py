"""The Gridform tab of the 3D View's sidebar."""

from typing import Any

import bpy

from ..generators import GENERATORS
from ..live import figure, hand_edits, objects, storage
from .add import draw_add_buttons
from .drawing import draw_settings, draw_text, sub_panel


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Gridform"


class GRIDFORM_PT_add(SidebarPanel):
    bl_label = "Add"

    def draw(self, context: Any) -> None:
        draw_add_buttons(self.layout.column(align=True))


class GRIDFORM_PT_object(SidebarPanel):
    bl_label = ""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return storage.is_live(context.active_object)

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        generator = GENERATORS.get(context.active_object.gridform.kind)
        layout.label(text=generator.label if generator else "Gridform")

    def draw(self, context: Any) -> None:
        obj, layout = context.active_object, self.layout
        _draw_status(layout, obj)
        if not (generator := GENERATORS.get(obj.gridform.kind)):
            return
        draw_settings(layout, generator, storage.holder_of(obj))
        notes = obj.data.gridform.notes
        if notes and (body := sub_panel(layout, generator.kind, "Info", closed=False)):
            draw_text(body, notes)
        plot = (("gridform.make_figure", "AXIS_SIDE"),) if generator.kind in figure.KINDS else ()
        column: Any = layout.column(align=True)
        for operator, icon in (*generator.tools, *plot):
            column.operator(operator, icon=icon)
        if not hand_edits.is_known_edited(obj):  # in which case they are at the top
            _draw_rebuild_and_detach(column)


def _draw_status(layout: Any, obj: storage.LiveObject) -> None:
    mesh = obj.data
    others, noun = (mesh.polygons, "faces") if mesh.polygons else (mesh.edges, "edges")
    draw_text(layout, f"{len(mesh.vertices):,} vertices, {len(others):,} {noun}")
    if not storage.is_editable(obj):
        draw_text(layout.box(), "Linked from another file, so it is read-only", "LINKED")
        layout.enabled = False
    elif objects.is_busy(obj):
        draw_text(layout.box(), "Changes apply back in Object Mode", "INFO")
    elif hand_edits.is_edited(obj):
        box = layout.box()
        draw_text(box, "The mesh was edited by hand, so the settings leave it alone", "LOCKED")
        _draw_rebuild_and_detach(box)
    if error := mesh.gridform.error:
        box = layout.box()
        box.alert = True
        draw_text(box, error, "ERROR")
    if warnings := mesh.gridform.warnings:
        draw_text(layout.box(), warnings, "ERROR")


def _draw_rebuild_and_detach(layout: Any) -> None:
    row = layout.row(align=True)
    row.operator("gridform.rebuild", icon="FILE_REFRESH")
    row.operator("gridform.detach", icon="UNLINKED")


classes = (GRIDFORM_PT_add, GRIDFORM_PT_object)
