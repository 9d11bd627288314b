"""What a render needs for its own length, and its warnings about meshes that stand still."""

import logging
from typing import Any

from ..blender.jobs import between_draws
from ..blender.materials import shows_colors
from . import hand_edits, objects, storage, watching
from .state import state

BLUR_MODIFIER = "Gridform Motion Blur"
_NOT_DRAWN = "CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER", "ARMATURE", "LATTICE", "EMPTY"


@between_draws
def on_start(scene: Any, *_: Any) -> None:
    state.watches = None  # a script may have added keyframes that no depsgraph has seen yet
    state.render_warnings = None
    if scene.render.use_motion_blur:
        # Cycles blurs a changing mesh only if it has a modifier, so lend it one that does nothing.
        for watch in watching.watches():
            if storage.is_editable(watch.obj):
                own = watch.obj.modifiers
                # It moves by 1 - mid_level. With a strength of 0 it would count as disabled.
                (own.get(BLUR_MODIFIER) or own.new(BLUR_MODIFIER, "DISPLACE")).mid_level = 1
    if scene.render.engine == "BLENDER_WORKBENCH" and _needs_attribute_colors(scene):
        state.recolored_scene, scene.display.shading.color_type = scene, "VERTEX"


def on_frame(depsgraph: Any) -> None:
    """Warn once of each object whose mesh is not that of its settings at this frame."""
    if state.render_warnings is None:
        state.render_warnings = []
        candidates = [obj for obj in depsgraph.scene.objects if storage.is_live(obj)]
    else:
        animated = (watch.obj for watch in watching.watches() if watch.moves)
        candidates = [o for o in animated if hand_edits.is_known_edited(o) or o.gridform.error]
    for obj in candidates:
        is_rendered = not obj.hide_render and obj.evaluated_get(depsgraph).is_evaluated
        for warning in objects.staleness(obj, depsgraph) if is_rendered else ():
            if warning not in state.render_warnings:
                state.render_warnings.append(warning)
                logging.getLogger("gridform").warning(warning)


@between_draws
def on_end(*_: Any) -> None:
    state.verdicts.clear()  # the viewport's updates have gone unheard
    for watch in watching.watches():
        if modifier := watch.obj.modifiers.get(BLUR_MODIFIER):
            watch.obj.modifiers.remove(modifier)
    if state.recolored_scene:
        state.recolored_scene.display.shading.color_type, state.recolored_scene = "MATERIAL", None


def _needs_attribute_colors(scene: Any) -> bool:
    """Workbench has one source of color for a whole scene, so all that it draws must be ours."""
    shown = (obj for obj in scene.objects if not obj.hide_render)
    drawn = (obj for obj in shown if obj.type not in _NOT_DRAWN or obj.instance_collection)
    is_ours = (shows_colors(obj.active_material) for obj in drawn)
    return scene.display.shading.color_type == "MATERIAL" and all(is_ours)
