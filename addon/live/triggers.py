"""When live objects are refreshed: on an edit, a depsgraph update, a new frame or an export."""

import contextlib
from collections.abc import Callable
from typing import Any

import bpy
from bpy.app import handlers, timers

from ..blender.cage_links import mark_guests
from ..blender.scene.units import millimetres_per_unit
from ..core import cache
from ..core.errors import GridformError
from ..generators.base import Generator
from . import edit_mode_undo, framing, hand_edits, moving, objects, sources, storage, watching
from .storage import LiveObject

BLUR_MODIFIER = "Gridform Motion Blur"
_POLL_SECONDS = 0.25
_units: dict[int, float] = {}  # by the session_uid of a scene


def on_edit(obj: LiveObject) -> None:
    """The user or a script has assigned a setting."""
    if storage.is_live(obj) and storage.is_editable(obj) and (generator := _load(obj, obj)):
        storage.share(obj, generator)
        sources.accept_choice(obj, generator)
        objects.refresh(obj, generator)


def bring_up_to_date(obj: LiveObject) -> None:
    """The depsgraph does not report typing in a text block, and leaves out a disabled object."""
    is_live = isinstance(obj, bpy.types.Object) and storage.is_live(obj)
    if not is_live or bpy.context.scene not in obj.users_scene:
        return
    try:
        generator = storage.load(obj)
    except GridformError:  # the mesh of a newer Gridform is written as it is
        return
    if isinstance(sources.in_use(generator)[1], bpy.types.Text):
        _follow_text(obj)
    if obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).is_evaluated:
        return
    if storage.has_animated_settings(obj):
        raise GridformError(
            f"{obj.name} is disabled in viewports or outside the view layer, "
            "so Blender does not animate its settings"
        )
    if generator.uses_time:
        objects.refresh(obj, generator)


def _follow_text(obj: LiveObject) -> None:
    """Catch up with any typing in its text block, which the depsgraph does not report."""
    generator = _load(obj, obj) if storage.is_editable(obj) else None
    if generator and not isinstance(sources.in_use(generator)[1], bpy.types.Image):
        storage.share(obj, generator)
        objects.refresh(obj, generator)


def _load(obj: LiveObject, source: LiveObject) -> Generator | None:
    try:
        return storage.load(source)
    except GridformError as error:
        storage.record_error(obj, error)
        return None


def _on_depsgraph_update(_scene: Any, depsgraph: Any) -> None:
    # While a render runs, its own frame decides what the meshes look like.
    if depsgraph.mode == "RENDER" or not bpy.app.is_job_running("RENDER"):
        _follow(depsgraph, is_new_frame=False)


def _on_frame_change(_scene: Any, depsgraph: Any) -> None:
    _follow(depsgraph, is_new_frame=True)


def _follow(depsgraph: Any, *, is_new_frame: bool) -> None:
    time_changed = is_new_frame or depsgraph.id_type_updated("SCENE")
    due, changed = {}, set()
    for update in depsgraph.updates:
        block = update.id.original
        changed.add(block.session_uid)
        if isinstance(block, bpy.types.Mesh):
            hand_edits.note_update(block)
            edit_mode_undo.note_update(block)
        elif isinstance(block, bpy.types.Object) and _may_be_stale(block, update):
            due[block.session_uid] = block
    for watch in watching.watches():
        has_moved = watch.follows_place and watch.obj.session_uid in changed
        is_moving = time_changed and watch.uses_time
        if watch.reads_text or is_moving or has_moved or watch.sources & changed:
            due[watch.obj.session_uid] = watch.obj
    if time_changed and _unit_has_changed(depsgraph.scene):  # a size may be in millimetres
        due |= {obj.session_uid: obj for obj in filter(storage.is_live, depsgraph.scene.objects)}
    for obj in list(filter(framing.has_left, due.values())):
        framing.forget(obj)
        due |= {each.session_uid: each for each in storage.sharers(obj)}  # another may lead
    for obj in due.values():
        _follow_object(obj, depsgraph, is_new_frame=is_new_frame)

    watches = watching.watches()
    # Without the lock, changing a mesh between frames can crash a render that the viewport shows.
    if watches and not depsgraph.scene.render.use_lock_interface:
        depsgraph.scene.render.use_lock_interface = True
    if any(watch.reads_text for watch in watches):
        _start_polling()


def _unit_has_changed(scene: Any) -> bool:
    last, _units[scene.session_uid] = _units.get(scene.session_uid), millimetres_per_unit(scene)
    return last != _units[scene.session_uid]


def _may_be_stale(obj: LiveObject, update: Any) -> bool:
    """One that has merely moved is not. Adding an object reports all, so this must be quick."""
    is_changed = update.is_updated_geometry or (
        obj.animation_data and storage.has_animated_settings(obj)
    )
    return bool(is_changed or framing.has_left(obj)) and storage.is_live(obj)


