"""Make Figure: a surface in a box with grids and ticks, all under one empty.

The fit is held in the surface's parent inverse, so its own transform and keyframes stay as they
are, and clearing its parent takes it back out.
"""

from __future__ import annotations

import contextlib
import dataclasses
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import bpy
from mathutils import Matrix

from ..blender.progress import counted
from ..blender.scene.animation import frames_of
from ..blender.scene.frame_change import leaving_the_frame
from ..blender.scene.removal import remove_with_data
from ..core.errors import GridformError
from ..generators import FORMULA_KINDS, Generator
from ..generators.looks import Looks
from ..settings.declared import Declared
from ..settings.kinds import Flag, Number, declare
from . import framing, hand_edits, objects, storage
from .storage import LiveObject

if TYPE_CHECKING:
    from ..figure.axes import PlotAxis

KINDS = *FORMULA_KINDS, "terrain"
_PART = "gridform_figure_part"  # marks what a redraw replaces
_OPTIONS = "gridform_figure_options"  # on the empty
_MAX_FRAMES = 1000
_Extents = list[tuple[float, float]]


@dataclass(frozen=True, kw_only=True)
class Figure(Declared):
    """Fit the surface into a box with grids, ticks and axis names."""

    size: float = declare(
        Number("Size", "Longest side of the box", 2.0, min=1e-3, max=1e6, subtype="DISTANCE")
    )
    height: float = declare(
        Number(
            "Height",
            "Height of the box as a share of its size. Zero picks one that suits the surface",
            0.0,
            min=0,
            max=10,
            soft_max=1,
            caption=lambda holder: "" if holder.height else "Chosen to suit the surface",
        )
    )
    ticks: int = declare(Number("Ticks", "About how many ticks each axis has", 5, min=3, max=12))
    studio: bool = declare(
        Flag("Camera and Light", "Also set up a camera, a sun and a white background", False)
    )


def make_figure(obj: LiveObject, options: Figure) -> bpy.types.Object:
    """Returns the empty that holds the figure. On a surface that has a figure, it redraws that."""
    from ..blender import plot_parts
    from ..blender.scene import studio
    from .figure_studio import set_up_studio

    if obj.gridform.kind not in KINDS:
        raise GridformError(f"{obj.name} is not a Gridform formula surface or terrain")
    storage.require_editable(obj)
    generator, context = storage.load(obj), objects.context_for(obj)
    true_axes = generator.true_axes(context)
    # Until the box is known, lines or a base may be thicker than the surface is high.
    adapts = (generator.has_lines or generator.has_base) and not hand_edits.is_edited(obj)
    box = _box(obj, options, true_axes, _extents(obj, bare=adapts))
    root = _emptied_root(obj, box[2].length / 2)
    _fit_surfaces(obj, root, box)
    if adapts and obj.modifiers:
        box = _box(obj, options, true_axes, _extents(obj, bare=False))
        _fit_surfaces(obj, root, box)
    if adapts and generator.has_base:
        _, scale, offset = true_axes[2]
        box[2] = box[2].down_to(offset + scale * _bottom(obj))
        _fit_surfaces(obj, root, box)
    root[_OPTIONS] = dataclasses.asdict(options)
    collection = root.users_collection[0]
    scene: Any = context.scene
    if not scene.render.use_high_quality_normals:  # a stretch magnifies their rounding
        scene.render.use_high_quality_normals = True
    gets_white = options.studio and not studio.is_plain(scene.world)
    on_white = gets_white or (scene.world and min(scene.world.color) > 0.5)
    ink = plot_parts.DARK_INK if on_white else plot_parts.LIGHT_INK
    parts = plot_parts.make_parts(box, [name for name, _, _ in true_axes], ink)
    for part in parts:
        part.parent, part[_PART] = root, True
        collection.objects.link(part)
    if options.studio:
        set_up_studio(scene, root, parts)
        _look_through_camera()
    if scene.camera:
        plot_parts.face_camera(parts, scene.camera)
    return root


def last_options(obj: LiveObject) -> dict[str, Any]:
    """Those with which its figure was made, by name."""
    root = framing.root_of(obj)
    return dict(root.get(_OPTIONS, {})) if root else {}


def _fit_surfaces(obj: LiveObject, root: Any, box: list[PlotAxis]) -> None:
    framing.set_box(obj, root, box)
    for surface in _surfaces(root):
        with contextlib.suppress(GridformError):  # a duplicate may have lost its file
            generator = storage.load(surface)
            framing.fit(surface, generator, objects.context_for(surface))
            framing.adapt_mesh(surface)
            objects.refresh(surface, generator)  # for its lines and its base


