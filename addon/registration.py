"""Enabling and disabling the add-on."""

import atexit
import sys
from types import ModuleType
from typing import Any

import bpy

from . import ui
from .blender.preferences import GridformPreferences
from .cage.feature import Cages
from .cli import command
from .figure.feature import Figures
from .figure.marks_feature import MarkedPoints
from .live import triggers
from .live.object_color import ObjectColor
from .ui.viewing import KeepInView, ShowFirstColors

_commands: list[Any] = []


def register() -> None:
    if hasattr(bpy.types.Object, "gridform"):  # importing `api` registers too
        return
    bpy.utils.register_class(GridformPreferences)
    triggers.register(
        [Cages(), ObjectColor(), Figures(), MarkedPoints(), KeepInView(), ShowFirstColors()]
    )
    ui.register()
    _commands.append(bpy.utils.register_cli_command("gridform", lambda words: command.main(words)))
    if not bpy.app.binary_path:
        atexit.register(_release_wheel)


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    ui.unregister()
    triggers.unregister()
    bpy.utils.unregister_class(GridformPreferences)


def _release_wheel() -> None:
    """The bpy wheel shuts Blender down when its module is freed, and crashes at exit if it is not.

    Blender keeps our classes alive, and through them every `import bpy`, so those get a copy.
    """
    copy = ModuleType("bpy")
    vars(copy).update(vars(bpy))
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{__package__}.") and "bpy" in vars(module):
            vars(module)["bpy"] = copy
