"""The true values that an object of a figure reaches, over the frame range if it moves."""

import contextlib
import dataclasses
import itertools
import json
from collections.abc import Iterable, Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..blender.mesh.layers import read_layer
from ..blender.progress import counted
from ..blender.scene.animation import action_curves, frames_of, strip_curves
from ..blender.scene.frame_stepping import leaving_the_frame
from ..core.arrays import Floats
from ..core.axes import ColorScale
from ..core.errors import GridformError
from ..generators import Generator
from ..generators.base import Built
from ..generators.formula_plot import FormulaPlot
from ..generators.height_field import HeightField
from ..live import adjustments, hand_edits, objects, storage, watching
from ..live.schema import FIGURE_EXTENTS
from . import limits, outline
from .box import PADDING, Range
from .contents import Meaning, has_formulas, is_plot, to_figure
from .effort import Effort

Extents = list[Range]
"""Lowest and highest x, y and z. Empty if there is nothing to measure."""

_UNDERSIDE = "solid", "floor_contours", "base", "base_thickness", "contours", "floor_drop"
_FEW_FRAMES, _MOST_FRAMES = 8, 1000
_ROUNDING = 1e-4
_DRAFT = "draft"  # in place of a key
_MOST_VERTICES = 20_000_000  # of all the frames that are built to be measured


def extents_of(obj: Any, depsgraph: Any, effort: Effort) -> Extents:
    """Without the lines and the base of a plot, which are sized to suit the box."""
    if not is_plot(obj):
        animation = [each for mover in _movers(obj) for each in _keyframes(mover)]
        return _kept(obj, animation, _shown(obj, depsgraph))
    try:
        generator = storage.load(obj.evaluated_get(depsgraph))
    except GridformError:
        return _shown(obj, depsgraph)
    if obj.data.gridform.error or objects.is_busy(obj):
        return _stored(obj)["extents"] or _shown(obj, depsgraph)
    if hand_edits.is_known_edited(obj):
        return _shown(obj, depsgraph)

    extents = _over_frames(obj, generator, depsgraph, effort)
    return extents if is_measured_whole(obj) else union([extents, _shown(obj, depsgraph)])


def _over_frames(obj: Any, generator: Generator, depsgraph: Any, effort: Effort) -> Extents:
    stored, key = _stored(obj), _key(obj, generator, depsgraph)
    is_known, is_keyed = stored["key"] == key, storage.has_animated_settings(obj)
    extents, colors = (stored["extents"], stored["colors"]) if is_known else ([], [])
    if not is_known or is_keyed:  # drivers can be seen only as they happen
        extents = union([extents, _now(obj, generator, depsgraph)])
    count = _frames_to_build(obj, effort) if generator.uses_time or is_keyed else 0
    done = stored["frames"] if is_known else 0  # an estimate counts as a few
    needs_builds = count > done and done <= _FEW_FRAMES
    ends = objects.context_for(obj, depsgraph).limits if needs_builds else ()
    may_estimate = effort <= Effort.QUICK or (effort == Effort.SCRUB and ends)
    if needs_builds and may_estimate:
        estimate = None if is_keyed else _estimate(obj, generator, depsgraph)
        if estimate is not None and not done:
            extents, done, needs_builds = union([extents, estimate]), _FEW_FRAMES, False
        elif estimate is not None:
            needs_builds = not _bears_out(_now(obj, generator, depsgraph), extents, ends)
        elif effort == Effort.DRAFT:
            _store(obj, _DRAFT, stored["extents"], count, stored["colors"])
            return union([extents, stored["extents"]])
    holds_colors = is_keyed and has_formulas(obj)
    if holds_colors and is_known:
        colors = union([colors, _span(Meaning(obj).colors)])
    elif holds_colors and (fresh := _build(obj, generator, depsgraph, None)):
        colors = _span(fresh.color_scale)  # its mesh still has the span from before the edit
    for frame in frames_of(depsgraph.scene, count) if needs_builds else ():
        if not is_keyed and _fills_box(generator, ends, extents):
            break
        if built := _build(obj, _bare(_at(obj, generator, frame)), depsgraph, frame):
            extents = union([extents, _true(obj, built.mesh.positions)])
            colors = union([colors, _span(built.color_scale)])
    _store(obj, key, extents, count if needs_builds else done, colors if holds_colors else [])
    return extents


