"""The frames of a scene, and the curves that animate a block."""

from typing import Any

import bpy

from ...core.sampling import evenly


def frames_of(scene: Any, most: int) -> list[int]:
    return evenly(range(scene.frame_start, scene.frame_end + 1), most)


def read_active_scene(variable: Any, path: str) -> None:
    """Point a driver's variable at whichever scene it is evaluated in.

    One that names a scene brings it into the depsgraph of any other. Its frame stands still there,
    and Blender 5.2 crashes when a block is removed.
    """
    variable.type = "CONTEXT_PROP"
    target = variable.targets[0]
    target.context_property, target.data_path = "ACTIVE_SCENE", path


def action_curves(user: Any) -> list[bpy.types.FCurve]:
    """`user` is animation data or an NLA strip."""
    if user.action and bpy.app.version < (4, 4):
        return [*user.action.fcurves]
    if not (user.action and user.action_slot):
        return []
    strips = (strip for layer in user.action.layers for strip in layer.strips)
    bags = (strip.channelbag(user.action_slot) for strip in strips)
    return [curve for bag in bags if bag for curve in bag.fcurves]


def strip_curves(animation: Any) -> list[bpy.types.FCurve]:
    strips = [strip for track in animation.nla_tracks for strip in track.strips]
    for strip in strips:
        strips += strip.strips  # those of a meta strip
    return [curve for strip in strips for curve in action_curves(strip)]
