"""Keeps a surface where its figure's ticks say that it is."""

from __future__ import annotations

from typing import Any

from mathutils import Matrix, Vector

from ..core.axes import Axes
from ..live import adjustments
from ..live.duplicates import users_of_mesh
from ..live.schema import DISPLAY_SCALES, FIGURE_BOX, FIGURE_FIT, FIGURE_LENGTHS, FIGURE_REST
from ..live.storage import LiveObject
from . import axes as plot_axes

_Lines = list[list[float]]
"""Scale and offset of x, y and z, where true value = offset + scale * coordinate."""


def root_of(obj: LiveObject) -> Any:
    """The empty of the figure that `obj` is in, or None."""
    return obj.parent if obj.parent and FIGURE_BOX in obj.parent else None


def scales(obj: LiveObject) -> tuple[float, ...]:
    """Those that its lines and its base make up for. Linked duplicates have the same."""
    return (obj.data.users > 1 and _shared_scales(obj)) or _box_scales(obj)


def bounds(obj: LiveObject) -> list[Vector]:
    """The corners of its box, in the coordinates of its build."""
    to_build = adjustments.transform_of(obj.original.data).inverted_safe()
    return [to_build @ Vector(corner) for corner in obj.bound_box]


def adapt_mesh(obj: LiveObject) -> None:
    """Have it suit the figure of `obj`, unless it suits another that a linked duplicate is in."""
    elsewhere = (twin for twin in users_of_mesh(obj) if root_of(twin) not in (None, root_of(obj)))
    others = list(map(_box_scales, elsewhere))
    if _shared_scales(obj) not in others:
        obj.data.gridform[DISPLAY_SCALES] = _box_scales(obj) or next(iter(others), ())


def has_left(obj: LiveObject) -> bool:
    """Whether it was in a figure, and is now in none."""
    return FIGURE_FIT in obj and not root_of(obj)


def forget(obj: LiveObject) -> None:
    del obj[FIGURE_FIT]
    adapt_mesh(obj)


def displacement(obj: LiveObject, root: Any) -> Vector:
    """How far `obj` has been moved off its ticks, in the space of the empty."""
    moved = _own_matrix(obj).translation - Matrix(root[FIGURE_REST]).translation
    return obj.matrix_parent_inverse.to_3x3() @ moved


def has_outgrown(obj: LiveObject) -> bool:
    """Whether it reaches well outside the box of its figure."""
    root = root_of(obj)
    if not (root and FIGURE_LENGTHS in root and FIGURE_FIT in obj and len(obj.data.vertices)):
        return False
    to_box = _between([list(axis) for axis in obj[FIGURE_FIT][:3]], _box_axes(root))
    corners, lengths = (to_box @ corner for corner in bounds(obj)), root[FIGURE_LENGTHS]
    slack = max(lengths) / 20  # for lines, which stand out
    return any(abs(c[axis]) > lengths[axis] / 2 + slack for c in corners for axis in range(3))


def set_box(obj: LiveObject, root: Any, box: list[plot_axes.PlotAxis]) -> None:
    root[FIGURE_BOX] = [[(axis.low + axis.high) / 2, axis.scale] for axis in box]
    root[FIGURE_LENGTHS] = [axis.length for axis in box]
    root[FIGURE_REST] = [row[:] for row in _own_matrix(obj).row]


def place(obj: LiveObject, true_axes: Axes) -> None:
    """Put a surface on the ticks of its figure."""
    root, axes = root_of(obj), _lines(true_axes)
    obj.matrix_parent_inverse, obj[FIGURE_FIT] = _fit_for(root, axes), axes + _box_axes(root)


def keep_fit(obj: LiveObject, true_axes: Axes) -> None:
    """Needed after every build: a terrain's settings change what its coordinates stand for."""
    if not (root := root_of(obj)):
        return
    axes, fitted = _lines(true_axes), [list(axis) for axis in obj.get(FIGURE_FIT, ())]
    last, box = fitted[:3], _box_axes(root)
    if fitted == axes + box:
        return
    if fitted[3:] != box or obj.matrix_parent_inverse == _fit_for(root, last):
        place(obj, true_axes)
    else:  # applying the empty's transform has moved the fit into the surface's own
        basis = _own_matrix(obj)
        change = basis @ _between(axes, last) @ basis.inverted_safe()
        obj.matrix_parent_inverse, obj[FIGURE_FIT] = obj.matrix_parent_inverse @ change, axes + box


def _fit_for(root: Any, axes: _Lines) -> Matrix:
    return _between(axes, _box_axes(root)) @ Matrix(root[FIGURE_REST]).inverted_safe()


def _own_matrix(obj: LiveObject) -> Matrix:
    """Its transform, with any that has been applied to its mesh."""
    return obj.matrix_basis @ adjustments.transform_of(obj.data)


def _shared_scales(obj: LiveObject) -> tuple[float, ...]:
    return tuple(obj.data.gridform.get(DISPLAY_SCALES, ()))


def _box_scales(obj: LiveObject) -> tuple[float, ...]:
    """From true values to lengths in the box. Empty outside a figure."""
    root = root_of(obj)
    return tuple(scale for _, scale in root[FIGURE_BOX]) if root else ()


def _box_axes(root: Any) -> _Lines:
    return [[1 / scale, middle] for middle, scale in root[FIGURE_BOX]]


def _lines(true_axes: Axes) -> _Lines:
    return [[float(scale), float(offset)] for _, scale, offset in true_axes]


def _between(source: _Lines, target: _Lines) -> Matrix:
    """From the coordinates of one to those of the other, for the same true values."""
    pairs = list(zip(source, target, strict=True))
    factors = [scale / unit for (scale, _), (unit, _) in pairs]
    shifts = [(offset - origin) / unit for (_, offset), (unit, origin) in pairs]
    return Matrix.LocRotScale(shifts, None, factors)
