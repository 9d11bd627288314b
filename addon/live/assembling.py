"""The Assemble effect of voxel text: a modifier, which plays and renders without Gridform."""

import dataclasses
from dataclasses import dataclass
from typing import Any

import bpy

from ..blender.nodes import assembling as nodes
from ..blender.nodes.node_trees import set_input
from ..core.errors import GridformError
from ..generators import VoxelText
from ..settings.declared import Declared
from ..settings.kinds import Choice, Number, declare
from . import objects, storage
from .schema import ASSEMBLE_EFFECT
from .storage import LiveObject

EFFECTS = {
    "FLY": ("Fly", "Cubes fly in from all around"),
    "DROP": ("Drop", "Cubes fall from above"),
    "GROW": ("Grow", "Cubes grow where they stand"),
}


@dataclass(frozen=True, kw_only=True)
class AssembleOptions(Declared):
    """Make the cubes fly, drop or grow into place, letter by letter."""

    effect: str = declare(Choice("Effect", "How the cubes arrive", "FLY", options=EFFECTS))
    start: float = declare(Number(nodes.START, nodes.INPUTS[nodes.START], 1.0, precision=0))
    duration: float = declare(
        Number(nodes.DURATION, nodes.INPUTS[nodes.DURATION], 48.0, min=0, precision=0)
    )
    scatter: float = declare(
        Number(nodes.SCATTER, nodes.INPUTS[nodes.SCATTER], 1.0, min=0, soft_max=4, precision=2)
    )


def modifier_of(obj: LiveObject) -> Any:
    """None if it has no such effect."""
    found = (each for each in obj.modifiers if each.type == "NODES" and each.node_group)
    return next((each for each in found if ASSEMBLE_EFFECT in each.node_group), None)


def assemble(obj: LiveObject, **changes: Any) -> None:
    """Give `obj` the effect, or change the one that it has. Its style becomes cubes."""
    options, settings = AssembleOptions(**changes), storage.load(obj)
    if not isinstance(settings, VoxelText):
        raise GridformError(f"{obj.name} is not voxel text, so it has no cubes to assemble")
    if settings.plate == "ENGRAVED":
        raise GridformError("Engraved letters have no cubes to assemble. Make them raised")
    storage.require_editable(obj)
    if settings.style != "CUBES":
        objects.rebuild(obj, dataclasses.replace(settings, style="CUBES"))

    if not (modifier := modifier_of(obj)):
        modifier = obj.modifiers.new("Assemble", "NODES")
        obj.modifiers.move(len(obj.modifiers) - 1, 0)  # others may drop the attributes
        changes = vars(options)
    if "effect" in changes:
        # All effects have the same inputs, so the modifier keeps their values and keyframes.
        modifier.node_group = _group(options.effect)
    for name, setting in options.settings().items():
        if name in changes and name != "effect":
            set_input(modifier, setting.label, getattr(options, name))
    obj.update_tag()


def _group(effect: str) -> bpy.types.NodeTree:
    for group in bpy.data.node_groups:
        if group.get(ASSEMBLE_EFFECT) == effect:
            return group
    group = nodes.assemble_nodes(effect)
    group[ASSEMBLE_EFFECT] = effect
    return group
