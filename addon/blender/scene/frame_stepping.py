"""Looking at other frames without losing the changes that have no keyframe yet."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

import bpy

from .animation import action_curves, strip_curves

_PATH = re.compile(r'(?P<owner>.*?)(?:\.?(?P<name>\w+)|\["(?P<key>(?:[^"\\]|\\.)*)"\])')
_ROTATIONS = "euler", "quaternion", "axis_angle"


@contextlib.contextmanager
def leaving_the_frame(scene: Any) -> Iterator[None]:
    """Comes back to it, and to the unkeyed changes that any change of frame drops."""
    now, subframe = divmod(scene.frame_current + scene.frame_subframe, 1)  # it may be negative
    camera = scene.camera  # which markers switch
    values = {(block, path): _value(block, path) for block, path in _keyed_properties()}
    try:
        yield
    finally:
        scene.frame_set(int(now), subframe=subframe)
        if scene.camera != camera:
            scene.camera = camera
        # Twice, as one value may limit or convert another.
        for (block, path), value in [*values.items()] * 2:
            if value is not None and _value(block, path) not in (value, None):
                with contextlib.suppress(TypeError):  # a choice whose item is gone
                    _assign(block, path, value)


def _keyed_properties() -> Iterator[tuple[Any, str]]:
    """Each once, with the rotations that a keyed rotation mode converts."""
    kinds = (each.identifier for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    blocks = {block for kind in kinds for block in getattr(bpy.data, kind)}
    for block in blocks | {getattr(block, "node_tree", None) for block in blocks}:
        if animation := getattr(block, "animation_data", None):
            paths = [c.data_path for c in (*action_curves(animation), *strip_curves(animation))]
            stems = {path.removesuffix("mode") for path in paths if path.endswith("rotation_mode")}
            paths += [stem + form for stem in stems for form in _ROTATIONS]
            yield from ((block, path) for path in dict.fromkeys(paths))


def _value(block: Any, path: str) -> object:
    """A copy, or None if the curve animates nothing."""
    try:
        owner, name, key = _place(block, path)
        value = getattr(owner, name) if name else owner[key]
    except (ValueError, AttributeError, KeyError):
        return None
    return _copied(value)


def _copied(value: Any) -> object:
    if hasattr(value, "copy"):  # as a tuple of rows, a matrix would be set by columns
        return value.copy()
    is_array = hasattr(value, "__len__") and not isinstance(value, str)
    return tuple(map(_copied, value)) if is_array else value


def _assign(block: Any, path: str, value: object) -> None:
    owner, name, key = _place(block, path)
    if name:
        setattr(owner, name, value)
    else:
        owner[key] = value
    block.update_tag()  # custom properties and the inputs of nodes do not


def _place(block: Any, path: str) -> tuple[Any, str, str]:
    """What holds it, and its name or else its key as a custom property."""
    if not (parts := _PATH.fullmatch(path)):
        raise ValueError(path)
    owner = block.path_resolve(parts["owner"]) if parts["owner"] else block
    return owner, parts["name"], bpy.utils.unescape_identifier(parts["key"] or "")
