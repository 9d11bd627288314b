"""Where figures join in: they give their scales to builds, and follow what they hold."""

import contextlib
from typing import Any

import bpy
from bpy.app import timers

from ..blender.scene.removal import remove_with_data
from ..core.errors import GridformError
from ..generators.base import BuildContext, Built
from ..live import schema, storage
from ..live.features import Feature, PendingBuild
from ..live.state import state
from . import contents, extents, fit, fitting, lettering, limits, making, migration, updating
from .effort import Effort
from .settings import Figure

_SEEN_BY_ALL = "SCENE", "COLLECTION", "CAMERA", "WORLD"
_PAUSE_SECONDS = 0.3  # in a drag


class Figures(Feature):
    stored = {Figure.kind: Figure}

    def __init__(self) -> None:
        self._due: set[int] = set()
        self._all_are_due = False

    def displayed(self, obj: Any, context: BuildContext) -> BuildContext:
        return fit.displayed(obj, context)

    def prepare(self, job: PendingBuild) -> None:
        if job.context.afresh and job.context.owner:  # its file may have changed
            job.context.owner.pop(schema.FIGURE_EXTENTS, None)

    def settle(self, obj: Any, built: Built, prepared: Any) -> None:
        for sharer in storage.sharers(obj):
            if root := contents.root_of(sharer):
                contents.note_meaning(sharer, built)
                fit.release_saved_box(root)
                self._due.add(root.session_uid)

    def review(self, obj: Any) -> bool:
        if _is_root(obj):  # it may be new, as a copy is
            figures()[obj.session_uid] = obj
        if root := contents.figure_of(obj):
            self._due.add(root.session_uid)
        has_left = fit.has_left(obj)
        if has_left:
            fit.forget(obj)
        self._all_are_due |= has_left or obj.type == "CAMERA"
        return has_left and storage.is_live(obj)

    def edited(self, obj: Any) -> None:
        if contents.is_figure(obj) and storage.is_own(obj) and obj.users_collection:
            with contextlib.suppress(GridformError):  # the next update reports it
                making.apply_settings(obj)

    def follow(self, depsgraph: Any, *, is_new_frame: bool) -> None:
        every = (
            is_new_frame or self._all_are_due or any(map(depsgraph.id_type_updated, _SEEN_BY_ALL))
        )
        due = [root for key, root in figures().items() if every or key in self._due]
        effort = _effort(depsgraph, is_new_frame=is_new_frame)
        is_edit = not is_new_frame and depsgraph.mode != "RENDER"
        for root in due:
            if _can_upgrade(root):  # appended. Other handlers may read its parts, so none is freed
                migration.upgrade(root)
            if is_shown(root, depsgraph):
                viewport = state.viewport if depsgraph.mode != "RENDER" else None
                updating.update(root, depsgraph, effort, viewport=viewport)
                if is_edit and any(map(extents.is_provisional, contents.contents_of(root))):
                    cancel_timer()
                    timers.register(_measure_again, first_interval=_PAUSE_SECONDS)
        self._due, self._all_are_due = set(), False

    def migrate(self) -> None:
        if old := [*filter(_can_upgrade, bpy.data.objects)]:
            remove_with_data([part for root in old for part in migration.upgrade(root)])
            redraw(None)
        # A file may have limits but no modifier, and a render would add it a frame too late.
        for root in filter(_may_lack_a_cut, list(figures().values())):
            if is_shown(root, depsgraph := bpy.context.evaluated_depsgraph_get()):
                fitting.cut_ahead(updating.load(root), contents.contents_of(root), depsgraph)

    def undone(self) -> None:
        """A figure follows an edit after its undo step is stored, so Blender misses what it did."""
        for root in filter(storage.is_own, figures().values()):
            root.pop(schema.FIGURE_DRAWN, None)
            for obj in root, *root.children_recursive:
                obj.update_tag(refresh={"OBJECT", "DATA"} if obj.data else {"OBJECT"})

    def release(self, obj: Any) -> None:
        contents.keep_meaning(obj)

    def before_saving(self) -> None:
        """As the camera sees it, for a render that has no add-on to redraw it."""
        if state.viewport:
            redraw(None)


def figures() -> dict[int, Any]:
    """The empties of all figures, by `session_uid`."""
    if state.followers is None:
        state.followers = {obj.session_uid: obj for obj in bpy.data.objects if _is_root(obj)}
    for key, root in list(state.followers.items()):
        try:
            root.name  # noqa: B018
        except ReferenceError:  # deleted
            del state.followers[key]
    return state.followers


def redraw(viewport: Any) -> None:
    """Every figure, for an `updating.Viewer`, or for the camera if that is None."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for root in list(figures().values()):
        if is_shown(root, depsgraph):
            updating.update(root, depsgraph, viewport=viewport)


def cancel_timer() -> None:
    if timers.is_registered(_measure_again):
        timers.unregister(_measure_again)


def _measure_again() -> float | None:
    if bpy.app.is_job_running("RENDER"):
        return _PAUSE_SECONDS
    redraw(state.viewport)
    return None


def is_shown(root: Any, depsgraph: Any) -> bool:
    is_ours = contents.is_figure(root) and storage.is_own(root)
    return is_ours and root.evaluated_get(depsgraph).is_evaluated


def _effort(depsgraph: Any, *, is_new_frame: bool) -> Effort:
    if depsgraph.mode == "RENDER":
        return Effort.THOROUGH if is_new_frame else Effort.QUICK
    if not is_new_frame:  # with no interface, no timer would finish a draft
        return Effort.QUICK if bpy.app.background else Effort.DRAFT
    # Measuring every frame after each step of a drag would stall the playback.
    screen = bpy.context.screen
    return Effort.QUICK if screen and screen.is_animation_playing else Effort.SCRUB


def _may_lack_a_cut(root: Any) -> bool:
    try:
        has_limits = contents.is_figure(root) and limits.of(updating.load(root))
    except GridformError:  # its panel reports it
        return False
    held = contents.contents_of(root) if has_limits else ()
    return any(limits.need_modifier(obj) and not limits.modifier_of(obj) for obj in held)


def _is_root(obj: Any) -> bool:
    """Of any format."""
    return obj.type == "EMPTY" and (schema.FIGURE_BOX in obj or contents.is_figure(obj))


def _can_upgrade(obj: Any) -> bool:
    """An old figure keeps its labels for as long as new ones cannot be drawn."""
    if not _is_root(obj) or contents.is_figure(obj) or not storage.is_own(obj):
        return False
    try:
        lettering.lettering("0")
    except GridformError:  # a library is missing
        return False
    return True
