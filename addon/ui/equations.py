"""The offer to make an Implicit Surface of a Height Field that holds an equation."""

from typing import Any

from ..core.errors import GridformError, ImplicitEquation
from ..generators import Generator, HeightField, Implicit
from ..generators.groups.formulas import read_formula
from ..live import objects, storage
from ..settings.kinds import Holder
from .live import LiveOperator

# These mean something else on a height field.
_LEFT_BEHIND = "resolution", "solid"
_KEPT = Implicit.settings().keys() - _LEFT_BEHIND


def holds_equation(obj: storage.LiveObject) -> bool:
    try:
        return storage.generator_type(obj) is HeightField and is_equation(storage.holder_of(obj))
    except GridformError:
        return False


def is_equation(height_field: Holder) -> bool:
    try:
        read_formula(height_field)
    except GridformError as error:
        return isinstance(error, ImplicitEquation)
    return False


def as_implicit(height_field: Generator) -> Implicit:
    changed = height_field.changed_values
    return Implicit(**{name: changed[name] for name in _KEPT & changed.keys()})


class GRIDFORM_OT_make_implicit(LiveOperator):
    """Draw this equation as an Implicit Surface, with the same sliders, look and animation"""

    bl_idname = "gridform.make_implicit"
    bl_label = "Make Implicit Surface"
    applies_to = HeightField

    def run(self, context: Any) -> None:
        obj = context.active_object
        self.warn(objects.rebuild(obj, as_implicit(storage.load(obj))).warnings)
        for sharer in storage.sharers(obj):
            storage.move_animation(sharer, HeightField.kind, Implicit.kind, _KEPT)


classes = (GRIDFORM_OT_make_implicit,)
