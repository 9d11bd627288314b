"""The offer to make an Implicit Surface of a Height Field that holds an equation."""

from typing import Any

from ..core.errors import GridformError, ImplicitEquation
from ..generators import HeightField, Implicit
from ..generators.groups.formulas import read_formula
from ..live import objects, storage
from .live import LiveOperator

# These mean something else on a height field.
_LEFT_BEHIND = "resolution", "solid"


def holds_equation(obj: storage.LiveObject) -> bool:
    try:
        if storage.generator_type(obj) is HeightField:
            read_formula(storage.holder_of(obj))
    except GridformError as error:
        return isinstance(error, ImplicitEquation)
    return False


class GRIDFORM_OT_make_implicit(LiveOperator):
    """Draw this equation as an Implicit Surface, with the same sliders, look and animation"""

    bl_idname = "gridform.make_implicit"
    bl_label = "Make Implicit Surface"
    applies_to = HeightField

    def run(self, context: Any) -> None:
        obj, kept = context.active_object, Implicit.settings().keys() - _LEFT_BEHIND
        changed = storage.load(obj).changed_values
        implicit = Implicit(**{name: changed[name] for name in kept & changed.keys()})
        self.warn(objects.rebuild(obj, implicit).warnings)
        for sharer in storage.sharers(obj):
            storage.move_animation(sharer, HeightField.kind, Implicit.kind, kept)


classes = (GRIDFORM_OT_make_implicit,)
