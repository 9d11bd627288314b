"""Fits the box of a figure to its contents, and the contents into the box."""

from __future__ import annotations

import contextlib
from typing import Any

from mathutils import Matrix

from ..core.errors import GridformError
from ..live import objects, schema, storage
from ..live.schema import FIGURE_BASIS, FIGURE_FRAME, FIGURE_ORDER, FIGURE_REST
from . import extents, fit, limits, measuring
from .box import box_around
from .contents import Meaning, has_formulas, is_plot, note_meaning, own_matrix, set_rest
from .effort import Effort
from .settings import Figure


def enrol(contents: list[Any]) -> None:
    """Give the records of a figure's contents to those that lack them."""
    for obj in filter(storage.is_own, contents):
        if FIGURE_REST not in obj:
            set_rest(obj, own_matrix(obj))
        if FIGURE_ORDER not in obj:
            obj[FIGURE_ORDER] = 1 + max(other.get(FIGURE_ORDER, 0) for other in contents)
        if is_plot(obj) and schema.FIGURE_MEANING not in obj:
            with contextlib.suppress(GridformError):  # it may have lost its file
                note_meaning(obj, objects.build(storage.load(obj), objects.context_for(obj)))


def refit(
    root: Any,
    figure: Figure,
    contents: list[Any],
    frame: Matrix,
    depsgraph: Any,
    effort: Effort,
) -> None:
    """`frame` is from the box to the space of `root`."""
    enrol(contents)
    if frame != Matrix(root.get(FIGURE_FRAME, Matrix())):  # its transform was applied
        root[FIGURE_FRAME] = [row[:] for row in frame.row]
        for obj in contents if fit.box_of(root) else ():
            fit.stay_put(obj, frame)
    ends = limits.of(figure)
    newly_cut = [obj for obj in filter(is_plot, contents) if limits.give_to_plot(obj, ends)]
    # Any other waits for the scales of the new box, which would have it built a second time.
    waiting = []
    for obj in newly_cut:
        if has_formulas(obj) and measuring.reads_mesh(obj, depsgraph):
            _refresh(obj, depsgraph)
        else:
            waiting.append(obj)
    found: measuring.Extents = []
    for obj in contents:
        own_effort = effort if obj in newly_cut else max(effort, Effort.QUICK)
        whole = extents.extents_of(obj, depsgraph, own_effort)
        _hold_colors(obj, depsgraph)
        if _cut(obj, ends, whole, depsgraph):
            whole = extents.left_of(obj, whole, ends, depsgraph)
        found = measuring.union([found, whole])
    basis = _basis(figure, contents, found)
    if root.get(FIGURE_BASIS) == schema.AS_SAVED:
        root[FIGURE_BASIS] = basis
    if root.get(FIGURE_BASIS) != basis and (found or not fit.box_of(root)):
        root[FIGURE_BASIS] = basis
        _resize(root, figure, contents, found or [(-1, 1)] * 3, depsgraph)
    else:
        for obj in waiting:
            _refresh(obj, depsgraph)
    for obj in contents:
        fit.place(obj, frame)


def cut_ahead(figure: Figure, contents: list[Any], depsgraph: Any) -> None:
    """Before the depsgraph runs, so that the update after it finds what the limits leave."""
    ends = limits.of(figure)
    for obj in filter(storage.is_own, contents):
        is_affected = limits.modifier_of(obj) or (ends and limits.need_modifier(obj))
        if is_affected and FIGURE_REST in obj and not extents.is_cut_predicted(obj, depsgraph):
            whole = extents.extents_of(obj, depsgraph, Effort.QUICK)
            _cut(obj, ends, whole, depsgraph)


def _cut(obj: Any, ends: list[list[float]], reach: measuring.Extents, depsgraph: Any) -> bool:
    """Returns whether a modifier does. What is within the limits has none, and prints as before."""
    is_cut = bool(ends) and limits.need_modifier(obj) and _may_pass(obj, ends, reach)
    if is_cut:
        limits.cut(obj, ends, depsgraph)
    else:
        limits.uncut(obj)
    return is_cut


def _may_pass(obj: Any, ends: list[list[float]], reach: measuring.Extents) -> bool:
    if limits.are_passed(ends, reach) or limits.are_animated(obj.parent):
        return True
    # An object that is measured as it is shown does not tell whether it still needs to be cut.
    return bool(limits.modifier_of(obj) or obj.animation_data) and not extents.is_measured_whole(
        obj
    )


def _hold_colors(obj: Any, depsgraph: Any) -> None:
    """They then suit all the frames that were measured."""
    span = extents.color_span(obj)
    if tuple(obj.get(schema.FIGURE_COLORS, ())) != span:
        obj[schema.FIGURE_COLORS] = span
        _refresh(obj, depsgraph)


def _refresh(obj: Any, depsgraph: Any) -> None:
    if storage.is_editable(obj):
        with contextlib.suppress(GridformError):  # its own panel reports it
            objects.refresh(obj, storage.load(obj.evaluated_get(depsgraph)), depsgraph)


def _basis(figure: Figure, contents: list[Any], found: measuring.Extents) -> str:
    """Changes with all that the box depends on. Extents are rounded, as a terrain's waver."""
    sizes = figure.size, figure.height, figure.ticks, figure.equal_scale
    spans = [(round(low / (high - low or 1), 4), f"{high - low:.4g}") for low, high in found]
    bases = [extents.underside(obj) for obj in contents if is_plot(obj)]
    lead = Meaning(contents[0]) if contents else None
    shape = lead and (lead.aspect, figure.equal_scale and lead.axes)
    members = [obj.get(FIGURE_ORDER) for obj in contents]
    return objects.digest((sizes, [a.limits for a in figure.axes], spans, bases, shape, members))


def _resize(
    root: Any, figure: Figure, contents: list[Any], found: measuring.Extents, depsgraph: Any
) -> None:
    lead = Meaning(contents[0] if contents else root)
    box = box_around(found, [abs(axis.scale) or 1 for axis in lead.axes], lead.aspect, figure)
    fit.set_box(root, box)
    for obj in filter(is_plot, contents):
        if storage.is_editable(obj):
            fit.adapt_mesh(obj)
        _refresh(obj, depsgraph)  # for its lines and its base
    bottoms = [z for obj in contents if (z := extents.bottom_of(obj, depsgraph)) is not None]
    if bottoms and len(set(figure.z_limits)) == 1:
        fit.set_box(root, (*box[:2], box[2].down_to(min(bottoms))))
