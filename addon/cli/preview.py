"""A framed, lit picture or movie of the object."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..blender.materials import MaterialRecipe, give_materials
from ..blender.nodes.node_trees import NodeTree
from ..core.arrays import Floats
from ..core.errors import GridformError
from ..core.mesh.mesh_data import COLOR
from ..core.sampling import evenly
from ..exporters import Exported, Exporter, FigureExport
from ..exporters.rendering import is_movie, render_to
from ..figure import marks, studio
from ..live import objects, storage
from ..live.schema import MARK
from ..live.storage import LiveObject
from ..settings.kinds import Number, declare
from .interruption import cancellable_render, stop_if_interrupted

_FRAMES_LOOKED_AT = 25
_LINE_RADIUS = 0.003  # of the object's size


@dataclass(frozen=True, kw_only=True)
class Preview(Exporter):
    """Rendered by Cycles on the CPU, the one engine that needs no display or graphics card."""

    extensions = (".png", ".mp4")
    needs_geometry = False

    image_size: tuple[int, int] = declare(
        Number("Size", "Width and height in pixels", (960, 720), min=4, max=16384)
    )
    render_samples: int = declare(
        Number("Samples", "More give less grain, and take longer", 32, min=1, max=65536)
    )
    view: tuple[float, float] = declare(
        Number(
            "View",
            "Degrees around from the front, and up from the horizon",
            (math.degrees(studio.AZIMUTH), math.degrees(studio.ELEVATION)),
            min=-360,
            max=360,
            parts=("Azimuth", "Elevation"),
        )
    )

    def stage(self, obj: LiveObject, frames: range) -> None:
        """Set the scene up, with a camera that keeps `obj` in view during `frames`."""
        scene: Any = bpy.context.scene
        scene.render.engine, scene.cycles.samples = "CYCLES", self.render_samples
        scene.cycles.use_denoising = False  # not every build of Blender has the denoiser
        scene.render.resolution_x, scene.render.resolution_y = self.image_size
        for helper in obj.children:
            helper.hide_render = MARK not in helper
        azimuth, elevation = map(math.radians, self.view)
        studio.set_up(scene, _with_marks(obj), azimuth=azimuth, elevation=elevation)
        if not obj.data.materials:  # Blender's default is too pale against white
            give_materials(obj.data, [MaterialRecipe("Clay", _wire_clay)])
        if len(obj.data.edges) and not len(obj.data.polygons):
            _thicken_edges(obj)
        if storage.load(obj).uses_time:
            studio.frame(scene, _poses(obj, frames))

    def write_file(self, obj: LiveObject, path: Path) -> Exported:
        scene: Any = bpy.context.scene
        if is_movie(path):
            if scene.render.resolution_x % 2 or scene.render.resolution_y % 2:
                raise GridformError("--image-size: an .mp4 needs an even width and height")
            for frame in range(scene.frame_start, scene.frame_end + 1):
                show_frame(obj, frame)  # a render would go on with the last good mesh
        with cancellable_render():
            return Exported(render_to(scene, path))


@dataclass(frozen=True, kw_only=True)
class FigurePicture(FigureExport):
    def write_file(self, obj: LiveObject, path: Path) -> Exported:
        with cancellable_render():
            return super().write_file(obj, path)


def show_frame(obj: LiveObject, frame: int) -> None:
    """Go to `frame`, or raise the error that the sidebar would show there."""
    bpy.context.scene.frame_set(frame)
    stop_if_interrupted()
    objects.refresh(obj, storage.load(obj))  # a handler that failed would have raised to nobody
    if error := obj.gridform.error:
        raise GridformError(f"Frame {frame}: {error}")


def _with_marks(obj: LiveObject) -> list[Any]:
    """Not the label, which goes where the camera needs it."""
    own = (mark for role, mark in marks.marks_of(obj).items() if role != marks.LABEL)
    return [obj, *(mark for mark in own if len(mark.data.vertices))]


def _poses(obj: LiveObject, frames: range) -> Iterator[Floats]:
    for frame in evenly(frames, _FRAMES_LOOKED_AT):
        bpy.context.scene.frame_set(frame)
        stop_if_interrupted()
        if len(obj.data.vertices):
            yield from studio.world_points(_with_marks(obj))


def _thicken_edges(obj: Any) -> None:
    """Bare edges do not render, so turn them into thin tubes."""
    tree, material = NodeTree("Tubes", "Gives edges a thickness"), obj.data.materials[0]
    edges = tree.node("GeometryNodeSplitEdges", {0: tree.geometry})[0]  # corners would pinch
    curves = tree.node("GeometryNodeMeshToCurve", {0: edges})[0]
    circle = {"Resolution": 6, "Radius": _LINE_RADIUS * max(obj.dimensions)}
    profile = tree.node("GeometryNodeCurvePrimitiveCircle", circle)[0]
    tubes = tree.node("GeometryNodeCurveToMesh", {0: curves, 1: profile})[0]
    painted = tree.node("GeometryNodeSetMaterial", {0: tubes, "Material": material})[0]
    for node in material.node_tree.nodes:
        if node.type == "VERTEX_COLOR":  # curves forget which color attribute is the default
            node.layer_name = COLOR
    obj.modifiers.new("Tubes", "NODES").node_group = tree.finish(painted)


def _wire_clay(_material: Any, shader: Any) -> None:
    shader.inputs["Base Color"].default_value = 0.2, 0.3, 0.45, 1
