"""The true values that an object of a figure reaches, over the frame range if it moves."""

import contextlib
import dataclasses
import itertools
from collections.abc import Sequence
from typing import Any

import bpy

from ..blender.progress import counted
from ..blender.scene.animation import action_curves, frames_of, strip_curves
from ..blender.scene.frame_stepping import leaving_the_frame
from ..core.axes import ColorScale
from ..core.cache import remember
from ..core.errors import GridformError
from ..core.latest import Latest
from ..generators import Generator
from ..generators.formula_plot import FormulaPlot
from ..generators.height_field import HeightField
from ..generators.implicit import Implicit
from ..live import hand_edits, objects, storage, watching
from . import limits, measuring
from .box import PADDING, Range
from .contents import Meaning, has_formulas, is_plot
from .effort import Effort
from .extents_record import Record
from .measuring import Extents, union

_UNDERSIDE = "solid", "floor_contours", "base", "base_thickness", "contours", "floor_drop"
_BOUNDING_RANGES: dict[type, tuple[str, ...]] = {
    HeightField: ("x_range", "y_range"),
    Implicit: ("x_range", "y_range", "z_range"),
}
_FEW_FRAMES, _MOST_FRAMES = 8, 1000
_ROUNDING = 1e-4
_DRAFT = "draft"  # in place of a key
_MOST_VERTICES = 20_000_000  # of all the frames that are built to be measured


def extents_of(obj: Any, depsgraph: Any, effort: Effort) -> Extents:
    """Without the lines and the base of a plot, which are sized to suit the box."""
    if not is_plot(obj):
        animation = [each for mover in _movers(obj) for each in _keyframes(mover)]
        shown = measuring.as_shown(obj, depsgraph)
        return _widened(obj, objects.digest(animation), shown) if animation else shown
    try:
        generator = storage.load(obj.evaluated_get(depsgraph))
    except GridformError:
        return measuring.as_shown(obj, depsgraph)
    if obj.data.gridform.error or objects.is_busy(obj):
        return Record.of(obj).extents or measuring.as_shown(obj, depsgraph)
    if hand_edits.is_known_edited(obj):
        return measuring.as_shown(obj, depsgraph)

    extents = _over_frames(obj, generator, depsgraph, effort)
    if is_measured_whole(obj):
        return extents
    return union([extents, measuring.as_shown(obj, depsgraph)])


def _over_frames(obj: Any, generator: Generator, depsgraph: Any, effort: Effort) -> Extents:
    stored, key = Record.of(obj), _key(obj, generator, depsgraph)
    record = stored if stored.key == key else Record(key, [], 0, [])
    is_keyed, limits_move = storage.has_animated_settings(obj), limits.are_animated(obj.parent)
    if limits_move and record is not stored and not is_keyed:
        effort = min(effort, Effort.QUICK)  # or each frame of a render would build all the others
    if record is not stored or is_keyed or limits_move:  # drivers can be seen only as they happen
        record = record.including(measuring.now(obj, generator, depsgraph))
    count = _frames_to_build(obj, effort) if generator.uses_time or is_keyed else 0
    if count > record.frames and record.frames <= _FEW_FRAMES:
        ends = objects.context_for(obj, depsgraph).limits
        may_estimate = effort <= Effort.QUICK or (effort == Effort.SCRUB and ends)
        if may_estimate and (estimated := _estimated(obj, generator, depsgraph, record, ends)):
            record = estimated
        elif effort == Effort.DRAFT:
            Record(_DRAFT, stored.extents, count, stored.colors).store(obj)
            return union([record.extents, stored.extents])
        else:
            record = _built(obj, generator, depsgraph, record._replace(frames=count), ends)
    if is_keyed and has_formulas(obj):
        record = record.including(
            [], _colors_now(obj, generator, depsgraph, is_edited=stored.key != key)
        )
    record.store(obj)
    return record.extents


def _colors_now(obj: Any, generator: Generator, depsgraph: Any, *, is_edited: bool) -> list[Range]:
    if not is_edited:
        return _span(Meaning(obj).colors)
    fresh = measuring.build(obj, generator, depsgraph, None)  # its mesh has the span from before
    return _span(fresh.color_scale) if fresh else []


def _estimated(
    obj: Any, generator: Generator, depsgraph: Any, record: Record, ends: Sequence[Range]
) -> Record | None:
    """All its frames without building them. None if that fails, or this frame proves it wrong."""
    if record.is_estimate:
        # Its mesh is quicker to measure, but may have more to it, such as a base.
        holds = _bears_out(measuring.of_mesh(obj), record.extents, ends) or _bears_out(
            measuring.now(obj, generator, depsgraph), record.extents, ends
        )
        return record if holds else None
    if record.frames or storage.has_animated_settings(obj):
        return None
    if _fills_box(generator, ends, record.extents):
        return record._replace(frames=_MOST_FRAMES)
    with contextlib.suppress(GridformError):
        context = objects.context_for(obj, depsgraph)
        reach = (
            generator.bare().estimate_reach(context) if isinstance(generator, FormulaPlot) else None
        )
        if reach is not None:
            return record.including(reach)._replace(frames=_FEW_FRAMES, is_estimate=True)
    return None


