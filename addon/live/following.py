"""Which live objects a depsgraph update or a new frame makes due, and whose settings then rule."""

import contextlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bpy

from ..blender.scene.units import millimetres_per_unit
from ..core.errors import GridformError
from ..generators.base import Generator
from . import applied_transforms, edit_mode_undo, hand_edits, objects, sources, storage, watching
from .features import FEATURES
from .state import state
from .storage import LiveObject


def on_edit(obj: LiveObject) -> None:
    """The user or a script has assigned a setting."""
    if storage.is_live(obj) and storage.is_editable(obj) and (generator := _load(obj, obj)):
        storage.share(obj, generator)
        sources.accept_choice(obj, generator)
        objects.refresh(obj, generator)
    for feature in FEATURES:
        feature.edited(obj)


def note_added(obj: LiveObject) -> None:
    """Spares checking what an operator has just built: the depsgraph runs before any script can."""
    state.just_added = obj.data.session_uid


def follow(depsgraph: Any, *, is_new_frame: bool) -> None:
    time_changed = is_new_frame or depsgraph.id_type_updated("SCENE")
    due: dict[int, LiveObject] = {}
    changed, touched, moved = set(), set(), []
    for update in depsgraph.updates:
        block = update.id.original
        changed.add(key := block.session_uid)
        if isinstance(block, bpy.types.Mesh):
            was_in_edit_mode = key in state.in_edit_mode
            if hand_edits.note_update(block) and not was_in_edit_mode:
                touched.add(key)
            edit_mode_undo.note_update(block)
        elif isinstance(block, bpy.types.Object):
            if key in state.transforms:
                moved.append(block)
            if any(feature.review(block) for feature in FEATURES):
                due |= _by_uid(storage.sharers(block))  # another may lead
            elif _may_be_stale(block, update):
                due[key] = block
    for obj in due.values():
        if obj.data.session_uid in touched:
            touched.remove(obj.data.session_uid)
            _adopt_everyday_changes(obj, depsgraph)
    for obj in moved:
        state.transforms[obj.session_uid] = obj.matrix_basis.copy()
    for watch in watching.watches():
        has_moved = watch.follows_place and watch.obj.session_uid in changed
        follows_time = time_changed and watch.uses_time
        if watch.reads_text or follows_time or has_moved or watch.sources & changed:
            due[watch.obj.session_uid] = watch.obj
    if time_changed and _unit_has_changed(depsgraph.scene):  # a size may be in millimetres
        due |= _by_uid(filter(storage.is_live, depsgraph.scene.objects))
    by_mesh = defaultdict(list)
    for obj in due.values():
        by_mesh[obj.data.session_uid].append(obj)
    if not is_new_frame:
        by_mesh.pop(state.just_added, None)
    state.just_added = None
    for sharers in by_mesh.values():
        _follow_mesh(sharers, depsgraph, is_new_frame=is_new_frame)
    for feature in FEATURES:
        feature.follow(depsgraph, is_new_frame=is_new_frame)
    if due or depsgraph.id_type_updated("COLLECTION"):
        _lock_interface(depsgraph.scene, due.values(), depsgraph)


def bring_up_to_date(obj: LiveObject) -> None:
    """The depsgraph does not report typing in a text block, nor all that opening a file changes,
    and it leaves out a disabled object.
    """
    is_live = isinstance(obj, bpy.types.Object) and storage.is_live(obj)
    if not is_live or bpy.context.scene not in obj.users_scene:
        return
    try:
        generator = storage.load(obj)
    except GridformError:  # the mesh of a newer Gridform is written as it is
        return
    if isinstance(sources.in_use(generator)[1], bpy.types.Text):
        follow_text(obj)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    if obj.evaluated_get(depsgraph).is_evaluated:
        leader = _animated_leader(storage.sharers(obj), depsgraph) or obj
        if storage.is_editable(leader) or watching.watch_of(leader):
            objects.refresh(leader, storage.load(leader))
    elif storage.has_animated_settings(obj):
        raise GridformError(
            f"{obj.name} is disabled in viewports or outside the view layer, "
            "so Blender does not animate its settings"
        )
    elif generator.uses_time:
        objects.refresh(obj, generator)


def follow_text(obj: LiveObject) -> None:
    """Catch up with any typing in its text block, which the depsgraph does not report."""
    generator = _load(obj, obj) if storage.is_editable(obj) else None
    if generator and not isinstance(sources.in_use(generator)[1], bpy.types.Image):
        storage.share(obj, generator)
        objects.refresh(obj, generator)


def _by_uid(found: Iterable[LiveObject]) -> dict[int, LiveObject]:
    return {obj.session_uid: obj for obj in found}


def _load(obj: LiveObject, source: LiveObject) -> Generator | None:
    try:
        return storage.load(source)
    except GridformError as error:
        storage.record_error(obj, error)
        return None


