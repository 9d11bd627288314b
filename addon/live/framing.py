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


def root_of(obj: LiveObject) -> Any:
    """The empty of the figure that `obj` is in, or None."""
    return obj.parent if obj.parent and _BOX in obj.parent else None


def scales(obj: LiveObject) -> tuple[float, ...]:
    """From true values to lengths in the box. Empty outside a figure."""
    root = root_of(obj)
    return tuple(scale for _, scale in root[_BOX]) if root else ()


def displacement(obj: LiveObject, root: Any) -> Vector:
    """How far `obj` has been moved off its ticks, in the space of the empty."""
    moved = obj.matrix_basis.translation - Matrix(root[_REST]).translation
    return obj.matrix_parent_inverse.to_3x3() @ moved


def set_box(obj: LiveObject, root: Any, box: list[PlotAxis]) -> None:
    root[_BOX] = [[(axis.low + axis.high) / 2, axis.scale] for axis in box]
    root[_REST] = [row[:] for row in obj.matrix_basis]


def fit(obj: LiveObject, generator: Generator, context: BuildContext) -> None:
    """Needed after every build: a terrain's settings change what its coordinates stand for."""
    if not (root := root_of(obj)):
        return
    factors, shifts = [], []
    for (middle, to_box), (_, scale, offset) in zip(
        root[_BOX], generator.true_axes(context), strict=True
    ):
        factors.append(to_box * scale)
        shifts.append(to_box * (offset - middle))
    inverse = Matrix.LocRotScale(shifts, None, factors) @ Matrix(root[_REST]).inverted_safe()
    if inverse != obj.matrix_parent_inverse:
        obj.matrix_parent_inverse = inverse
