"""The handlers and timers through which Blender's events reach live objects."""

import contextlib
from collections.abc import Callable, Iterable
from typing import Any

import bpy
from bpy.app import handlers, timers

from ..blender import jobs
from ..core import cache
from . import following, objects, relative_paths, rendering, schema, storage, watching
from .features import FEATURES, Feature
from .state import state

_POLL_SECONDS = 0.25


def _on_edit(group: Any, _context: bpy.types.Context) -> None:
    if not state.is_muted:
        following.on_edit(group.id_data)


def _on_depsgraph_update(scene: Any, depsgraph: Any) -> None:
    # During a render, its frame decides what the meshes look like.
    if depsgraph.mode == "RENDER" or not bpy.app.is_job_running("RENDER"):
        _follow_update(scene, depsgraph)


@jobs.between_draws
def _follow_update(_scene: Any, depsgraph: Any) -> None:
    following.follow(depsgraph, is_new_frame=False)
    if any(watch.reads_text for watch in watching.watches()):
        _start_polling()


@jobs.between_draws
def _on_frame_change(_scene: Any, depsgraph: Any) -> None:
    with cache.frame():
        following.follow(depsgraph, is_new_frame=True)
    if depsgraph.mode == "RENDER":
        rendering.on_frame(depsgraph)


def _on_undo(*_: Any) -> None:
    state.reset(is_undo=True)
    _migrate()  # it may have gone back to before the add-on was enabled
    relative_paths.on_undo()
    for feature in FEATURES:
        feature.undone()


def _on_load(*_: Any) -> None:
    state.reset()
    _migrate()
    relative_paths.on_load()
    _start_polling()  # typing in a text block may be the first thing that the user does
    if bpy.app.background:
        _leave_other_modes()
        _catch_up()
    else:
        timers.register(_catch_up)


def _on_import(imported: Any, *_: Any) -> None:
    storage.migrate_all(bpy.data.objects)  # a feature might free what `imported` points to
    relative_paths.on_import(imported)


def _migrate() -> None:
    storage.migrate_all(bpy.data.objects)
    for feature in FEATURES:
        feature.migrate()


def _on_save(filepath: str, *_: Any) -> None:
    for feature in FEATURES:
        feature.before_saving()
    relative_paths.on_save(filepath)


def _catch_up() -> None:
    """Opening a file drops unkeyed changes to animated settings, and tells no handler."""
    for watch in watching.watches():
        if storage.has_animated_settings(watch.obj):
            watch.obj.update_tag(refresh={"OBJECT"})


def _leave_other_modes() -> None:
    """An object that was saved in Edit Mode would stand still through a whole render."""
    active = bpy.context.view_layer.objects.active
    if any(objects.is_busy(watch.obj) for watch in watching.watches()):
        # A file from the command line has no active object in its context. A hidden one is refused.
        with bpy.context.temp_override(active_object=active), contextlib.suppress(RuntimeError):
            bpy.ops.object.mode_set(mode="OBJECT")


def _start_polling() -> None:
    if not timers.is_registered(_poll_texts):
        timers.register(_poll_texts)


def _poll_texts() -> float | None:
    readers = [watch.obj for watch in watching.watches() if watch.reads_text]
    if not bpy.app.is_job_running("RENDER"):
        for obj in readers:
            following.follow_text(obj)
    return _POLL_SECONDS if readers else None


def _handlers() -> dict[str, Callable[..., None]]:
    imports = {"blend_import_post": _on_import} if bpy.app.version >= (4, 3) else {}
    return {
        "depsgraph_update_post": _on_depsgraph_update,
        "frame_change_post": _on_frame_change,
        "load_post": _on_load,
        "save_pre": _on_save,
        "save_post": relative_paths.on_saved,
        "save_post_fail": relative_paths.on_saved,
        "undo_post": _on_undo,
        "redo_post": _on_undo,
        "render_init": rendering.on_start,
        "render_complete": rendering.on_end,
        "render_cancel": rendering.on_end,
        **imports,
    }


def register(features: Iterable[Feature]) -> None:
    FEATURES[:] = features
    schema.register(_on_edit)
    jobs.register()
    for event, handler in _handlers().items():
        getattr(handlers, event).append(handlers.persistent(handler))
    timers.register(_migrate)  # the open file is out of reach while an add-on is being enabled


def unregister() -> None:
    for event, handler in _handlers().items():
        getattr(handlers, event).remove(handler)
    for timer in filter(timers.is_registered, (_poll_texts, _catch_up, _migrate)):
        timers.unregister(timer)
    jobs.unregister()
    schema.unregister()
    state.reset()
    cache.clear()