def _unit_has_changed(scene: Any) -> bool:
    last, now = state.units.get(scene.session_uid), millimetres_per_unit(scene)
    state.units[scene.session_uid] = now
    return last != now


def _may_be_stale(obj: LiveObject, update: Any) -> bool:
    """One that has merely moved is not. Adding an object reports all, so this must be quick."""
    is_changed = update.is_updated_geometry or (
        obj.animation_data and storage.has_animated_settings(obj)
    )
    return bool(is_changed) and storage.is_live(obj)


def _adopt_everyday_changes(obj: LiveObject, depsgraph: Any) -> None:
    """Now, while the settings and the frame are still those that the mesh was built from."""
    if objects.is_busy(obj) or not storage.is_editable(obj):
        return
    is_changed = hand_edits.is_newly_moved_or_shaded(obj.data)
    if is_changed and hand_edits.would_lose_work(obj, None, in_handler=True):
        leader = _animated_leader(storage.sharers(obj), depsgraph) or obj
        if generator := _load(obj, leader.evaluated_get(depsgraph)):
            applied_transforms.adopt(obj, generator, objects.context_for(leader, depsgraph))


def _follow_mesh(due: list[LiveObject], depsgraph: Any, *, is_new_frame: bool) -> None:
    """`due` are users of one mesh."""
    sharers = storage.sharers(due[0])
    leader = _animated_leader(sharers, depsgraph) if len(sharers) > 1 else None
    watch = watching.watch_of(due[0])
    if is_new_frame and watch and not leader and not watch.sources:
        due = [obj for obj in due if obj.evaluated_get(depsgraph).is_evaluated][:1] or due
    ruling: list[Generator | None] = []  # the settings of the mesh, once they have been looked for
    for obj in due:
        is_led = leader and leader != obj
        if is_led and is_new_frame and watching.watch_of(obj):
            continue
        # During a render only the evaluated copy has this frame's animated values.
        evaluated = obj.evaluated_get(depsgraph)
        if not evaluated.is_evaluated or not (generator := _load(obj, evaluated)):
            continue
        is_watched, is_editable = watching.review(obj, generator), storage.is_editable(obj)
        if is_led or not (is_watched or is_editable):
            continue
        # An override has a cage of its own.
        is_shared = len(sharers) > 1 and is_editable and not leader
        if is_shared and not _built_from(obj, generator, depsgraph):
            ruling = ruling or [_ruling_settings(sharers, depsgraph)]
            if ruling[0]:  # obj was given the mesh of another object, so it takes its settings
                storage.store(obj, ruling[0])
                continue
        if objects.refresh(obj, generator, depsgraph, is_new_frame=is_new_frame):
            ruling = []
            if generator.datablocks():  # the settings may now point at another one
                watching.review(obj, storage.load(obj))


def _animated_leader(sharers: list[LiveObject], depsgraph: Any) -> LiveObject:
    """The first with animated settings, of those that are enabled if any is."""
    keyed = filter(storage.has_animated_settings, sharers)
    animated = (each for each in keyed if each.evaluated_get(depsgraph).is_evaluated)
    if not (first := next(animated, None)) or not storage.load(first).datablocks():
        return first
    if not (others := list(animated)):
        return first
    # A cage keeps its disabled surface in the depsgraph, but stands it still.
    shown = {each.original for each in depsgraph.objects}
    if depsgraph.mode != "RENDER":  # which takes no notice of the eye
        shown |= {each for each in (first, *others) if each.hide_get() and not each.hide_viewport}
    return next((each for each in (first, *others) if each in shown), first)


def _ruling_settings(sharers: list[LiveObject], depsgraph: Any) -> Generator | None:
    """Those of the linked duplicate that the mesh was built from, if it is up to date."""
    for sharer in sharers:
        if (theirs := _load(sharer, sharer)) and _built_from(sharer, theirs, depsgraph):
            return theirs
    return None


def _built_from(obj: LiveObject, generator: Generator, depsgraph: Any) -> bool:
    with contextlib.suppress(GridformError):
        wanted = objects.signature(generator, objects.context_for(obj, depsgraph))
        return bool(wanted == obj.data.gridform.signature)
    return False


def _lock_interface(scene: Any, due: Iterable[LiveObject], depsgraph: Any) -> None:
    """Without the lock, a mesh that changes between frames can crash a render."""
    if scene.render.use_lock_interface:
        return
    animated = {w.obj for w in watching.watches() if w.moves and not w.obj.data.gridform.error}
    is_instanced = any(obj in animated and obj.evaluated_get(depsgraph).is_evaluated for obj in due)
    if is_instanced or (animated and not animated.isdisjoint(scene.objects)):
        scene.render.use_lock_interface = True
