"""Presets for formula surfaces, in the sidebar and in the Add menu."""

import dataclasses
from typing import Any

import bpy
from bpy.props import EnumProperty

from ..core.errors import GridformError
from ..generators.groups.formulas import Formulas
from ..generators.presets import PRESETS, SHAPE_SETTINGS
from ..live import objects, storage
from .live import LiveOperator


def _shape_of(name: str) -> dict[str, Any]:
    preset = PRESETS[name]
    return {key: getattr(preset, key) for key in SHAPE_SETTINGS if key in preset.settings()}


class GRIDFORM_OT_formula_preset(LiveOperator):
    """Replace the formula, its sliders and its ranges with those of a preset"""

    bl_idname = "gridform.formula_preset"
    bl_label = "Formula Preset"
    applies_to = Formulas

    preset: EnumProperty(
        name="Preset", description="The preset to use", items=[(name, name, "") for name in PRESETS]
    )

    def run(self, context: Any) -> None:
        obj, preset = context.active_object, PRESETS[self.preset]
        if preset.kind != obj.gridform.kind:
            raise GridformError(f"{self.preset} is a preset for a {preset.display_name.lower()}")
        generator = dataclasses.replace(storage.load(obj), **_shape_of(self.preset))
        self.warn(objects.rebuild(obj, generator).warnings)


class GRIDFORM_MT_formula_presets(bpy.types.Menu):
    bl_label = "Presets"

    def draw(self, context: Any) -> None:
        for name, preset in PRESETS.items():
            if preset.kind == context.active_object.gridform.kind:
                self.layout.operator(GRIDFORM_OT_formula_preset.bl_idname, text=name).preset = name


class GRIDFORM_MT_add_formula(bpy.types.Menu):
    bl_label = "Formula Presets"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for name, preset in PRESETS.items():
            call = layout.operator(f"gridform.add_{preset.kind}", text=name, icon=preset.icon)
            for key, value in _shape_of(name).items():
                preset.settings()[key].write(call, key, value)


def _draw_add_entry(menu: Any, context: Any) -> None:
    menu.layout.separator()
    menu.layout.menu(GRIDFORM_MT_add_formula.__name__, icon="PRESET")


classes = (GRIDFORM_OT_formula_preset, GRIDFORM_MT_formula_presets, GRIDFORM_MT_add_formula)
menu_entries = (("GRIDFORM_MT_add", _draw_add_entry),)
