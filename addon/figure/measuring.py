"""The true values that an object of a figure reaches at one frame."""

import contextlib
import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any

from ..blender.mesh.layers import read_face_starts, read_layer
from ..core.arrays import Floats, extremes
from ..core.errors import GridformError
from ..core.mesh import cropping
from ..core.mesh.affine import moved
from ..core.mesh.mesh_data import Faces, MeshData
from ..generators import Generator
from ..generators.base import Built
from ..live import adjustments, objects, storage
from . import limits, outline
from .box import Range
from .contents import Meaning, to_figure

Extents = list[Range]
"""Lowest and highest x, y and z. Empty if there is nothing to measure."""


def union(all_extents: Iterable[Extents]) -> Extents:
    by_axis = zip(*filter(None, all_extents), strict=True)
    return [(min(low for low, _ in axis), max(high for _, high in axis)) for axis in by_axis]


def now(obj: Any, generator: Generator, depsgraph: Any) -> Extents:
    if _is_plain(obj, generator, depsgraph):
        return of_mesh(obj)
    return of_build(obj, bare(generator), depsgraph, None)


def of_build(
    obj: Any, generator: Any, depsgraph: Any, frame: int | None, scales: tuple[float, ...] = ()
) -> Extents:
    built = build(obj, generator, depsgraph, frame, scales)
    return of_points(obj, built.mesh.positions) if built else []


def build(
    obj: Any, generator: Any, depsgraph: Any, frame: int | None, scales: tuple[float, ...] = ()
) -> Built | None:
    context = objects.context_for(obj, depsgraph)
    context = dataclasses.replace(
        context, frame=frame, scales=scales, color_span=(), may_be_empty=True, is_measured=True
    )
    try:
        return objects.build(generator, context)
    except GridformError:
        return None


def of_mesh(obj: Any) -> Extents:
    if not len(obj.data.vertices) or obj.data.is_editmode:
        return []
    return of_points(obj, _built_points(obj.data))


def of_mesh_within(obj: Any, ends: Sequence[Sequence[float]]) -> Extents:
    """Of a plot's mesh, as it would be if it were cut at these `ends` of x, y and z."""
    mesh, cuts = obj.data, []
    if not len(mesh.polygons):
        return of_mesh(obj)
    for index, (axis, (low, high)) in enumerate(zip(Meaning(obj).axes, ends, strict=True)):
        if low < high and axis.scale:
            first, last = sorted((end - axis.offset) / axis.scale for end in (low, high))
            cuts.append((index, first, last))
        elif low < high and not low <= axis.offset <= high:
            return []
    faces = Faces(read_layer(mesh.attributes[".corner_vert"]), read_face_starts(mesh))
    return of_points(obj, cropping.points_within(MeshData(_built_points(mesh), faces), cuts))


def as_shown(obj: Any, depsgraph: Any) -> Extents:
    """As Blender has evaluated it."""
    shown = obj.evaluated_get(depsgraph)
    if shown.type == "MESH" and not len(shown.data.vertices) and not obj.modifiers:
        return []
    corners = outline.corners_of(shown)
    if not corners.any() and limits.modifier_of(obj):  # none of it is left
        return []
    return of_points(obj, moved(corners, to_figure(obj, depsgraph)))


def reads_mesh(obj: Any, depsgraph: Any) -> bool:
    """Whether a plot is measured by its mesh, and not by a build with no lines and no scales."""
    if obj.data.gridform.error:  # a rebuild may put that right
        return True
    with contextlib.suppress(GridformError):
        return _is_plain(obj, storage.load(obj.evaluated_get(depsgraph)), depsgraph)
    return True


def bare(generator: Any) -> Any:
    return generator.bare() if hasattr(generator, "bare") else generator


def _is_plain(obj: Any, generator: Generator, depsgraph: Any) -> bool:
    if bare(generator) != generator or not adjustments.transform_of(obj.data).is_identity:
        return False
    context = objects.context_for(obj, depsgraph)
    measured = dataclasses.replace(context, scales=(), is_measured=True)
    return generator.inputs(context) == generator.inputs(measured)


def _built_points(mesh: Any) -> Floats:
    """Its vertices, without any transform that has been applied to them."""
    to_build = adjustments.transform_of(mesh).inverted_safe()
    points = read_layer(mesh.attributes["position"])
    return points if to_build.is_identity else moved(points, to_build)


def of_points(obj: Any, points: Floats) -> Extents:
    if not len(points):
        return []
    found = []
    for ends, (_, scale, offset) in zip(
        extremes(points).T.tolist(), Meaning(obj).axes, strict=True
    ):
        low, high = sorted(offset + scale * end for end in ends)
        found.append((low, high))
    return found
