"""The curves that animate a block, and looking at other frames without losing anything."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import bpy

from ..core.sampling import evenly

_PATH = re.compile(r'(?P<owner>.*?)(?:\.?(?P<name>\w+)|\["(?P<key>(?:[^"\\]|\\.)*)"\])')


def frames_of(scene: Any, most: int) -> list[int]:
    return evenly(range(scene.frame_start, scene.frame_end + 1), most)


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


@contextlib.contextmanager
def leaving_the_frame(scene: Any) -> Iterator[None]:
    """Comes back to it, and to the unkeyed changes that any change of frame drops."""
    now, subframe = scene.frame_current, scene.frame_subframe
    values = {(block, path): _value(block, path) for block, path in _keyed_properties()}
    try:
        yield
    finally:
        scene.frame_set(now, subframe=subframe)
        for (block, path), value in values.items():
            if value is not None and _value(block, path) not in (value, None):
                _assign(block, path, value)


def _keyed_properties() -> Iterator[tuple[Any, str]]:
    kinds = (each.identifier for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    blocks = {block for kind in kinds for block in getattr(bpy.data, kind)}
    for block in blocks | {getattr(block, "node_tree", None) for block in blocks}:
        if animation := getattr(block, "animation_data", None):
            curves = *action_curves(animation), *strip_curves(animation)
            yield from ((block, curve.data_path) for curve in curves)


def _value(block: Any, path: str) -> object:
    """A copy, or None if the curve animates nothing."""
    try:
        value = block.path_resolve(path)
    except ValueError:
        return None
    return tuple(value) if hasattr(value, "__len__") and not isinstance(value, str) else value


def _assign(block: Any, path: str, value: object) -> None:
    if parts := _PATH.fullmatch(path):
        owner = block.path_resolve(parts["owner"]) if parts["owner"] else block
        if parts["name"]:
            setattr(owner, parts["name"], value)
        else:
            owner[bpy.utils.unescape_identifier(parts["key"])] = value
            block.update_tag()
