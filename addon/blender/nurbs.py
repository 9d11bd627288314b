"""Blender's NURBS surfaces, to and from Bezier patches."""

import contextlib
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ..core.arrays import Bools
from ..core.bezier.nurbs import Direction, to_nets
from ..core.bezier.patches import Patches
from ..core.bezier.refinement import raised
from ..core.errors import GridformError
from .mesh.layers import read_field

_MAX_ORDER = 64


def read_patches(obj: Any) -> Patches:
    """In the object's own space, without its modifiers and shape keys."""
    if not isinstance(obj, bpy.types.Object) or obj.type != "SURFACE":
        raise GridformError(f"{getattr(obj, 'name', obj)} is not a NURBS surface object")
    obj.update_from_editmode()
    data: Any = obj.data
    nets = []
    for spline in data.splines:
        if min(shape := (spline.point_count_v, spline.point_count_u)) > 1:  # or it is a curve
            points = read_field(spline.points, "co", np.float32, 4).astype(float)
            points[:, :3] *= points[:, 3:]
            nets += to_nets(points.reshape(*shape, 4), *(_direction(spline, way) for way in "uv"))
    if not nets:
        raise GridformError(f"{obj.name} has no surface, only curves or too few points")
    patches = Patches.of(nets)
    if not np.isfinite(patches.coordinates).all():
        raise GridformError(f"{obj.name} has a point that is not a number")
    is_plain = np.abs(patches.all_weights - 1).max() < 1e-12
    return Patches(patches.points, patches.sizes) if is_plain else patches


def new_surface(name: str, patches: Patches, flipped: Bools, samples: int) -> bpy.types.Curve:
    """A spline for each patch, whose front is U x V unless it is `flipped`."""
    patches = _with_finite_points(patches)
    points = np.column_stack([patches.points, np.abs(patches.all_weights)]).astype(np.float32)
    data: Any = bpy.data.curves.new(name, "SURFACE")
    with _active_object_of(data):
        for members, slots in patches.groups:
            _add_splines(data, *slots.shape)
            for spline, net, is_flipped in zip(
                data.splines[-len(slots) :], points[slots], flipped[members], strict=True
            ):
                net = net if is_flipped else net[::-1]  # Blender's front is V x U
                if spline.point_count_v != len(net):
                    net = net[::-1].swapaxes(0, 1)
                spline.points.foreach_set("co", net.ravel())
                spline.order_v, spline.order_u = net.shape[:2]
                spline.use_endpoint_u = spline.use_endpoint_v = spline.use_smooth = True
                # Blender samples this many times for each point.
                spline.resolution_v, spline.resolution_u = (-(-samples // n) for n in net.shape[:2])
    return data


def _direction(spline: Any, way: str) -> Direction:
    flags = (getattr(spline, f"use_{flag}_{way}") for flag in ("cyclic", "endpoint", "bezier"))
    order = min(getattr(spline, f"order_{way}"), getattr(spline, f"point_count_{way}"))
    return Direction(order, *flags)


def _with_finite_points(patches: Patches) -> Patches:
    """Blender has no points at infinity. A higher degree brings a patch's weights to one sign."""
    while patches.sizes.max() <= _MAX_ORDER:
        signs = (np.sign(patches.all_weights[slots]) for _, slots in patches.groups)
        if all((each == each[:, :1, :1]).all() for each in signs):
            return patches
        patches = raised(patches)
    raise GridformError(f"These patches need a NURBS order over Blender's limit of {_MAX_ORDER}")


@contextlib.contextmanager
def _active_object_of(data: Any) -> Iterator[None]:
    """Python can make a grid of points only through the operators of Edit Mode."""
    if bpy.context.mode != "OBJECT":
        bpy.data.curves.remove(data)
        raise GridformError("A NURBS surface can be made only in Object Mode")
    layer, obj = bpy.context.view_layer, bpy.data.objects.new(data.name, data)
    active, selected = layer.objects.active, list(layer.objects.selected)
    bpy.context.scene.collection.objects.link(obj)
    for other in selected:  # other surfaces would enter Edit Mode too
        other.select_set(False)
    layer.objects.active = obj
    try:
        yield
    finally:
        bpy.data.objects.remove(obj)
        layer.objects.active = active
        for other in selected:
            other.select_set(True)


def _add_splines(data: Any, count: int, rows: int, columns: int) -> None:
    """Join rows into one spline, and double it until there are `count`."""
    first = len(data.splines)
    for row in range(rows):
        points = data.splines.new("NURBS").points
        points.add(columns - 1)
        points.foreach_set("co", [n for column in range(columns) for n in (column, row, 0, 1)])
    _edit(data, first, bpy.ops.curve.make_segment)
    while (made := len(data.splines) - first) < count:
        _edit(data, len(data.splines) - min(made, count - made), bpy.ops.curve.duplicate)


def _edit(data: Any, first: int, operator: Any) -> None:
    """Run it on the splines from `first` on."""
    for index, spline in enumerate(data.splines):
        spline.points.foreach_set("select", [index >= first] * len(spline.points))
    bpy.ops.object.mode_set(mode="EDIT")
    try:
        operator()
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
