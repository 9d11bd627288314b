"""Keeps a surface where its figure's ticks say that it is."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mathutils import Matrix, Vector

from ..blender.scene.duplicates import users_of_mesh
from ..generators.base import BuildContext, Generator
from .storage import LiveObject

if TYPE_CHECKING:
    from ..figure.axes import PlotAxis

# Custom properties.
_BOX = "gridform_figure_box"  # on the empty: for each axis, its middle value and its scale
_LENGTHS = "gridform_figure_lengths"  # on the empty: the sides of the box
_REST = "gridform_figure_rest"  # on the empty: the surface's own transform, which the fit cancels
_FITTED = "gridform_figure_fitted"  # on a surface: its last `_Axes`, then those of its box
_BASE_SCALES = "base_scales"  # in the record of a mesh, which linked duplicates share

_Axes = list[list[float]]
"""Scale and offset of x, y and z, where true value = offset + scale * coordinate."""


def root_of(obj: LiveObject) -> Any:
    """The empty of the figure that `obj` is in, or None."""
    return obj.parent if obj.parent and _BOX in obj.parent else None


def scales(obj: LiveObject) -> tuple[float, ...]:
    """Those that its lines make up for. Linked duplicates have the same."""
    return (obj.data.users > 1 and base_scales(obj)) or _box_scales(obj)


def base_scales(obj: LiveObject) -> tuple[float, ...]:
    """The `scales` that its base makes up for. A figure that was saved with none keeps its look."""
    may_be_framed = obj.data.users > 1 or root_of(obj)
    return tuple(obj.data.gridform.get(_BASE_SCALES, ())) if may_be_framed else ()


def adapt_mesh(obj: LiveObject) -> None:
    """Have it suit the figure of `obj`, unless it suits another that a linked duplicate is in."""
    elsewhere = (twin for twin in users_of_mesh(obj) if root_of(twin) not in (None, root_of(obj)))
    others = list(map(_box_scales, elsewhere))
    if base_scales(obj) not in others:
        obj.data.gridform[_BASE_SCALES] = _box_scales(obj) or next(iter(others), ())


def has_left(obj: LiveObject) -> bool:
    """Whether it was in a figure, and is now in none."""
    return _FITTED in obj and not root_of(obj)


def forget(obj: LiveObject) -> None:
    del obj[_FITTED]
    adapt_mesh(obj)


def displacement(obj: LiveObject, root: Any) -> Vector:
    """How far `obj` has been moved off its ticks, in the space of the empty."""
    moved = obj.matrix_basis.translation - Matrix(root[_REST]).translation
    return obj.matrix_parent_inverse.to_3x3() @ moved


def has_outgrown(obj: LiveObject) -> bool:
    """Whether it reaches well outside the box of its figure."""
    root = root_of(obj)
    if not (root and _LENGTHS in root and _FITTED in obj and len(obj.data.vertices)):
        return False
    to_box = _between([list(axis) for axis in obj[_FITTED][:3]], _box_axes(root))
    corners, lengths = (to_box @ Vector(corner) for corner in obj.bound_box), root[_LENGTHS]
    slack = max(lengths) / 20  # for lines, which stand out
    return any(abs(c[axis]) > lengths[axis] / 2 + slack for c in corners for axis in range(3))


def set_box(obj: LiveObject, root: Any, box: list[PlotAxis]) -> None:
    root[_BOX] = [[(axis.low + axis.high) / 2, axis.scale] for axis in box]
    root[_LENGTHS] = [axis.length for axis in box]
    root[_REST] = [row[:] for row in obj.matrix_basis]


def fit(obj: LiveObject, generator: Generator, context: BuildContext) -> None:
    """Put a surface on the ticks of its figure."""
    root, axes = root_of(obj), _axes(generator, context)
    obj.matrix_parent_inverse, obj[_FITTED] = _fit_for(root, axes), axes + _box_axes(root)


def keep_fit(obj: LiveObject, generator: Generator, context: BuildContext) -> None:
    """Needed after every build: a terrain's settings change what its coordinates stand for."""
    if not (root := root_of(obj)):
        return
    axes, fitted = _axes(generator, context), [list(axis) for axis in obj.get(_FITTED, ())]
    last, box = fitted[:3], _box_axes(root)
    if fitted == axes + box:
        return
    if fitted[3:] != box or obj.matrix_parent_inverse == _fit_for(root, last):
        fit(obj, generator, context)
    else:  # applying the empty's transform has moved the fit into the surface's own
        basis = obj.matrix_basis
        change = basis @ _between(axes, last) @ basis.inverted_safe()
        obj.matrix_parent_inverse, obj[_FITTED] = obj.matrix_parent_inverse @ change, axes + box


def _fit_for(root: Any, axes: _Axes) -> Matrix:
    return _between(axes, _box_axes(root)) @ Matrix(root[_REST]).inverted_safe()


def _box_scales(obj: LiveObject) -> tuple[float, ...]:
    """From true values to lengths in the box. Empty outside a figure."""
    root = root_of(obj)
    return tuple(scale for _, scale in root[_BOX]) if root else ()


def _box_axes(root: Any) -> _Axes:
    return [[1 / scale, middle] for middle, scale in root[_BOX]]


def _axes(generator: Generator, context: BuildContext) -> _Axes:
    return [[float(scale), float(offset)] for _, scale, offset in generator.true_axes(context)]


def _between(source: _Axes, target: _Axes) -> Matrix:
    """From the coordinates of one to those of the other, for the same true values."""
    pairs = list(zip(source, target, strict=True))
    factors = [scale / unit for (scale, _), (unit, _) in pairs]
    shifts = [(offset - origin) / unit for (_, offset), (unit, origin) in pairs]
    return Matrix.LocRotScale(shifts, None, factors)
