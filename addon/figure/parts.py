"""The objects that surround a plotted surface: walls, tick labels and axis names."""

import math
import os
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from ..blender.materials import UNLIT_COLORS, UNLIT_OBJECT_COLOR, give_materials
from ..blender.mesh.writer import write_mesh
from . import studio
from .axes import PlotAxis, wall

DARK_INK, LIGHT_INK = (0.02, 0.02, 0.02, 1), (0.8, 0.8, 0.8, 1)
_FONT_SCALE = 1.35  # Blender sizes a font by its tallest glyph, and this one has some tall ones
_CHARACTER_WIDTH = 0.7  # text sizes, with its share of the gap to the next label
_LINE_HEIGHT = 0.9  # likewise, for labels that the camera sees one above another
# The studio's camera looks from -Y and +X, so these are the sides that it sees from within.
_WALLS = (
    ("Floor", (0, 1), (0, 0, -1)),
    ("Back Wall", (0, 2), (0, 1, 0)),
    ("Side Wall", (1, 2), (-1, 0, 0)),
)


class _Edge(NamedTuple):
    """An edge of the box that carries the labels of one axis."""

    middle: tuple[float, float, float]
    """In half sides of the box."""
    outward: tuple[float, float, float]
    """From a tick to its label, in text sizes."""
    align: str


_EDGES = (
    _Edge((0, -1, -1), (0, -1.3, -0.4), "CENTER"),
    _Edge((1, 0, -1), (0.6, 0, -0.2), "LEFT"),
    _Edge((-1, -1, 0), (-0.45, -0.2, 0), "RIGHT"),
)


def make_parts(box: list[PlotAxis], names: Sequence[str], ink: Sequence[float]) -> list[Any]:
    """New objects, in no collection yet, for a box that is centred on the origin."""
    half = Vector([axis.length / 2 for axis in box])
    parts = [*_walls(box, half), *_labels(box, half, names)]
    for part in parts:
        part.color = ink
        part.visible_shadow = part.visible_diffuse = part.visible_glossy = False
    return parts


def _walls(box: list[PlotAxis], half: Vector) -> Iterator[Any]:
    for name, axes, side in _WALLS:
        mesh = bpy.data.meshes.new(name)
        write_mesh(mesh, wall(box, axes))
        give_materials(mesh, [UNLIT_COLORS])
        obj = bpy.data.objects.new(name, mesh)
        obj.location = Vector(side) * half
        yield obj


def _labels(box: list[PlotAxis], half: Vector, names: Sequence[str]) -> Iterator[Any]:
    size = max(half[:]) / 12
    for index, (axis, name, edge) in enumerate(zip(box, names, _EDGES, strict=True)):
        middle, outward = Vector(edge.middle) * half, Vector(edge.outward) * size
        letter, labels = "XYZ"[index], axis.labels()
        room = {
            "X": _CHARACTER_WIDTH * max(map(len, labels)),
            "Y": _LINE_HEIGHT / (math.cos(studio.AZIMUTH) * math.sin(studio.ELEVATION)),
            "Z": _LINE_HEIGHT / math.cos(studio.ELEVATION),
        }[letter]
        shown = _spaced_out(axis, room * size)
        for tick, label in zip(axis.ticks[shown], labels[shown], strict=True):
            at = middle + outward
            at[index] = axis.place(tick)
            yield _text(f"{letter} {label}", label, at, size, edge.align)
        past_the_labels = {
            "X": 3.2 * outward,
            "Y": (3 + max(map(len, labels))) * outward,
            "Z": outward + Vector((0, 0, half.z + 1.5 * size)),
        }[letter]
        yield _text(f"{letter} Name", name, middle + past_the_labels, 1.2 * size, edge.align)


def _spaced_out(axis: PlotAxis, room: float) -> slice:
    """The ticks that are that far apart: in step with zero if they can be, or else the two ends."""
    step, last = axis.ticks[1] - axis.ticks[0], len(axis.ticks) - 1
    stride = math.ceil(room / (step * axis.scale))
    first = round(-axis.ticks[0] / step) % stride
    return slice(first, None, stride) if first + stride <= last else slice(0, None, last)


def _text(name: str, body: str, at: Vector, size: float, align: str) -> Any:
    curve: Any = bpy.data.curves.new(name, "FONT")
    curve.body, curve.size, curve.align_x, curve.align_y = body, size, align, "CENTER"
    if font := _label_font(fills_overlaps=hasattr(curve, "fill_solver")):
        curve.font, curve.size = font, size * _FONT_SCALE
    give_materials(curve, [UNLIT_OBJECT_COLOR])
    obj = bpy.data.objects.new(name, curve)
    obj.location = at
    obj.rotation_euler = math.pi / 2 - studio.ELEVATION, 0, studio.AZIMUTH
    return obj


def _label_font(*, fills_overlaps: bool) -> Any:
    """A font of Blender's interface. In that of text objects, a 1 looks like an I.

    The strokes of Inter overlap, which an older Blender fills so that a 4 is a blot.
    """
    folder = bpy.utils.system_resource("DATAFILES", path="fonts")  # type: ignore[attr-defined]
    path = os.path.join(folder, "Inter.woff2" if fills_overlaps else "DejaVuSansMono.woff2")
    if not os.path.isfile(path):
        return None
    font = bpy.data.fonts.load(path, check_existing=True)
    if not font.packed_file:
        font.pack()  # the path is another one on the next machine
    return font


def face_camera(parts: Sequence[Any], camera: bpy.types.Object) -> None:
    for part in parts:
        if part.type == "FONT":
            part.constraints.new("COPY_ROTATION").target = camera
