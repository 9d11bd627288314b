"""Turning a live formula surface into a stored mesh with a Geometry Nodes modifier."""

import dataclasses
import math
from typing import Any

import bpy
import numpy as np

from ..blender.nodes.formula_nodes import BASE, GroupInterface, formula_tree
from ..blender.nodes.node_trees import input_path
from ..blender.scene.animation import frames_of
from ..blender.scene.frame_stepping import leaving_the_frame
from ..core.errors import GridformError
from ..core.formula.clock import Clock
from ..core.mesh.mesh_data import Attribute, MeshData
from ..core.plots import Plot
from ..core.plots.node_plan import NodePlan, plan_nodes
from ..core.sampling import evenly
from ..core.style.colormaps import COLORMAPS
from ..generators.base import BuildContext
from ..generators.formula_surface import FormulaSurface
from ..generators.groups.coloring import has_colormap, has_quantity
from ..generators.groups.formulas import Range, read_formula
from ..generators.height_field import HeightField
from . import adjustments, objects, storage, writing
from .storage import LiveObject

# These make or remove vertices according to the shape, which a stored mesh cannot do.
_NOT_CONVERTED = ("look", "contours", "show_point", "merge_distance", "dissolve_flat")
_FRAMES_POSED, _MOST_KEYFRAMES = 25, 200


def convert_to_nodes(obj: LiveObject) -> tuple[str, ...]:
    """Convert `obj` and its linked duplicates and return any warnings, or change nothing."""
    _convertible(obj)  # before any frame is changed
    poses = _poses(obj)
    generator, context = _convertible(obj), objects.context_for(obj)
    if context.limits:
        raise GridformError("Nodes cannot be cut at a figure's limits. Use the surface's ranges")
    built = objects.build(generator, context)
    plot = generator.plot(obj.session_uid)
    clock, scene = generator.clock(plot, context), context.scene
    count = scene.frame_end - scene.frame_start + 1
    times = [context.seconds, *(clock.start + clock.duration * n / count for n in range(count))]
    plan = plan_nodes(plot, generator.values(), generator.clipping, clock, times, poses)

    stored = _stored_mesh(generator, plan, built.mesh, generator.heights(plot, clock))
    heights = _heights_reached(generator, plot, clock, context, poses)
    objects.rebuild(obj, generator)  # refuses what cannot be changed, and brings materials in step
    applied = adjustments.transform_of(obj.data)
    group = formula_tree(plan.lowered, _design(generator, plan, heights), applied)
    writing.fill_mesh(obj.data, generator, adjustments.shaded(obj.data, stored))
    if adjustments.is_flipped(obj.data):
        obj.data.flip_normals()
    for sharer in storage.sharers(obj):
        modifier = sharer.modifiers.new("Formula", "NODES")
        modifier.node_group = group
        sharer.modifiers.move(len(sharer.modifiers) - 1, 0)
        _move_animation(sharer, modifier, read_formula(generator).sliders)
    storage.detach(obj)
    return plan.warnings


def _convertible(obj: LiveObject) -> FormulaSurface:
    generator = storage.load(obj)
    if not isinstance(generator, FormulaSurface):
        raise GridformError(f"{obj.name} is not a Gridform height field or parametric surface")
    if changed := [name for name in _NOT_CONVERTED if name in generator.changed_values]:
        label = generator.settings()[changed[0]].label
        raise GridformError(f"Geometry Nodes cannot reproduce the {label} setting. Reset it first")
    if has_quantity(generator):
        raise GridformError("Geometry Nodes can reproduce Color By only for Height and Plain")
    if generator.is_see_through and has_colormap(generator):
        raise GridformError("Geometry Nodes cannot reproduce Opacity with a colormap. Reset either")
    for sharer in storage.sharers(obj):
        for curve in storage.settings_curves(sharer):
            if not _slider_of(curve):
                name = curve.data_path.rpartition(".")[2]
                raise GridformError(f"Only sliders stay animated in nodes, and {name} is animated")
        if storage.strips_animate_settings(sharer):
            raise GridformError("Settings that are animated in NLA strips cannot move to nodes")
    return generator


def _slider_of(curve: Any) -> str:
    """The letter that it animates. Empty if it is another setting's."""
    return curve.data_path.partition(".sliders.")[2]


def _poses(obj: LiveObject) -> list[dict[str, float]]:
    """The values of its animated sliders together, at its keyframes and at some other frames."""
    curves = [(each, c) for each in storage.sharers(obj) for c in storage.settings_curves(each)]
    keyed = [curve for _, curve in curves if not curve.driver]  # a driver's keys are no frames
    keyframes = sorted({point.co.x for curve in keyed for point in curve.keyframe_points})
    scene = bpy.context.scene
    frames = frames_of(scene, _FRAMES_POSED)
    moments = (*evenly(keyframes, _MOST_KEYFRAMES), *frames) if keyed else ()
    poses = [{_slider_of(curve): curve.evaluate(at) for curve in keyed} for at in moments]
    if len(keyed) < len(curves):  # only the depsgraph can work out a driver
        with leaving_the_frame(scene):
            for frame in frames:
                scene.frame_set(frame)
                poses.append({_slider_of(c): each.path_resolve(c.data_path) for each, c in curves})
    return poses


def _heights_reached(
    generator: FormulaSurface,
    plot: Plot,
    clock: Clock,
    context: BuildContext,
    poses: list[dict[str, float]],
) -> Range | None:
    """Over time and in every pose, since nodes have one color range and one base."""
    ends = [*(generator.heights(plot, clock) or ())]
    for posed in map(generator.with_sliders, poses):
        if not math.isclose(posed.clock(plot, context).span[1], clock.span[1], rel_tol=1e-6):
            raise GridformError("Geometry Nodes cannot fit a Loop to an animated period")
        ends += posed.heights(plot, clock) or ()
    return (min(ends), max(ends)) if ends else None


def _stored_mesh(
    generator: FormulaSurface, plan: NodePlan, live: MeshData, heights: Range | None
) -> MeshData:
    """The live mesh with the attributes that the nodes read. A height field is laid flat."""
    positions, attributes = live.positions.copy(), dict(live.attributes)
    top = plan.surface.mesh.positions
    for name, values in plan.attributes(positions[len(top) :, :2]).items():
        attributes[name] = Attribute("POINT", values)
    if isinstance(generator, HeightField):
        lowest = float(top[:, 2].min())
        is_base = positions[:, 2] < lowest
        positions[:, 2] = np.where(is_base, positions[:, 2] - min([lowest, *(heights or ())]), 0)
        if generator.solid:
            attributes[BASE] = Attribute("POINT", is_base)
    return dataclasses.replace(live, positions=positions, attributes=attributes)


def _design(generator: FormulaSurface, plan: NodePlan, heights: Range | None) -> GroupInterface:
    formula, values = read_formula(generator), generator.values()
    colors = COLORMAPS[generator.colormap].stops if has_colormap(generator) else []
    low, high = generator.color_range
    return GroupInterface(
        description="; ".join(formula.readings),
        sliders={name: values[name] for name in formula.sliders},
        attributes=plan.attribute_names,
        is_graph=isinstance(generator, HeightField),
        has_base=isinstance(generator, HeightField) and generator.solid,
        lowest=heights[0] if heights else None,
        colors=colors[::-1] if generator.reverse_colors else colors,
        color_range=(low, high) if low != high else heights,
    )


def _move_animation(obj: LiveObject, modifier: Any, sliders: list[str]) -> None:
    for curve in storage.unshared_settings_curves(obj):
        if (name := _slider_of(curve)) in sliders:
            curve.data_path = input_path(modifier, name)
