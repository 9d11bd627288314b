"""Cuts the contents of a figure at its limits.

A formula is drawn only within them. Anything else gets a modifier, which leaves its data whole.
"""

from __future__ import annotations

from typing import Any

import bpy
from mathutils import Vector

from ..blender.nodes import cropping
from ..blender.nodes.node_trees import get_input, set_input
from ..live import hand_edits, objects, schema
from .box import Range
from .contents import Meaning, has_formulas, to_figure
from .settings import Figure
from .turntable import is_animated

_NAME = "Figure Limits"
_TAKES_NODES = "MESH", "CURVE", "FONT", "CURVES", "POINTCLOUD"
_ROUNDING = 2e-6  # so that a face which lies on a limit stays


def of(figure: Figure) -> list[list[float]]:
    """The ends of each axis, which are equal if it is free. Empty if all are."""
    limits = [sorted(axis.limits) for axis in figure.axes]
    return limits if any(low < high for low, high in limits) else []


def are_animated(root: Any) -> bool:
    return is_animated(root, "_limits")


def give_to_plot(obj: Any, limits: list[list[float]]) -> bool:
    """For its next build, where they cut a formula or a marked point. True if they are new."""
    are_new = list(map(list, obj.get(schema.FIGURE_LIMITS, ()))) != limits
    if are_new:
        obj[schema.FIGURE_LIMITS] = limits
    return are_new


def need_modifier(obj: Any) -> bool:
    """Linked duplicates have one mesh, and one with hand edits is not built again."""
    if has_formulas(obj):
        return obj.data.users > 1 or hand_edits.is_known_edited(obj)
    return obj.type in _TAKES_NODES


def are_passed(limits: list[list[float]], extents: list[Range]) -> bool:
    return any(
        low < high and max(low - first, last - high) > _ROUNDING * (high - low)
        for (low, high), (first, last) in zip(limits, extents, strict=False)
    )


def modifier_of(obj: Any) -> Any:
    """None if it is not cut by one."""
    found = (each for each in obj.modifiers if each.type == "NODES" and each.node_group)
    return next((each for each in found if schema.FIGURE_CUT in each.node_group), None)


def cut(obj: Any, limits: list[list[float]], depsgraph: Any) -> None:
    """Give it the modifier, or bring that up to date."""
    layers = cropping.blended_layers(obj.data) if obj.type == "MESH" else []
    modifier, key = modifier_of(obj), objects.digest(layers)
    if not modifier:
        modifier = obj.modifiers.new(_NAME, "NODES")
        modifier.use_pin_to_last = True
        modifier.show_in_editmode = modifier.show_expanded = False
    if not modifier.node_group or modifier.node_group[schema.FIGURE_CUT] != key:
        modifier.node_group = _group(layers, key)
    inputs = _inputs(obj, limits, depsgraph)
    if changed := [name for name, value in inputs.items() if get_input(modifier, name) != value]:
        for name in changed:
            set_input(modifier, name, inputs[name])
        obj.update_tag(refresh={"DATA"})


def uncut(obj: Any) -> None:
    if modifier := modifier_of(obj):
        obj.modifiers.remove(modifier)


def _inputs(obj: Any, limits: list[list[float]], depsgraph: Any) -> dict[str, Any]:
    """In its own space, since float32 could not hold map coordinates. They are rounded to that."""
    inputs: dict[str, Any] = {}
    rows = to_figure(obj, depsgraph).row[:3]
    for names, ends, row, axis in zip(
        cropping.AXIS_INPUTS, limits, rows, Meaning(obj).axes, strict=True
    ):
        direction, low, high = (0.0, 0.0, 0.0), -1.0, 1.0
        if ends[0] < ends[1]:
            direction = (row.xyz * axis.scale)[:]
            low, high = (end - axis.offset - axis.scale * row.w for end in ends)
        slack = _ROUNDING * max(abs(low), abs(high), abs(axis.scale * row.w))
        inputs |= zip(names, (direction, *Vector((low - slack, high + slack))[:]), strict=True)
    return inputs


def _group(layers: list[cropping.Layer], key: str) -> Any:
    """Objects with the same attributes share one."""
    for group in bpy.data.node_groups:
        if group.get(schema.FIGURE_CUT) == key and not group.library:
            return group
    group = cropping.cropping_tree(_NAME, layers)
    group[schema.FIGURE_CUT] = key
    return group
