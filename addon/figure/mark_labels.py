"""Places the labels of marked points: facing the viewer, and in a figure off its other labels."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from mathutils import Matrix, Vector

from ..live.schema import MARK_ARROWS, MARK_PLACE
from .clearing import shift_clear
from .layout import Layout
from .marks import LABEL, marks_of
from .rectangle import Rectangle
from .view import View

# In ems.
_LIFT = 4  # towards the viewer, so that the surface does not hide it
_DOT, _GAP = 0.5, 0.15
_ALONG_ARROW = 0, 0.2, 0.4, 0.6, 0.8, 1


class PointLabel:
    """In world space. Its parent inverse places it, and undoes the stretch of a figure."""

    def __init__(self, label: Any, pose: Matrix, depsgraph: Any) -> None:
        obj = label.parent
        shown = obj.evaluated_get(depsgraph)
        self._label, self._pose, self._to_world = label, pose, shown.matrix_world
        is_in_figure = obj.parent and obj.parent.type == "EMPTY" and not obj.constraints
        if is_in_figure:  # whose fit the depsgraph has yet to see
            parent = obj.parent.evaluated_get(depsgraph)
            self._to_world = parent.matrix_world @ obj.matrix_parent_inverse @ shown.matrix_basis
        *place, em = label[MARK_PLACE][:4]  # a saved file may have a fifth
        self._turn, self._size = pose.to_quaternion(), em * self._to_world.col[0].length
        self._point, self._lift = self._to_world @ Vector(place), _LIFT * self._size
        self._card = Rectangle(*(complex(*label.data.vertices[n].co.xy) for n in (2, 0)))
        # Right of the middle it slides to the left, which keeps it over the surface.
        middle = self._to_world @ (sum(map(Vector, shown.bound_box), Vector()) / 8)
        beyond = (self._point - middle).dot(self._turn @ Vector((1, 0, 0))) / (self._size or 1)
        self._shift = complex(-min(max(beyond, 0), self._card.high.real))

    @classmethod
    def all_of(cls, objects: Iterable[Any], pose: Matrix, depsgraph: Any) -> list[PointLabel]:
        labels = (marks_of(obj).get(LABEL) for obj in objects)
        return [cls(label, pose, depsgraph) for label in labels if label and label.data.vertices]

    def around_marks(self, view: View, to_box: Matrix) -> list[Rectangle]:
        """Squares in the picture that cover its dot and its arrows."""
        at, em = self._seen(view, to_box)
        spots, own_to_box = [at], to_box @ self._to_world
        for ends in self._label.get(MARK_ARROWS, ()):
            tail, tip = (view.project((own_to_box @ Vector(end))[:]).at for end in ends)
            spots += (tail + share * (tip - tail) for share in _ALONG_ARROW)
        return [Rectangle(spot, spot).grown(_DOT * em) for spot in spots]

    def move_off(
        self, taken: list[Rectangle], room: Rectangle, view: View, to_box: Matrix
    ) -> Rectangle:
        """Returns where it then is in the picture."""
        at, em = self._seen(view, to_box)
        card = Rectangle(*(at + (end + self._shift) * em for end in self._card.grown(_GAP)))
        shift = shift_clear(card, taken, Rectangle.around([*room, at]))  # the point may be outside
        self._shift += shift / (em or 1)
        return Rectangle(card.low + shift, card.high + shift)

    def bring_before(self, depth: float, view: View, to_box: Matrix) -> None:
        behind = view.project((to_box @ self._point)[:]).depth - depth
        self._lift += max(behind, 0) / (to_box.median_scale or 1)

    def place(self, is_perspective: bool) -> None:
        at, size, lift = self._moved(self._shift), self._size, self._lift
        eye = self._pose.translation
        if is_perspective:
            share = lift / max((eye - at).length, 2 * lift)
            at, size = at.lerp(eye, share), size * (1 - share)
        else:
            at += self._turn @ Vector((0, 0, lift))
        wanted = self._to_world.inverted_safe() @ Matrix.LocRotScale(at, self._turn, (size,) * 3)
        if self._label.matrix_parent_inverse != wanted:
            self._label.matrix_parent_inverse = wanted

    def _moved(self, ems: complex) -> Vector:
        return self._point + self._turn @ Vector((ems.real, ems.imag, 0)) * self._size

    def _seen(self, view: View, to_box: Matrix) -> tuple[complex, float]:
        """Where its point is in the picture, and the length of its em there."""
        at, beside = (view.project((to_box @ self._moved(ems))[:]).at for ems in (0, 1))
        return at, abs(beside - at)


def keep_apart(labels: list[PointLabel], layout: Layout, view: View, to_box: Matrix) -> None:
    """From each other, from the marks, and from what the figure draws in that `layout`."""
    taken = [label.bounds for label in layout.drawing.labels]
    taken += (square for label in labels for square in label.around_marks(view, to_box))
    for label in labels:
        taken.append(label.move_off(taken, layout.around_axes, view, to_box))