def _box(obj: LiveObject, options: Figure, true_axes: Any, extents: _Extents) -> list[PlotAxis]:
    from ..figure.axes import plot_axis

    kind = obj.gridform.kind
    sides = [high - low for low, high in extents]
    if kind == "parametric":  # a shape, so every axis has the same scale
        least = (max(sides) or 1) / 4
        extents = [(lo - (pad := max(least - (hi - lo), 0) / 2), hi + pad) for lo, hi in extents]
        shares = [max(side, least) / (4 * least) for side in sides]
    else:
        narrowest, height = (0.1, 0.2) if kind == "terrain" else (0.5, 0.6)
        longer = max(sides[:2]) or 1
        shares = [*(max(side / longer, narrowest) for side in sides[:2]), height]
    shares[2] = max(options.height, 0.05) if options.height else shares[2]

    box = []
    for index, ((_, scale, offset), extent, share) in enumerate(
        zip(true_axes, extents, shares, strict=True)
    ):
        low, high = sorted(offset + scale * end for end in extent)
        ticks = max(2, round(options.ticks * min(1.6 * share, 1)))
        is_height = index == 2 and kind != "parametric"
        box.append(plot_axis(low, high, options.size * share, ticks, round_ends=is_height))
    return box


def _extents(obj: LiveObject, *, bare: bool) -> _Extents:
    """Lowest and highest x, y and z of the surface, over the frame range if it moves."""
    scene: Any = bpy.context.scene
    frames = frames_of(scene, _MAX_FRAMES)
    generator, corners = cast(Looks, storage.load(obj)), _shown_corners(obj, bare)
    if storage.has_animated_settings(obj):  # only the depsgraph can work those out
        with leaving_the_frame(scene):
            for frame in counted(frames):
                scene.frame_set(frame)
                corners += _shown_corners(obj, bare)
    elif generator.uses_time:
        for frame in counted(frames):
            corners += _built_corners(obj, generator.bare(), frame)
    if not corners:
        raise GridformError(f"{obj.name} is empty at every frame")
    return [(min(values), max(values)) for values in zip(*corners, strict=True)]


def _bottom(obj: LiveObject) -> float:
    """The lowest z of a solid. Time alone does not move its base."""
    if storage.has_animated_settings(obj):
        return _extents(obj, bare=False)[2][0]
    frames = frames_of(bpy.context.scene, _MAX_FRAMES)
    at_others = (_built_corners(obj, storage.load(obj), frame) for frame in frames)
    corners = _shown_corners(obj, bare=False) or next(filter(None, at_others), [])
    return min((z for _, _, z in corners), default=math.inf)


def _shown_corners(obj: LiveObject, bare: bool) -> list[list[float]]:
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if bare and (corners := _built_corners(obj, cast(Looks, storage.load(shown)).bare())):
        return corners
    return [list(corner) for corner in shown.bound_box] if len(shown.data.vertices) else []


def _built_corners(
    obj: LiveObject, looks: Generator, frame: int | None = None
) -> list[list[float]]:
    """Empty if there is nothing to build."""
    context = dataclasses.replace(objects.context_for(obj), frame=frame, may_be_empty=True)
    try:
        axes = looks.build(context).mesh.positions.T
    except GridformError:
        return []
    if not axes.size:
        return []
    return [[float(axis.min()) for axis in axes], [float(axis.max()) for axis in axes]]


def _surfaces(root: Any) -> list[LiveObject]:
    """A duplicate stays in the figure of its original."""
    live = filter(storage.is_live, root.children)
    return [obj for obj in live if obj.gridform.kind in KINDS and storage.is_editable(obj)]


def _emptied_root(obj: LiveObject, floor_depth: float) -> Any:
    """The empty over `obj`, with the parts of any earlier figure removed."""
    shared = framing.root_of(obj)
    if shared and (_surfaces(shared) == [obj] or not framing.displacement(obj, shared).length):
        if not shared.users_collection:  # it was deleted, but its camera still refers to it
            obj.users_collection[0].objects.link(shared)
        remove_with_data([child for child in shared.children if _PART in child])
        return shared
    root = bpy.data.objects.new(f"{obj.name} Figure", None)
    root.empty_display_size = floor_depth / 4
    model = shared or obj
    root.parent, root.matrix_parent_inverse = model.parent, model.matrix_parent_inverse
    if shared:  # a duplicate that was moved aside gets a figure of its own there
        moved = Matrix.Translation(framing.displacement(obj, shared))
        root.matrix_basis = shared.matrix_basis @ moved
    else:
        root.location = obj.location
    obj.users_collection[0].objects.link(root)
    obj.parent = root
    return root


def _look_through_camera() -> None:
    screen = bpy.context.screen
    for area in screen.areas if screen else ():
        if area.type == "VIEW_3D":  # dark labels need the white background there too
            view: Any = area.spaces.active
            view.shading.background_type = "WORLD"
            view.region_3d.view_perspective = "CAMERA"
            # Blender's own grid would run through the plot and its labels.
            view.overlay.show_floor = view.overlay.show_axis_x = view.overlay.show_axis_y = False
