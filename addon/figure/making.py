"""Making a figure, adding to it and changing it. None of this is for a handler."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import bpy
from mathutils import Matrix

from ..core.errors import GridformError
from ..live import schema, storage
from . import camera, extents, fit, fitting, lettering, parts, ticks, updating
from .contents import (
    can_join,
    contents_of,
    displacement,
    is_aside,
    is_figure,
    is_plot,
    root_of,
    set_rest,
)
from .effort import Effort
from .settings import Figure
from .turntable import set_turntable


def make_figure(members: Sequence[Any], changes: Mapping[str, Any]) -> bpy.types.Object:
    """Returns the empty. If one of `members` is or has a figure, that takes the others."""
    root = next(filter(None, map(_kept_figure, members)), None)
    members = [obj for obj in members if obj != root]
    _check_members(members)
    figure = dataclasses.replace(updating.load(root), **changes) if root else Figure(**changes)
    _check(figure, root)
    # Until then, the evaluated copy of a new object can be that of one just deleted.
    bpy.context.view_layer.update()
    updating.store(root := root or _new_root(members[0], figure), figure)
    if not root.users_collection:  # it was deleted, but its camera still refers to it
        members[0].users_collection[0].objects.link(root)
    _join(root, members)
    apply_settings(root, afresh=True)
    settle(root)
    return root


def add_to_figure(root: Any, members: Sequence[Any]) -> None:
    _require_own(root)
    _check_members(members)
    _join(root, members)
    settle(root)


def change(root: Any, changes: Mapping[str, Any]) -> None:
    """Any number of settings, or none if one is refused."""
    figure = dataclasses.replace(updating.load(root), **changes)
    _check(figure, root)
    updating.store(root, figure)
    apply_settings(root)
    updating.update(root, bpy.context.evaluated_depsgraph_get())


def apply_settings(root: Any, *, afresh: bool = False) -> None:
    """Add what they ask for to the scene. Drawing is left to the next update."""
    figure, scene = updating.load(root), next(iter(root.users_scene), bpy.context.scene)
    parts.add_missing(root)
    fit.release_saved_box(root)
    fitting.cut_ahead(figure, contents_of(root), bpy.context.view_layer.depsgraph)
    set_turntable(root, is_on=figure.turntable)
    camera.set_up(root, figure, scene, afresh=afresh)
    # A stretch magnifies the rounding of normals, and a render redraws the labels.
    for name in "use_high_quality_normals", "use_lock_interface":
        if afresh and not getattr(scene.render, name):
            setattr(scene.render, name, True)


def settle(root: Any) -> None:
    """Update it with every frame of its contents measured."""
    contents = contents_of(root)
    fitting.enrol(contents)
    extents.step_through_frames(contents)
    # Lines that modifiers repeat count towards the box, and are thin only once there is one.
    for _ in range(2):
        updating.update(root, bpy.context.evaluated_depsgraph_get(), Effort.THOROUGH)
        if not any(obj.modifiers for obj in contents):
            break
    bpy.context.view_layer.update()


def _require_own(obj: Any) -> None:
    if not storage.is_own(obj):
        raise GridformError(f"{obj.name} is linked from another file. Change it there")


def _check(figure: Figure, root: Any) -> None:
    """Raise now what drawing would."""
    if root:
        _require_own(root)
    own = [tick.label for axis in figure.axes for tick in ticks.own_ticks(axis.ticks)]
    for text in "0", figure.title, *(axis.name for axis in figure.axes), *own:
        lettering.lettering(text)


def _check_members(members: Sequence[Any]) -> None:
    for obj in members:
        if not can_join(obj):
            raise GridformError(f"{obj.name} has no geometry of its own to put in a figure")
        if not obj.users_collection:
            raise GridformError(f"{obj.name} is in no collection")
        _require_own(obj)
        if storage.is_live(obj):
            storage.require_editable(obj)


def _kept_figure(obj: Any) -> Any:
    if is_figure(obj):
        return obj
    return None if is_aside(obj) else root_of(obj)


def _new_root(lead: Any, figure: Figure) -> Any:
    root = bpy.data.objects.new(f"{lead.name} Figure", None)
    root.empty_display_size = figure.size / 20
    model = root_of(lead) or lead
    root.parent, root.matrix_parent_inverse = model.parent, model.matrix_parent_inverse
    if model == lead:
        root.location = lead.location
    else:
        root.matrix_basis = model.matrix_basis @ Matrix.Translation(displacement(lead))
    lead.users_collection[0].objects.link(root)
    return root


def _join(root: Any, members: Sequence[Any]) -> None:
    """A plot has its own true values. The place of any other object is read as true values."""
    for obj in members:
        if any(obj in other.children_recursive for other in members if not is_figure(other)):
            continue  # it goes with its parent, as a cage does
        if is_plot(obj):
            obj.pop(schema.FIGURE_REST, None)
        elif not root_of(obj):
            above = obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else Matrix()
            set_rest(obj, above.inverted_safe())
        if obj.parent != root:
            obj.pop(schema.FIGURE_ORDER, None)
            obj.parent = root
        fitting.enrol(contents_of(root))