def _follow_object(obj: LiveObject, depsgraph: Any, *, is_new_frame: bool) -> None:
    # During a render only the evaluated copy has this frame's animated values.
    evaluated = obj.evaluated_get(depsgraph)
    if not evaluated.is_evaluated or not (generator := _load(obj, evaluated)):
        return
    is_watched = watching.review(obj, generator)
    if not (is_watched or storage.is_editable(obj)):
        return
    if obj.data.users > 1 and not _leads(obj, generator, depsgraph):
        return
    is_rebuilt = objects.refresh(obj, generator, depsgraph, is_new_frame=is_new_frame)
    if is_rebuilt and generator.datablocks():  # the settings may now point at another one
        watching.review(obj, storage.load(obj))


def _leads(obj: LiveObject, generator: Generator, depsgraph: Any) -> bool:
    """Whether the settings of `obj` decide the mesh that it shares with linked duplicates."""
    if _built_from(obj, generator, depsgraph):
        return True
    sharers = storage.sharers(obj)
    if animated := _animated_leader(sharers, depsgraph):
        return bool(animated == obj)
    if not storage.is_editable(obj):  # an override has a cage of its own
        return True
    for sharer in sharers:  # obj was given the mesh of another object, so it takes its settings
        if (theirs := _load(sharer, sharer)) and _built_from(sharer, theirs, depsgraph):
            storage.store(obj, theirs)
            return False
    return True


def _animated_leader(sharers: list[LiveObject], depsgraph: Any) -> LiveObject:
    """The first with animated settings, of those that are enabled if any is."""
    evaluated = (each for each in sharers if each.evaluated_get(depsgraph).is_evaluated)
    animated = list(filter(storage.has_animated_settings, evaluated))
    if len(animated) > 1:  # a cage keeps its disabled surface in the depsgraph, but stands it still
        shown = {each.original for each in depsgraph.objects}
        if depsgraph.mode != "RENDER":  # which takes no notice of the eye
            shown |= {each for each in animated if each.hide_get() and not each.hide_viewport}
        animated.sort(key=lambda each: each not in shown)
    return next(iter(animated), None)


def _built_from(obj: LiveObject, generator: Generator, depsgraph: Any) -> bool:
    with contextlib.suppress(GridformError):
        wanted = objects.signature(generator, objects.context_for(obj, depsgraph))
        return bool(wanted == obj.data.gridform.signature)
    return False


def _on_data_replaced(*_: Any) -> None:
    """Undo and opening a file invalidate every reference, and may change any mesh."""
    watching.forget()
    hand_edits.forget_verdicts()


def _on_undo(*_: Any) -> None:
    _on_data_replaced()
    moving.on_undo()


def _on_render_start(scene: Any, *_: Any) -> None:
    """Cycles blurs a changing mesh only if it has a modifier, so lend it one that does nothing."""
    watching.forget()  # a script may have added keyframes that no depsgraph has seen yet
    if scene.render.use_motion_blur:
        for watch in watching.watches():
            if storage.is_editable(watch.obj):
                # It moves by 1 - mid_level. With a strength of 0 it would count as disabled.
                watch.obj.modifiers.new(BLUR_MODIFIER, "DISPLACE").mid_level = 1


def _on_render_end(*_: Any) -> None:
    hand_edits.forget_verdicts()  # the viewport's updates have gone unheard
    for watch in watching.watches():
        if modifier := watch.obj.modifiers.get(BLUR_MODIFIER):
            watch.obj.modifiers.remove(modifier)


def _on_load(*_: Any) -> None:
    _on_data_replaced()
    edit_mode_undo.forget()
    moving.on_load()
    _start_polling()  # typing in a text block may be the first thing that the user does
    if bpy.app.background:
        _leave_other_modes()
    else:
        timers.register(_catch_up)


def _on_save(filepath: str, *_: Any) -> None:
    mark_guests()
    moving.on_save(filepath)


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
            _follow_text(obj)
    return _POLL_SECONDS if readers else None


_HANDLERS: dict[str, Callable[..., None]] = {
    "depsgraph_update_post": _on_depsgraph_update,
    "frame_change_post": _on_frame_change,
    "load_post": _on_load,
    "save_pre": _on_save,
    "save_post": moving.on_saved,
    "save_post_fail": moving.on_saved,
    "undo_post": _on_undo,
    "redo_post": _on_undo,
    "render_init": _on_render_start,
    "render_complete": _on_render_end,
    "render_cancel": _on_render_end,
}
if bpy.app.version >= (4, 3):
    _HANDLERS["blend_import_post"] = moving.on_import


def register() -> None:
    storage.register(on_edit)
    for event, handler in _HANDLERS.items():
        getattr(handlers, event).append(handlers.persistent(handler))


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        getattr(handlers, event).remove(handler)
    for timer in filter(timers.is_registered, (_poll_texts, _catch_up)):
        timers.unregister(timer)
    storage.unregister()
    _on_data_replaced()
    cache.clear()