def _frames_to_build(obj: Any, effort: Effort) -> int:
    affordable = max(_MOST_VERTICES // (len(obj.data.vertices) or 1), _FEW_FRAMES)
    return min(affordable, _MOST_FRAMES) if effort >= Effort.SCRUB else _FEW_FRAMES


def left_of(obj: Any, whole: Extents, depsgraph: Any) -> Extents:
    """What a modifier leaves of the `whole` of a plot. If either may move, it is taken whole."""
    if not (whole and is_plot(obj)) or limits.are_animated(obj.parent):
        return whole
    if (watch := watching.watch_of(obj)) and watch.moves:
        return whole
    return [
        (min(max(first, low), high), max(min(last, high), low))
        for (low, high), (first, last) in zip(whole, _shown(obj, depsgraph), strict=False)
    ]


def is_measured_whole(obj: Any) -> bool:
    """Whether `extents_of` gives all of it, even while a modifier cuts it."""
    is_modified = len(obj.modifiers) > bool(limits.modifier_of(obj))
    return is_plot(obj) and not (is_modified or hand_edits.is_known_edited(obj))


def is_provisional(obj: Any) -> bool:
    """Whether its other frames have yet to be measured, or its cut may be from before an edit."""
    return bool(_stored(obj)["key"] == _DRAFT or limits.modifier_of(obj))


def color_span(obj: Any) -> tuple[float, ...]:
    """The values that its colors reach as its settings are animated, as of `extents_of`."""
    return next(iter(_stored(obj)["colors"]), ())


def bottom_of(obj: Any, depsgraph: Any) -> float | None:
    """The lowest true z of a plot with a base or contours on the floor, at its present scales."""
    if not (is_plot(obj) and underside(obj)):
        return None
    found = [_in_mesh(obj)]
    with contextlib.suppress(GridformError):
        generator = storage.load(obj)
        if not found[0] or storage.has_animated_settings(obj):  # time alone moves no base
            scales, frames = objects.context_for(obj).scales, frames_of(depsgraph.scene, 4)
            found = [_reach(obj, _at(obj, generator, f), depsgraph, f, scales) for f in frames]
    return min((extents[2][0] for extents in found if extents), default=None)


def underside(obj: Any) -> list[object]:
    """The settings of what a plot has below its surface. Empty if it has nothing there."""
    values = [getattr(storage.holder_of(obj), name, None) for name in _UNDERSIDE]
    return values if any(values[:2]) else []


def step_through_frames(contents: Sequence[Any]) -> None:
    """Measure what only the depsgraph can animate, such as drivers. Not from a handler."""
    scene: Any = bpy.context.scene
    if not (driven := list(filter(_needs_depsgraph, contents))):
        return
    with leaving_the_frame(scene):
        for frame in counted(frames_of(scene, _MOST_FRAMES)):
            scene.frame_set(frame)
            for obj in driven:
                extents_of(obj, bpy.context.evaluated_depsgraph_get(), Effort.QUICK)


def union(all_extents: Iterable[Extents]) -> Extents:
    by_axis = zip(*filter(None, all_extents), strict=True)
    return [(min(low for low, _ in axis), max(high for _, high in axis)) for axis in by_axis]


def reads_mesh(obj: Any, depsgraph: Any) -> bool:
    """Whether a plot is measured by its mesh, and not by a build with no lines and no scales."""
    if obj.data.gridform.error:  # a rebuild may put that right
        return True
    with contextlib.suppress(GridformError):
        return _is_plain(obj, storage.load(obj.evaluated_get(depsgraph)), depsgraph)
    return True


def _estimate(obj: Any, generator: Generator, depsgraph: Any) -> Extents | None:
    """Of all its frames, if it can be had without building them."""
    if isinstance(generator, FormulaPlot):
        with contextlib.suppress(GridformError):
            return generator.bare().estimate_reach(objects.context_for(obj, depsgraph))
    return None


def _bears_out(now: Extents, estimate: Extents, ends: Sequence[Range]) -> bool:
    """Whether one frame is within the estimate, or the margin of its box, on the free axes."""
    if not estimate:
        return not now
    return all(
        limit[0] < limit[1] or max(low - first, last - high) <= PADDING / 2 * (high - low)
        for (first, last), (low, high), limit in zip(now, estimate, ends, strict=False)
    )


def _fills_box(generator: Generator, ends: Sequence[Range], extents: Extents) -> bool:
    """Whether no frame can widen it: each axis has limits, or a range that is already reached."""
    if not (ends and extents):
        return False
    ranges = [generator.x_range, generator.y_range] if isinstance(generator, HeightField) else []
    return all(
        low < high or (own and np.ptp(reached) >= (1 - _ROUNDING) * np.ptp(own))
        for (low, high), reached, own in itertools.zip_longest(ends, extents, ranges)
    )


def _movers(obj: Any) -> list[Any]:
    """Whose animation changes what is shown of a plain object: its own, and its figure's."""
    cutters = [obj.parent] if limits.are_animated(obj.parent) else []
    return [each for each in (obj, *cutters) if each.animation_data]


def _needs_depsgraph(obj: Any) -> bool:
    if not is_plot(obj):
        return bool(_movers(obj))
    is_driven = any(curve.driver for curve in storage.settings_curves(obj))
    return is_driven or storage.strips_animate_settings(obj)


def _keyframes(obj: Any) -> list[object]:
    """Changes with its animation."""
    animation, scene = obj.animation_data, bpy.context.scene
    curves = [*action_curves(animation), *strip_curves(animation), *animation.drivers]
    found = [
        (c.data_path, c.driver and c.driver.expression, [p.co[:] for p in c.keyframe_points])
        for c in curves
    ]
    return [scene.frame_start, scene.frame_end, *found]


def _key(obj: Any, generator: Generator, depsgraph: Any) -> str:
    """Stays the same from frame to frame."""
    context = objects.context_for(obj, depsgraph)
    context = dataclasses.replace(context, scales=(), color_span=(), frame=0)
    if not storage.has_animated_settings(obj):
        return objects.signature(_bare(generator), context)
    at_start = _bare(_at(obj, generator, 0, driven=0))
    return objects.signature(at_start, context) + objects.digest(_keyframes(obj))


def _at(obj: Any, generator: Any, frame: int, driven: int | None = None) -> Any:
    """Its settings at `frame`, by its keyframes. `driven` stands in for what drivers give."""
    changes: dict[str, Any] = {}
    for curve in storage.settings_curves(obj):
        name, _, letter = curve.data_path.split(".", 2)[2].partition(".")
        if name not in generator.settings() or (curve.driver and driven is None):
            continue
        old, value = changes.get(name, getattr(generator, name)), curve.evaluate(frame)
        if curve.driver:
            changes[name] = (
                {**old, letter: driven} if letter else generator.settings()[name].default
            )
        elif letter:
            changes[name] = {**old, letter: value}
        elif isinstance(old, tuple):
            index = curve.array_index
            changes[name] = *old[:index], type(old[index])(value), *old[index + 1 :]
        elif not isinstance(old, str):
            changes[name] = type(old)(value)
    with contextlib.suppress(GridformError):  # a curve may overshoot the limits of its setting
        return dataclasses.replace(generator, **changes)
    return generator


def _bare(generator: Any) -> Any:
    return generator.bare() if hasattr(generator, "bare") else generator


def _is_plain(obj: Any, generator: Generator, depsgraph: Any) -> bool:
    if _bare(generator) != generator or not adjustments.transform_of(obj.data).is_identity:
        return False
    context = objects.context_for(obj, depsgraph)
    return generator.inputs(context) == generator.inputs(dataclasses.replace(context, scales=()))


def _now(obj: Any, generator: Generator, depsgraph: Any) -> Extents:
    if _is_plain(obj, generator, depsgraph):
        return _in_mesh(obj)
    return _reach(obj, _bare(generator), depsgraph, None)


def _reach(
    obj: Any, generator: Any, depsgraph: Any, frame: int | None, scales: tuple[float, ...] = ()
) -> Extents:
    built = _build(obj, generator, depsgraph, frame, scales)
    return _true(obj, built.mesh.positions) if built else []


def _build(
    obj: Any, generator: Any, depsgraph: Any, frame: int | None, scales: tuple[float, ...] = ()
) -> Built | None:
    context = dataclasses.replace(objects.context_for(obj, depsgraph), color_span=())
    context = dataclasses.replace(context, frame=frame, scales=scales, may_be_empty=True)
    try:
        return objects.build(generator, context)
    except GridformError:
        return None


def _span(colors: ColorScale | None) -> list[Range]:
    if not colors:
        return []
    return [(float(min(colors.first, colors.last)), float(max(colors.first, colors.last)))]


def _in_mesh(obj: Any) -> Extents:
    if not len(obj.data.vertices) or obj.data.is_editmode:
        return []
    to_build = adjustments.transform_of(obj.data).inverted_safe()
    return _true(obj, read_layer(obj.data.attributes["position"]), to_build)


def _shown(obj: Any, depsgraph: Any) -> Extents:
    """As Blender has evaluated it."""
    shown = obj.evaluated_get(depsgraph)
    if shown.type == "MESH" and not len(shown.data.vertices) and not obj.modifiers:
        return []
    corners = outline.corners_of(shown)
    if not corners.any() and limits.modifier_of(obj):  # none of it is left
        return []
    return _true(obj, corners, to_figure(obj, depsgraph))


def _true(obj: Any, points: Floats, matrix: Matrix | None = None) -> Extents:
    if not len(points):
        return []
    if matrix and not matrix.is_identity:
        points = points @ np.array(matrix.to_3x3()).T + matrix.translation[:]
    found = []
    for row, (_, scale, offset) in zip(points.T, Meaning(obj).axes, strict=True):
        low, high = sorted(offset + scale * float(end) for end in (row.min(), row.max()))
        found.append((low, high))
    return found


def _kept(obj: Any, animation: object, extents: Extents) -> Extents:
    """With all that it has reached since its `animation` last changed."""
    if animation:
        stored, key = _stored(obj), objects.digest(animation)
        extents = union([extents, stored["extents"] if stored["key"] == key else []])
        _store(obj, key, extents, 0, [])
    return extents


def _stored(obj: Any) -> Any:
    stored = json.loads(obj.get(FIGURE_EXTENTS, '{"key": "", "extents": [], "frames": 0}'))
    return stored | {name: list(map(tuple, stored.get(name, ()))) for name in ("extents", "colors")}


def _store(obj: Any, key: str, extents: Extents, frames: int, colors: list[Range]) -> None:
    stored = {"key": key, "extents": extents, "frames": frames, "colors": colors}
    obj[FIGURE_EXTENTS] = json.dumps(stored)
