"""Keeps each object where its figure's ticks say that it is.

The fit is held in the object's parent inverse, so its own transform and keyframes stay as they are,
and clearing its parent takes it back out.
"""

import dataclasses
import math
from typing import Any

from mathutils import Matrix

from ..generators.base import BuildContext
from ..live import schema, storage
from ..live.duplicates import users_of_mesh
from ..live.schema import DISPLAY_SCALES, FIGURE_BOX, FIGURE_LENGTHS
from . import limits
from .box import Box, PlotAxis
from .contents import Meaning, rest_of, root_of, set_rest

_RECORDS = (
    schema.FIGURE_REST,
    schema.FIGURE_ORDER,
    schema.FIGURE_MEANING,
    schema.FIGURE_EXTENTS,
    schema.FIGURE_COLORS,
    schema.FIGURE_LIMITS,
)


def box_of(root: Any) -> Box:
    """Empty until it has been fitted."""
    axes = zip(root.get(FIGURE_BOX, ()), root.get(FIGURE_LENGTHS, ()), strict=False)
    return tuple(
        PlotAxis(middle - length / scale / 2, middle + length / scale / 2, length)
        for (middle, scale), length in axes
    )


def set_box(root: Any, box: Box) -> None:
    root[FIGURE_BOX] = [[axis.middle, axis.scale] for axis in box]
    root[FIGURE_LENGTHS] = [axis.length for axis in box]


def release_saved_box(root: Any) -> None:
    """Something has changed before the box of an old file was first compared with its contents."""
    if root.get(schema.FIGURE_BASIS) == schema.AS_SAVED:
        del root[schema.FIGURE_BASIS]


def displayed(obj: Any, context: BuildContext) -> BuildContext:
    """Linked duplicates have one mesh, so it is built with shared scales and no limits."""
    if obj.data.users > 1:
        return dataclasses.replace(context, scales=_mesh_scales(obj) or _box_scales(obj))
    if not root_of(obj):
        return context
    return dataclasses.replace(
        context,
        scales=_scales_to_build(obj),
        limits=tuple(map(tuple, obj.get(schema.FIGURE_LIMITS, ()))),
        color_span=tuple(obj.get(schema.FIGURE_COLORS, ())),
    )


def adapt_mesh(obj: Any) -> None:
    """Have it suit the figure of `obj`, unless it suits another that a linked duplicate is in."""
    elsewhere = (twin for twin in users_of_mesh(obj) if root_of(twin) not in (None, root_of(obj)))
    others = list(map(_box_scales, elsewhere))
    if not any(_are_proportional(_mesh_scales(obj), other) for other in others):
        obj.data.gridform[DISPLAY_SCALES] = _scales_to_build(obj) or next(iter(others), ())


def has_left(obj: Any) -> bool:
    """Whether it was in a figure, and now has no parent."""
    return schema.FIGURE_REST in obj and not root_of(obj) and storage.is_own(obj)


def forget(obj: Any) -> None:
    for key in _RECORDS:
        obj.pop(key, None)
    limits.uncut(obj)
    if storage.is_live(obj):
        adapt_mesh(obj)


def place(obj: Any, frame: Matrix) -> None:
    """Put it on the ticks. `frame` is from the box to the space of the figure's empty."""
    wanted = frame @ _to_box(obj) @ rest_of(obj).inverted_safe()
    if obj.matrix_parent_inverse != wanted:
        obj.matrix_parent_inverse = wanted


def stay_put(obj: Any, frame: Matrix) -> None:
    """Take its present place for the right one, after Blender has rewritten its transforms."""
    set_rest(obj, obj.matrix_parent_inverse.inverted_safe() @ frame @ _to_box(obj))


def _to_box(obj: Any) -> Matrix:
    """From the coordinates of its build."""
    pairs = list(zip(Meaning(obj).axes, obj.parent[FIGURE_BOX], strict=True))
    shifts = [(axis.offset - middle) * scale for axis, (middle, scale) in pairs]
    return Matrix.LocRotScale(shifts, None, [axis.scale * scale for axis, (_, scale) in pairs])


def _scales_to_build(obj: Any) -> tuple[float, ...]:
    """Only their proportions shape a mesh, so a box that grows evenly needs no rebuild."""
    present, wanted = _mesh_scales(obj), _box_scales(obj)
    return present if _are_proportional(present, wanted) else wanted


def _are_proportional(first: tuple[float, ...], second: tuple[float, ...]) -> bool:
    ratios = [a / b for a, b in zip(first, second, strict=False)]
    return bool(ratios) and math.isclose(min(ratios), max(ratios))


def _mesh_scales(obj: Any) -> tuple[float, ...]:
    return tuple(obj.data.gridform.get(DISPLAY_SCALES, ()))


def _box_scales(obj: Any) -> tuple[float, ...]:
    """From true values to lengths in the box. Empty outside a figure."""
    root = root_of(obj)
    return tuple(scale for _, scale in root.get(FIGURE_BOX, ())) if root else ()
