"""When live objects are refreshed: on an edit, a depsgraph update or a new frame."""

import contextlib
from collections.abc import Callable
from typing import Any, NamedTuple

import bpy
from bpy.app import handlers

from ..core import cache
from ..core.errors import GridformError
from ..generators.base import Generator
from . import hand_edits, objects, storage
from .storage import LiveObject

BLUR_MODIFIER = "Gridform Motion Blur"


class _Watch(NamedTuple):
    """An object whose mesh can go out of date with no edit to its settings."""

    obj: LiveObject
    uses_time: bool
    sources: set[int]
    """session_uid of each datablock that its settings point to."""


_watched: dict[int, _Watch] = {}  # by the object's session_uid; other objects cost nothing


def on_edit(obj: LiveObject) -> None:
    """The user or a script has assigned a setting."""
    if storage.is_live(obj) and storage.is_editable(obj) and (generator := _load(obj, obj)):
        storage.share(obj, generator)
        objects.refresh(obj, generator)


def _load(obj: LiveObject, source: LiveObject) -> Generator | None:
    try:
        return storage.load(source)
    except GridformError as error:
        storage.assign(obj.data.gridform, signature="", error=str(error))
        return None


def _on_depsgraph_update(_scene: Any, depsgraph: Any) -> None:
    # While a render runs, its own frame decides what the meshes look like.
    if depsgraph.mode == "RENDER" or not bpy.app.is_job_running("RENDER"):
        _follow(depsgraph, time_changed=depsgraph.id_type_updated("SCENE"))


def _on_frame_change(_scene: Any, depsgraph: Any) -> None:
    _follow(depsgraph, time_changed=True)


def _follow(depsgraph: Any, *, time_changed: bool) -> None:
    due, changed = {}, set()
    for update in depsgraph.updates:
        block = update.id.original
        changed.add(block.session_uid)
        if isinstance(block, bpy.types.Mesh):
            hand_edits.note_update(block)
        elif isinstance(block, bpy.types.Object) and storage.is_live(block):
            due[block.session_uid] = block
    for key, watch in _current_watches().items():
        if (time_changed and watch.uses_time) or not watch.sources.isdisjoint(changed):
            due[key] = watch.obj
    for obj in due.values():
        _follow_object(obj, depsgraph)


def _follow_object(obj: LiveObject, depsgraph: Any) -> None:
    # During a render only the evaluated copy has this frame's animated values.
    evaluated = obj.evaluated_get(depsgraph)
    if not evaluated.is_evaluated or not (generator := _load(obj, evaluated)):
        return
    _watch(obj, generator, depsgraph.scene)
    if not (storage.is_editable(obj) or obj.session_uid in _watched):
        return
    if obj.data.users > 1 and not _leads(obj, generator, depsgraph):
        return
    objects.refresh(obj, generator, depsgraph)
    if _sources(generator):  # the build may have pointed the settings at another datablock
        _watch(obj, storage.load(obj), depsgraph.scene)


def _leads(obj: LiveObject, generator: Generator, depsgraph: Any) -> bool:
    """Whether the settings of `obj` decide the mesh that it shares with linked duplicates."""
    if _built_from(obj, generator, depsgraph):
        return True
    sharers = storage.sharers(obj)
    if animated := next(filter(storage.has_animated_settings, sharers), None):
        return bool(animated == obj)
    for sharer in sharers:  # obj was given the mesh of another object, so it takes its settings
        if (theirs := _load(sharer, sharer)) and _built_from(sharer, theirs, depsgraph):
            storage.store(obj, theirs)
            return False
    return True


def _built_from(obj: LiveObject, generator: Generator, depsgraph: Any) -> bool:
    with contextlib.suppress(GridformError):
        wanted = objects.signature(generator, objects.context_for(obj, depsgraph))
        return bool(wanted == obj.data.gridform.signature)
    return False


def _sources(generator: Generator) -> set[int]:
    values = generator.changed_values().values()
    return {value.session_uid for value in values if isinstance(value, bpy.types.ID)}


def _watch(obj: LiveObject, generator: Generator, scene: Any) -> None:
    sources = _sources(generator)
    if generator.uses_time or sources or storage.has_animated_settings(obj):
        _watched[obj.session_uid] = _Watch(obj, generator.uses_time, sources)
        # Without this, changing a mesh between frames can crash a render that the viewport shows.
        if not scene.render.use_lock_interface:
            scene.render.use_lock_interface = True
    else:
        _watched.pop(obj.session_uid, None)


def _current_watches() -> dict[int, _Watch]:
    for key, watch in list(_watched.items()):
        try:
            still_live = storage.is_live(watch.obj)
        except ReferenceError:  # deleted
            still_live = False
        if not still_live:
            del _watched[key]
    return _watched


def _on_data_replaced(*_: Any) -> None:
    """Undo and opening a file invalidate every reference, and may change any mesh."""
    _watched.clear()
    hand_edits.forget_verdicts()
    for scene in bpy.data.scenes:
        for obj in filter(storage.is_live, scene.objects):
            if generator := _load(obj, obj):
                _watch(obj, generator, scene)


def _on_render_start(scene: Any, *_: Any) -> None:
    """Cycles blurs a changing mesh only if it has a modifier, so lend it one that does nothing."""
    _on_data_replaced()  # a script may have added keyframes that no depsgraph has seen yet
    if scene.render.use_motion_blur:
        for watch in _watched.values():
            if storage.is_editable(watch.obj):
                # It moves by 1 - mid_level. With a strength of 0 it would count as disabled.
                watch.obj.modifiers.new(BLUR_MODIFIER, "DISPLACE").mid_level = 1


def _on_render_end(*_: Any) -> None:
    for watch in _current_watches().values():
        if modifier := watch.obj.modifiers.get(BLUR_MODIFIER):
            watch.obj.modifiers.remove(modifier)


_HANDLERS: dict[str, Callable[..., None]] = {
    "depsgraph_update_post": _on_depsgraph_update,
    "frame_change_post": _on_frame_change,
    "load_post": _on_data_replaced,
    "undo_post": _on_data_replaced,
    "redo_post": _on_data_replaced,
    "render_init": _on_render_start,
    "render_complete": _on_render_end,
    "render_cancel": _on_render_end,
}


def register() -> None:
    storage.register(on_edit)
    for event, handler in _HANDLERS.items():
        getattr(handlers, event).append(handlers.persistent(handler))


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        getattr(handlers, event).remove(handler)
    storage.unregister()
    _watched.clear()
    hand_edits.forget_verdicts()
    cache.clear()
