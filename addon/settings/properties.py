"""Turns declared settings into the properties of Blender classes."""

from collections.abc import Callable, Mapping
from typing import Any

import bpy

from ..core.formula.dialects import CONTESTED, SLIDER_NAMES
from .declared import Declared
from .kinds import RELEASE, SLIDER, Sliders

Update = Callable[[Any, bpy.types.Context], None]


def blender_class(name: str, bases: tuple[type, ...], properties: Any, **members: Any) -> Any:
    return type(name, bases, {"__annotations__": properties, **members})


def operator_properties(declared: type[Declared]) -> dict[str, Any]:
    properties: dict[str, Any] = {}
    for name, setting in declared.settings().items():
        properties |= _letters() if isinstance(setting, Sliders) else {name: setting.bpy_property()}
    return properties


def stored_properties(
    declared: type[Declared], sliders: Any, update: Update, options: Mapping[str, Any]
) -> dict[str, Any]:
    """Each calls `update` when it is assigned. `sliders` is a `slider_group`.

    `options` has further keywords for some of the properties, by name.
    """
    return {
        name: setting.bpy_property(type=sliders)
        if isinstance(setting, Sliders)
        else setting.bpy_property(update=update, **options.get(name, {}))
        for name, setting in declared.settings().items()
    }


def slider_group(update: Update) -> Any:
    """The class behind a stored `Sliders` setting, to be registered before any that has one."""
    buttons = {RELEASE + letter: _release_button(letter, update) for letter in CONTESTED}
    properties = _letters(update=update) | buttons
    return blender_class("GridformSliders", (bpy.types.PropertyGroup,), properties)


def _release_button(letter: str, update: Update) -> Any:
    def press(group: Any, is_pressed: bool) -> None:
        if is_pressed:
            group.property_unset(letter)
            group.id_data.update_tag()

    return bpy.props.BoolProperty(
        name="Clear Value",
        description="Take this slider's value away, so that i, 2j, Exp[I x] and gamma(x) "
        "have their mathematical meanings",
        options=set(),
        get=lambda _: False,
        set=press,
        update=update,
    )


def _letters(**options: Any) -> dict[str, Any]:
    return {letter: SLIDER.bpy_property(**options) for letter in SLIDER_NAMES}
