"""A driver that turns a figure once over the scene's frames."""

from typing import Any

from ..blender.scene.animation import action_curves, read_active_scene, strip_curves

_PATH, _Z = "delta_rotation_euler", 2
# Blender works out so simple an expression without Python, and so with no prompt on opening a file.
_EXPRESSION = "2 * pi * (frame - start) / (end - start + 1)"


def set_turntable(root: Any, *, is_on: bool) -> None:
    curve = root.animation_data and root.animation_data.drivers.find(_PATH, index=_Z)
    if is_on and not curve:
        driver = root.driver_add(_PATH, _Z).driver
        for name in "start", "end":
            variable = driver.variables.new()
            variable.name = name
            read_active_scene(variable, f"frame_{name}")
        driver.expression = _EXPRESSION
    elif curve and not is_on and curve.driver.expression == _EXPRESSION:
        root.driver_remove(_PATH, _Z)
        root.delta_rotation_euler[_Z] = 0


def is_animated(obj: Any, *words: str) -> bool:
    """Whether it has a keyframe or driver on a property with one of `words` in its path."""
    if not (animation := obj.animation_data):
        return False
    curves = *animation.drivers, *action_curves(animation), *strip_curves(animation)
    return any(word in curve.data_path for curve in curves for word in words)
