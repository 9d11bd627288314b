"""Enabling and disabling the add-on."""

from typing import Any

import bpy

from . import ui
from .blender.preferences import GridformPreferences
from .live import triggers

_commands: list[Any] = []


def register() -> None:
    bpy.utils.register_class(GridformPreferences)
    triggers.register()
    ui.register()
    _commands.append(bpy.utils.register_cli_command("gridform", _run_command))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    ui.unregister()
    triggers.unregister()
    bpy.utils.unregister_class(GridformPreferences)


def _run_command(arguments: list[str]) -> int:
    from . import cli

    return cli.main(arguments)
