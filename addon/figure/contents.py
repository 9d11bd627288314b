"""Which objects a figure holds, and the record that it keeps on each."""

import json
from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..core.axes import PLAIN_AXES, Aspect, Axis, ColorScale
from ..core.errors import GridformError
from ..generators.base import Built
from ..generators.groups.formulas import Formulas
from ..generators.groups.looks import Looks
from ..live import adjustments, storage
from ..live.schema import FIGURE_MEANING, FIGURE_ORDER, FIGURE_PART, FIGURE_REST
from .settings import Figure

_DRAWN_TYPES = "MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD", "VOLUME"


def is_figure(obj: Any) -> bool:
    is_marked = obj and obj.type == "EMPTY" and obj.is_property_set("gridform")
    return bool(is_marked and obj.gridform.kind == Figure.kind)


def is_plot(obj: Any) -> bool:
    """Whether its mesh has true values of its own, wherever the object stands."""
    return issubclass(storage.generator_type(obj) or object, Looks | Formulas)


def has_formulas(obj: Any) -> bool:
    return issubclass(storage.generator_type(obj) or object, Formulas)


def can_join(obj: Any) -> bool:
    return obj.type in _DRAWN_TYPES and FIGURE_PART not in obj


def root_of(obj: Any) -> Any:
    """The empty of the figure that holds `obj`, or None. A mere child, such as a note, has none."""
    return obj.parent if is_figure(obj.parent) and (FIGURE_REST in obj or is_plot(obj)) else None


def figure_of(obj: Any) -> Any:
    """The empty of the figure that `obj` is, is a part of or is in. Or None."""
    if not obj or is_figure(obj):
        return obj
    return obj.parent if FIGURE_PART in obj and is_figure(obj.parent) else root_of(obj)


def active_figure(context: Any) -> Any:
    """The figure of the active object, while that is selected and the figure can be changed."""
    obj = context.active_object
    root = figure_of(obj) if obj and obj.select_get() else None
    return root if root and storage.is_own(root) else None


def require_figure(obj: Any) -> Any:
    if not (isinstance(obj, bpy.types.Object) and (root := figure_of(obj))):
        raise GridformError(f"{getattr(obj, 'name', obj)} is not a figure, nor in one")
    return root


def contents_of(root: Any) -> list[Any]:
    """In the order in which they were added."""
    held = (obj for obj in root.children if root_of(obj) and obj.users_collection)
    return sorted(held, key=lambda obj: obj.get(FIGURE_ORDER, 2**31))


def own_matrix(obj: Any) -> Matrix:
    """Its transform, with any that has been applied to the mesh of a plot."""
    applied = adjustments.transform_of(obj.data) if is_plot(obj) else Matrix()
    return obj.matrix_basis @ applied


def rest_of(obj: Any) -> Matrix:
    """The transform at which it is on its ticks."""
    return Matrix(obj[FIGURE_REST])


def to_figure(obj: Any, depsgraph: Any) -> Matrix:
    """From its mesh to the coordinates of its `Meaning`.

    A plot's own moves do not count: they take it off its ticks.
    """
    if is_plot(obj):
        return adjustments.transform_of(obj.data).inverted_safe()
    shown = obj.evaluated_get(depsgraph) if obj.animation_data else obj
    return rest_of(obj).inverted_safe() @ own_matrix(shown)


def set_rest(obj: Any, matrix: Matrix) -> None:
    obj[FIGURE_REST] = [row[:] for row in matrix.row]


def displacement(obj: Any) -> Vector:
    """How far a plot has been moved off its ticks, in the space of the empty."""
    if not (is_plot(obj) and FIGURE_REST in obj):
        return Vector()
    moved = own_matrix(obj).translation - rest_of(obj).translation
    return obj.matrix_parent_inverse.to_3x3() @ moved


def is_aside(obj: Any) -> bool:
    """Whether it was moved away from others, so that Make Figure gives it a figure of its own."""
    root = root_of(obj)
    return bool(root and displacement(obj).length and len(contents_of(root)) > 1)


class Meaning:
    """What the coordinates and colors of an object stand for, as of its latest build."""

    def __init__(self, obj: Any) -> None:
        stored = json.loads(obj.get(FIGURE_MEANING, "{}"))
        if not (is_plot(obj) or stored.get("is_kept")):
            stored = {}
        self.axes = [Axis(*axis) for axis in stored.get("axes", PLAIN_AXES)]
        self.aspect: Aspect = stored.get("aspect", "EQUAL")
        self.colors = ColorScale(*stored["colors"]) if stored.get("colors") else None


def note_meaning(obj: Any, built: Built) -> None:
    # An empty frame has no colors, but its legend is to stay.
    colors = built.color_scale if len(built.mesh.positions) else Meaning(obj).colors
    meaning = {"axes": built.axes, "aspect": built.aspect, "colors": colors}
    obj[FIGURE_MEANING] = json.dumps(meaning, default=float)


def keep_meaning(obj: Any) -> None:
    """Past Detach, if its mesh is not in true values: a terrain would leave its limits."""
    if any((axis.scale, axis.offset) != (1, 0) for axis in Meaning(obj).axes):
        obj[FIGURE_MEANING] = json.dumps(json.loads(obj[FIGURE_MEANING]) | {"is_kept": True})
