"""Keeps a surface where its figure's ticks say that it is."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mathutils import Matrix, Vector

from ..generators.base import BuildContext, Generator
from .storage import LiveObject

if TYPE_CHECKING:
    from ..core.plot import PlotAxis

# Custom properties of the empty.
_BOX = "gridform_figure_box"  # for each axis, its middle value and its scale
_REST = "gridform_figure_rest"  # the surface's own transform, which the fit cancels
_KEEPS_BASE = "gridform_figure_keeps_base"  # saved figures may lack it, and must stay as they are
# And of the surface.
_AXES = "gridform_figure_axes"  # its `_Axes` when it was last fitted

_Axes = list[list[float]]
"""Scale and offset of x, y and z, where true value = offset + scale * coordinate."""


def root_of(obj: LiveObject) -> Any:
    """The empty of the figure that `obj` is in, or None."""
    return obj.parent if obj.parent and _BOX in obj.parent else None


def scales(obj: LiveObject) -> tuple[float, ...]:
    """From true values to lengths in the box. Empty outside a figure."""
    root = root_of(obj)
    return tuple(scale for _, scale in root[_BOX]) if root else ()


def keeps_base(obj: LiveObject) -> bool:
    """Whether its figure has room for a base that keeps its share of the width."""
    root = root_of(obj)
    return bool(root and _KEEPS_BASE in root)


def has_left(obj: LiveObject) -> bool:
    """Whether it was last built in a figure, and is now in none."""
    return _AXES in obj and not root_of(obj)


def displacement(obj: LiveObject, root: Any) -> Vector:
    """How far `obj` has been moved off its ticks, in the space of the empty."""
    moved = obj.matrix_basis.translation - Matrix(root[_REST]).translation
    return obj.matrix_parent_inverse.to_3x3() @ moved


def set_box(obj: LiveObject, root: Any, box: list[PlotAxis]) -> None:
    root[_BOX] = [[(axis.low + axis.high) / 2, axis.scale] for axis in box]
    root[_REST] = [row[:] for row in obj.matrix_basis]
    root[_KEEPS_BASE] = True


def fit(obj: LiveObject, generator: Generator, context: BuildContext) -> None:
    """Put a surface on the ticks of its figure."""
    root, axes = root_of(obj), _axes(generator, context)
    box = [[1 / scale, middle] for middle, scale in root[_BOX]]
    obj.matrix_parent_inverse = _between(axes, box) @ Matrix(root[_REST]).inverted_safe()
    obj[_AXES] = axes


def keep_fit(obj: LiveObject, generator: Generator, context: BuildContext) -> None:
    """Needed after every build: a terrain's settings change what its coordinates stand for.

    It makes up for that change alone, since applying the empty's transform alters the fit too.
    """
    if not root_of(obj):
        obj.pop(_AXES, None)
    elif _AXES not in obj:
        fit(obj, generator, context)
    elif (axes := _axes(generator, context)) != (last := [list(axis) for axis in obj[_AXES]]):
        basis = obj.matrix_basis
        change = basis @ _between(axes, last) @ basis.inverted_safe()
        obj.matrix_parent_inverse, obj[_AXES] = obj.matrix_parent_inverse @ change, axes


def _axes(generator: Generator, context: BuildContext) -> _Axes:
    return [[float(scale), float(offset)] for _, scale, offset in generator.true_axes(context)]


def _between(source: _Axes, target: _Axes) -> Matrix:
    """From the coordinates of one to those of the other, for the same true values."""
    pairs = list(zip(source, target, strict=True))
    factors = [scale / unit for (scale, _), (unit, _) in pairs]
    shifts = [(offset - origin) / unit for (_, offset), (unit, origin) in pairs]
    return Matrix.LocRotScale(shifts, None, factors)
