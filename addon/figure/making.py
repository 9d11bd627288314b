"""Make Figure: a surface in a box with grids and ticks, all under one empty.

The fit is held in the surface's parent inverse, so its own transform and keyframes stay as they
are, and clearing its parent takes it back out.
"""

from __future__ import annotations

import contextlib
import dataclasses
import math
from dataclasses import dataclass
from typing import Any, cast

import bpy
from mathutils import Matrix

from ..blender.progress import counted
from ..blender.scene.animation import frames_of
from ..blender.scene.frame_stepping import leaving_the_frame
from ..blender.scene.removal import remove_with_data
from ..core.axes import Aspect
from ..core.errors import GridformError
from ..generators import Generator
from ..generators.base import Built
from ..generators.groups.looks import Looks
from ..live import hand_edits, objects, storage
from ..live.schema import FIGURE_OPTIONS, FIGURE_PART
from ..live.storage import LiveObject
from ..settings.declared import Declared
from ..settings.kinds import Flag, Number, declare
from . import axes, camera, fit, studio
from . import parts as figure_parts

_SHARES: dict[Aspect, tuple[float, float]] = {"GRAPH": (0.5, 0.6), "RELIEF": (0.1, 0.2)}
"""Of the longer side of the box: its least depth, and its height."""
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


def is_surface(obj: LiveObject) -> bool:
    """Whether it can be put in a figure."""
    return issubclass(storage.generator_type(obj) or object, Looks)


def make_figure(obj: LiveObject, options: Figure) -> bpy.types.Object:
    """Returns the empty that holds the figure. On a surface that has a figure, it redraws that."""
    if not is_surface(obj):
        raise GridformError(f"{obj.name} is not a Gridform formula surface or terrain")
    storage.require_editable(obj)
    generator, built = cast(Looks, storage.load(obj)), _bare_build(obj, storage.load(obj))
    # Until the box is known, lines or a base may be thicker than the surface is high.
    adapts = generator.bare() != generator and not hand_edits.is_edited(obj)
    box = _box(options, built, _extents(obj, bare=adapts))
    root = _emptied_root(obj, box[2].length / 2)
    _fit_surfaces(obj, root, box)
    if adapts and obj.modifiers:
        box = _box(options, built, _extents(obj, bare=False))
        _fit_surfaces(obj, root, box)
    if adapts and generator.changed_values.get("solid"):
        _, scale, offset = built.axes[2]
        box[2] = box[2].down_to(offset + scale * _bottom(obj))
        _fit_surfaces(obj, root, box)
    root[FIGURE_OPTIONS] = dataclasses.asdict(options)
    collection = root.users_collection[0]
    scene: Any = bpy.context.scene
    if not scene.render.use_high_quality_normals:  # a stretch magnifies their rounding
        scene.render.use_high_quality_normals = True
    gets_white = options.studio and not studio.is_plain(scene.world)
    on_white = gets_white or (scene.world and min(scene.world.color) > 0.5)
    ink = figure_parts.DARK_INK if on_white else figure_parts.LIGHT_INK
    parts = figure_parts.make_parts(box, [axis.name for axis in built.axes], ink)
    for part in parts:
        part.parent, part[FIGURE_PART] = root, True
        collection.objects.link(part)
    if options.studio:
        camera.set_up_studio(scene, root, parts)
        _look_through_camera()
    if scene.camera:
        figure_parts.face_camera(parts, scene.camera)
    return root


def last_options(obj: LiveObject) -> dict[str, Any]:
    """Those with which its figure was made, by name."""
    root = fit.root_of(obj)
    return dict(root.get(FIGURE_OPTIONS, {})) if root else {}


def _fit_surfaces(obj: LiveObject, root: Any, box: list[axes.PlotAxis]) -> None:
    fit.set_box(obj, root, box)
    for surface in _surfaces(root):
        with contextlib.suppress(GridformError):  # a duplicate may have lost its file
            generator = storage.load(surface)
            fit.place(surface, _bare_build(surface, generator).axes)
            fit.adapt_mesh(surface)
            objects.refresh(surface, generator)  # for its lines and its base