def _built(
    obj: Any, generator: Generator, depsgraph: Any, record: Record, ends: Sequence[Range]
) -> Record:
    """With as many frames as `record` has, spread over the range."""
    is_keyed = storage.has_animated_settings(obj)
    if record.is_estimate:  # it may be too wide
        record = Record(record.key, measuring.now(obj, generator, depsgraph), record.frames, [])
    for frame in frames_of(depsgraph.scene, record.frames):
        if not is_keyed and _fills_box(generator, ends, record.extents):
            break
        settings = measuring.bare(_at(obj, generator, frame))
        if built := measuring.build(obj, settings, depsgraph, frame):
            colors = _span(built.color_scale) if is_keyed and has_formulas(obj) else []
            record = record.including(measuring.of_points(obj, built.mesh.positions), colors)
    return record


def _frames_to_build(obj: Any, effort: Effort) -> int:
    affordable = max(_MOST_VERTICES // (len(obj.data.vertices) or 1), _FEW_FRAMES)
    return min(affordable, _MOST_FRAMES) if effort >= Effort.SCRUB else _FEW_FRAMES


def left_of(obj: Any, whole: Extents, ends: list[list[float]], depsgraph: Any) -> Extents:
    """What a modifier leaves of the `whole` of a plot. If either may move, it is taken whole."""
    if not (whole and is_plot(obj)) or limits.are_animated(obj.parent):
        return whole
    if (watch := watching.watch_of(obj)) and watch.moves:
        return whole
    if is_cut_predicted(obj, depsgraph):
        latest = remember(("within limits", obj.session_uid), Latest[Extents])
        key = obj.data.gridform.signature, ends
        shown = latest.get(key, lambda: measuring.of_mesh_within(obj, ends))
    else:
        shown = measuring.as_shown(obj, depsgraph)
    return [
        (min(max(first, low), high), max(min(last, high), low))
        for (low, high), (first, last) in zip(whole, shown, strict=False)
    ]


def is_measured_whole(obj: Any) -> bool:
    """Whether `extents_of` gives all of it, even while a modifier cuts it."""
    is_modified = len(obj.modifiers) > bool(limits.modifier_of(obj))
    return is_plot(obj) and not (is_modified or hand_edits.is_known_edited(obj))


def is_cut_predicted(obj: Any, depsgraph: Any) -> bool:
    """Whether `left_of` works out what the modifier will leave, and does not wait for it.

    Lines and bases are rebuilt to suit the box, so it would have to run both before and after.
    """
    modifier = limits.modifier_of(obj)
    if not (modifier and modifier.show_viewport) or objects.is_busy(obj):
        return False
    return is_measured_whole(obj) and not measuring.reads_mesh(obj, depsgraph)


def is_provisional(obj: Any) -> bool:
    """Whether its other frames have yet to be measured, or its cut may be from before an edit."""
    return bool(Record.of(obj).key == _DRAFT or limits.modifier_of(obj))


def color_span(obj: Any) -> tuple[float, ...]:
    """The values that its colors reach as its settings are animated, as of `extents_of`."""
    return next(iter(Record.of(obj).colors), ())


def bottom_of(obj: Any, depsgraph: Any) -> float | None:
    """The lowest true z of a plot with a base or contours on the floor, at its present scales."""
    if not (is_plot(obj) and underside(obj)):
        return None
    found = [measuring.of_mesh(obj)]
    with contextlib.suppress(GridformError):
        generator = storage.load(obj)
        if not found[0] or storage.has_animated_settings(obj):  # time alone moves no base
            scales, frames = objects.context_for(obj).scales, frames_of(depsgraph.scene, 4)
            found = [
                measuring.of_build(obj, _at(obj, generator, f), depsgraph, f, scales)
                for f in frames
            ]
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
    if not extents:
        return False
    ranges = [getattr(generator, name) for name in _BOUNDING_RANGES.get(type(generator), ())]
    axes = itertools.zip_longest(ends or [(0, 0)] * 3, extents, ranges)
    return all(low < high or (own and _covers(reach, own)) for (low, high), reach, own in axes)


def _covers(reach: Range, own: Range) -> bool:
    low, high = sorted(own)
    return max(reach[0] - low, high - reach[1]) <= _ROUNDING * (high - low)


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
        return objects.signature(measuring.bare(generator), context)
    at_start = measuring.bare(_at(obj, generator, 0, driven=0))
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


def _span(colors: ColorScale | None) -> list[Range]:
    if not colors:
        return []
    return [(float(min(colors.first, colors.last)), float(max(colors.first, colors.last)))]


def _widened(obj: Any, key: str, extents: Extents) -> Extents:
    """With all that it has reached since the `key` of its animation last changed."""
    stored = Record.of(obj)
    extents = union([extents, stored.extents if stored.key == key else []])
    Record(key, extents, 0, []).store(obj)
    return extents
