"""Voxel text's own tools: a list of names laid out on the bed, and the Assemble effect."""

from typing import Any

from ..blender.nodes import assembling as nodes
from ..blender.nodes.node_trees import input_property
from ..generators import VoxelText
from ..live import assembling, name_lists, storage
from ..live.schema import ASSEMBLE_EFFECT
from ..settings.properties import blender_class, operator_properties
from .drawing import draw_settings, draw_text
from .live import LiveOperator
from .sidebar import SidebarPanel
from .viewing import frame_objects


class LayOutNames(LiveOperator):
    bl_idname = "gridform.lay_out_names"
    bl_label = "List of Names"
    bl_description = name_lists.NameList.description()
    applies_to = VoxelText

    def invoke(self, context: Any, event: Any) -> Any:
        return context.window_manager.invoke_props_dialog(self, width=400, confirm_text="Lay Out")

    def run(self, context: Any) -> None:
        options = name_lists.NameList.read(self)
        beds, warnings = name_lists.lay_out(context.active_object, options.entries(), options)
        for obj in context.selected_objects:
            obj.select_set(False)
        for obj in beds[0]:  # ready for Export for Print
            obj.select_set(True)
        context.view_layer.objects.active = beds[0][0]
        self.warn(warnings)
        if len(beds) > 1:
            self.report({"INFO"}, f"They fill {len(beds)} beds, each in a collection of its own")
        if self.options.is_invoke and context.area and context.area.type == "VIEW_3D":
            frame_objects(context, context.space_data, [obj for bed in beds for obj in bed])

    def draw(self, context: Any) -> None:
        self.layout.use_property_decorate = False
        draw_settings(self.layout, name_lists.NameList, self)


class Assemble(LiveOperator):
    bl_idname = "gridform.assemble"
    bl_label = "Assemble"
    bl_description = assembling.AssembleOptions.description()
    bl_options = {"UNDO"}  # the sidebar has its settings
    applies_to = VoxelText

    def run(self, context: Any) -> None:
        obj, scene = context.active_object, context.scene
        is_new = not assembling.modifier_of(obj)
        names = filter(self.properties.is_property_set, assembling.AssembleOptions.settings())
        changes = {"start": scene.frame_start} if is_new else {}
        changes |= {name: getattr(self, name) for name in names}
        assembling.assemble(obj, **changes)
        if is_new and self.options.is_invoke:  # at its start there would be nothing to see
            options = assembling.AssembleOptions(**changes)
            scene.frame_set(round(options.start + 0.6 * options.duration))


class GRIDFORM_PT_assemble(SidebarPanel):
    bl_label = "Assemble"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return storage.generator_type(context.active_object) is VoxelText

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        modifier = assembling.modifier_of(obj := context.active_object)
        row = layout.row(align=True)
        for effect, (label, _) in assembling.EFFECTS.items():
            is_chosen = bool(modifier) and modifier.node_group[ASSEMBLE_EFFECT] == effect
            row.operator("gridform.assemble", text=label, depress=is_chosen).effect = effect
        if not modifier:
            return
        row.operator("object.modifier_remove", text="", icon="X").modifier = modifier.name
        layout.use_property_split = True
        for name in nodes.INPUTS:
            if name in modifier.node_group.interface.items_tree:  # the user may edit the nodes
                layout.prop(*input_property(modifier, name), text=name)
        if obj.gridform.voxel_text.style != "CUBES":
            draw_text(layout.box(), "It moves only while Style is Cubes", "INFO")


classes = (
    blender_class(
        "GRIDFORM_OT_lay_out_names", (LayOutNames,), operator_properties(name_lists.NameList)
    ),
    blender_class(
        "GRIDFORM_OT_assemble", (Assemble,), operator_properties(assembling.AssembleOptions)
    ),
    GRIDFORM_PT_assemble,
)