def _box(options: Figure, built: Built, extents: _Extents) -> list[axes.PlotAxis]:
    sides = [high - low for low, high in extents]
    if built.aspect == "EQUAL":  # a shape, so every axis has the same scale
        least = (max(sides) or 1) / 4
        extents = [(lo - (pad := max(least - (hi - lo), 0) / 2), hi + pad) for lo, hi in extents]
        shares = [max(side, least) / (4 * least) for side in sides]
    else:
        narrowest, height = _SHARES[built.aspect]
        longer = max(sides[:2]) or 1
        shares = [*(max(side / longer, narrowest) for side in sides[:2]), height]
    shares[2] = max(options.height, 0.05) if options.height else shares[2]

    box = []
    for index, ((_, scale, offset), extent, share) in enumerate(
        zip(built.axes, extents, shares, strict=True)
    ):
        low, high = sorted(offset + scale * end for end in extent)
        ticks = max(2, round(options.ticks * min(1.6 * share, 1)))
        is_height = index == 2 and built.aspect != "EQUAL"
        box.append(axes.plot_axis(low, high, options.size * share, ticks, round_ends=is_height))
    return box


def _extents(obj: LiveObject, *, bare: bool) -> _Extents:
    """Lowest and highest x, y and z of the surface, over the frame range if it moves."""
    scene: Any = bpy.context.scene
    frames = frames_of(scene, _MAX_FRAMES)
    generator, corners = storage.load(obj), _shown_corners(obj, bare)
    if storage.has_animated_settings(obj):  # only the depsgraph can work those out
        with leaving_the_frame(scene):
            for frame in counted(frames):
                scene.frame_set(frame)
                corners += _shown_corners(obj, bare)
    elif generator.uses_time:
        for frame in counted(frames):
            corners += _built_corners(obj, _bare(generator), frame)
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
    if bare and (corners := _built_corners(obj, _bare(storage.load(shown)))):
        return corners
    return [list(corner[:]) for corner in fit.bounds(shown)] if len(shown.data.vertices) else []


def _bare(generator: Any) -> Generator:
    return dataclasses.replace(generator.bare(), colormap="NONE")


def _bare_build(obj: LiveObject, generator: Generator) -> Built:
    """For its axes."""
    return _build(obj, _bare(generator))


def _build(obj: LiveObject, generator: Generator, frame: int | None = None) -> Built:
    context = dataclasses.replace(objects.context_for(obj), frame=frame, may_be_empty=True)
    return objects.build(generator, context)


def _built_corners(
    obj: LiveObject, generator: Generator, frame: int | None = None
) -> list[list[float]]:
    """Empty if there is nothing to build."""
    try:
        rows = _build(obj, generator, frame).mesh.positions.T
    except GridformError:
        return []
    if not rows.size:
        return []
    return [[float(row.min()) for row in rows], [float(row.max()) for row in rows]]


def _surfaces(root: Any) -> list[LiveObject]:
    """A duplicate stays in the figure of its original."""
    return [obj for obj in root.children if is_surface(obj) and storage.is_editable(obj)]


def _emptied_root(obj: LiveObject, floor_depth: float) -> Any:
    """The empty over `obj`, with the parts of any earlier figure removed."""
    shared = fit.root_of(obj)
    if shared and (_surfaces(shared) == [obj] or not fit.displacement(obj, shared).length):
        if not shared.users_collection:  # it was deleted, but its camera still refers to it
            obj.users_collection[0].objects.link(shared)
        remove_with_data([child for child in shared.children if FIGURE_PART in child])
        return shared
    root = bpy.data.objects.new(f"{obj.name} Figure", None)
    root.empty_display_size = floor_depth / 4
    model = shared or obj
    root.parent, root.matrix_parent_inverse = model.parent, model.matrix_parent_inverse
    if shared:  # a duplicate that was moved aside gets a figure of its own there
        moved = Matrix.Translation(fit.displacement(obj, shared))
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
