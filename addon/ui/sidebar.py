"""The Gridform tab of the 3D View's sidebar."""

from typing import Any, cast

import bpy

from ..cage.ownership import is_cage
from ..figure.contents import figure_of
from ..generators import GENERATORS, Generator, Implicit
from ..live import hand_edits, objects, storage
from .add import GRIDFORM_MT_add, draw_add_buttons
from .drawing import draw_error, draw_settings, draw_text, sub_panel
from .equations import holds_equation
from .gallery import GRIDFORM_MT_examples, home_scene
from .viewing import hides_colors, is_out_of_sight


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Gridform"


class GRIDFORM_PT_add(SidebarPanel):
    bl_label = "Add"

    def draw(self, context: Any) -> None:
        obj, layout = context.active_object, cast(Any, self.layout)
        needs_room = storage.is_live(obj) or is_cage(obj) or figure_of(obj)  # for its settings
        row = layout.row(align=True)
        if needs_room:
            row.menu(GRIDFORM_MT_add.__name__, text="Add", icon="ADD")
        row.menu(GRIDFORM_MT_examples.__name__, icon="ASSET_MANAGER")
        if not needs_room:
            draw_add_buttons(layout.column(align=True))
        if home_scene(context):
            layout.operator("gridform.leave_example", icon="BACK")


class GRIDFORM_PT_object(SidebarPanel):
    bl_label = ""

    @classmethod
    def poll(cls, context: Any) -> bool:
        return storage.is_live(context.active_object)

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        generator = GENERATORS.get(context.active_object.gridform.kind)
        layout.label(text=generator.display_name if generator else "Gridform")

    def draw(self, context: Any) -> None:
        obj, layout = context.active_object, cast(Any, self.layout)
        _draw_status(layout, obj)
        if is_out_of_sight(obj, context.space_data):
            box = layout.box()
            draw_text(box, "Its size does not suit the view", "INFO")
            box.operator("gridform.show_in_view", icon="VIEWZOOM")
        if hides_colors(obj, context.space_data):
            layout.operator("gridform.show_colors", icon="COLOR")
        if not (generator := GENERATORS.get(obj.gridform.kind)):
            _draw_problems(layout, obj)
            return
        draw_settings(
            layout, generator, storage.holder_of(obj), (), lambda at: _draw_problems(at, obj)
        )
        notes = obj.data.gridform.notes
        if notes and (body := sub_panel(layout, generator.kind, "Info", closed=False)):
            draw_text(body, notes)
        column = layout.column(align=True)
        _draw_tools(column, generator)
        if not hand_edits.is_known_edited(obj):  # in which case they are at the top
            _draw_rebuild_and_detach(column.row(align=True))


class GRIDFORM_MT_object(bpy.types.Menu):
    """The sidebar's buttons again, because operator search finds only what is in a menu."""

    bl_label = "Gridform"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"  # so that they ask before discarding edits
        if generator := GENERATORS.get(context.active_object.gridform.kind):
            _draw_tools(layout, generator)
        layout.operator("gridform.show_in_view", icon="VIEWZOOM")
        _draw_rebuild_and_detach(layout)


def _draw_object_entry(menu: Any, context: Any) -> None:
    if storage.is_live(context.active_object):
        menu.layout.menu(GRIDFORM_MT_object.__name__)


def _draw_tools(layout: Any, generator: type[Generator]) -> None:
    for operator, icon in generator.tools:
        layout.operator(operator, icon=icon)


def _draw_status(layout: Any, obj: storage.LiveObject) -> None:
    mesh = obj.data
    others, noun = (mesh.polygons, "faces") if len(mesh.polygons) else (mesh.edges, "edges")
    draw_text(layout, f"{len(mesh.vertices):,} vertices, {len(others):,} {noun}")
    if not storage.is_editable(obj):
        draw_text(layout.box(), "Linked from another file, so it is read-only", "LINKED")
        layout.enabled = False
    elif objects.is_busy(obj):
        draw_text(layout.box(), "Changes apply back in Object Mode", "INFO")
    elif hand_edits.is_edited(obj):
        box = layout.box()
        draw_text(box, "The mesh was edited by hand, so the settings leave it alone", "LOCKED")
        _draw_rebuild_and_detach(box.row(align=True))


def _draw_problems(layout: Any, obj: storage.LiveObject) -> None:
    mesh = obj.data
    if error := mesh.gridform.error:
        draw_error(layout, error)
        if holds_equation(obj):
            layout.operator("gridform.make_implicit", icon=Implicit.icon)
    if warnings := mesh.gridform.warnings:
        draw_text(layout.box(), warnings, "ERROR")


def _draw_rebuild_and_detach(layout: Any) -> None:
    layout.operator("gridform.rebuild", icon="FILE_REFRESH")
    layout.operator("gridform.detach", icon="UNLINKED")


classes = (GRIDFORM_PT_add, GRIDFORM_PT_object, GRIDFORM_MT_object)
menu_entries = (("VIEW3D_MT_object", _draw_object_entry),)
