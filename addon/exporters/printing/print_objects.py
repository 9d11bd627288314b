"""What each object gives a print: the parts of its build, or the mesh that Blender shows."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...blender.material_colors import base_color, hides_colors
from ...blender.mesh.evaluated import Evaluated, evaluate
from ...blender.scene.units import millimetres_per_unit
from ...core.arrays import Floats
from ...core.checksum import checksum
from ...core.errors import GridformError
from ...core.mesh.affine import maps
from ...core.mesh.mesh_data import MeshData
from ...core.printing import solids
from ...core.printing.bed import scale_for
from ...core.printing.colors import banded
from ...core.printing.model import Subject
from ...core.printing.parts import PLAIN, Part
from ...core.printing.shapes import Shape
from ...core.printing.soundness import Known, pairs_sides
from ...figure import limits
from ...generators.base import Built, Generator
from ...live import adjustments, hand_edits, objects, storage

PRINTABLE = "MESH", "FONT", "CURVE", "SURFACE"


class PrintObject:
    """One object, read as Object Mode shows it."""

    def __init__(self, obj: Any) -> None:
        with evaluate(obj, PRINTABLE) as shown:
            self.obj, self.name, self.warnings = obj, obj.name, shown.warnings
            self.has_faces = shown.has_faces
            if not self.has_faces:
                return
            self._positions = shown.positions
            self._known = _as_stated(obj, shown, self._positions) or _from_edges(shown)
            mesh = Shape(self._positions, shown.triangle_verts, obj.name)
            if self._known < Known.ONE_SHELL:
                mesh = mesh.compact(shown.corner_verts)
            self._matrix = (
                np.diag([*[millimetres_per_unit(bpy.context.scene)] * 3, 1]) @ shown.matrix
            )
        self.shape = mesh.transformed(self._matrix)
        """In the world, in millimetres."""
        self._leave_out_annotations()
        if (cut := limits.modifier_of(obj)) and cut.show_viewport:
            advice = f"To print all of it, turn off its {cut.name} modifier"
            self.warnings = [*self.warnings, f"{obj.name} is cut open by its figure. {advice}"]

    def subject(self, width: float, colors: int, bands: int) -> tuple[Subject, list[str]]:
        """With warnings. It is built again for a `width` of its own, unless that is 0, and with
        no `colors` it is one part.
        """
        is_resized = bool(width) and "print_width" in self._settings()
        if not (colors or is_resized):
            return Subject(self.name, [self.shape], self._known), []
        built, hindrance = self._built()
        if built and is_resized and not hindrance:
            built = self._resized(built, width)
        parts = built.parts(colors) if built and built.parts and colors else []
        warnings = []
        if hindrance and len(parts) > 1:
            warnings.append(f"{self.name} {hindrance}, so it prints in one color")
        if hindrance and is_resized:
            warnings.append(f"{self.name} {hindrance}, so the width scales its thicknesses too")

        if built and not hindrance and (is_resized or len(parts) > 1):
            every = map(solids.shape_of, parts or [Part(self.name, PLAIN, built.mesh)])
            matrix = self._matrix @ self._applied
            shapes = [shape.transformed(matrix) for shape in every if len(shape.triangles)]
            is_whole = not parts or parts[0].solid is built.mesh
            known = _from_build(built.mesh) if is_whole else Known.NOTHING
        else:
            shapes = [replace(self.shape, color=parts[0].color if parts else PLAIN)]
            known = self._known
        if len(shapes) == 1 and hides_colors(material := self.obj.active_material):
            shapes = [replace(shapes[0], color=base_color(material))]
        if colors and bands > 1:
            scale = built.color_scale if built else None
            reverse = bool(scale and scale.first > scale.last)
            shapes = banded(shapes, bands, scale.colormap if scale else "VIRIDIS", reverse=reverse)
        return Subject(self.name, shapes, known if len(shapes) == 1 else Known.NOTHING), warnings

    def _leave_out_annotations(self) -> None:
        if not storage.is_live(self.obj):
            return
        try:
            generator = storage.load(self.obj)
        except GridformError:  # the mesh of a newer Gridform is written as it is
            return
        if generator.for_print() == generator:
            return
        built, hindrance = self._built()
        if built and not hindrance:
            shape = solids.shape_of(Part(self.name, PLAIN, built.mesh))
            self.shape = shape.transformed(self._matrix @ self._applied)
            self._known = _from_build(built.mesh)
        else:
            warning = f"{self.name} {hindrance}, so its annotations print too. Turn them off"
            self.warnings = [*self.warnings, warning]

    def _settings(self) -> Sequence[str]:
        return list((storage.generator_type(self.obj) or Generator).settings())

    @property
    def _applied(self) -> Any:
        return np.array(adjustments.transform_of(self.obj.data), float)

    def _built(self) -> tuple[Built | None, str]:
        """The build of a live object, and why that cannot stand in for it, if it cannot."""
        if not storage.is_live(obj := self.obj):
            return None, ""
        try:
            generator = storage.load(obj)
            shown = built = objects.build(generator, objects.context_for(obj))
            if (printed := generator.for_print()) != generator:
                built = objects.build(printed, objects.context_for(obj))
        except GridformError as error:
            return None, f"cannot be built again ({error})"
        if obj.data.shape_keys or any(modifier.show_viewport for modifier in obj.modifiers):
            return built, "has modifiers or shape keys"
        if objects.is_busy(obj):
            return built, "is not in Object Mode"
        if hand_edits.is_edited_now(obj):
            return built, "was edited by hand"
        is_finished = generator.dissolve_flat or generator.merge_distance
        if not (is_finished or self._has_points(shown.mesh.positions)):
            return built, "needs a Rebuild"
        return built, ""

    def _has_points(self, made: Floats) -> bool:
        if len(made) != len(self._positions):
            return False
        is_same = np.array_equal(self._applied, np.eye(4)) and np.array_equal(made, self._positions)
        return is_same or maps(self._applied, made, self._positions)

    def _resized(self, built: Built, width: float) -> Built:
        """With the `print_width` that makes it `width` along X, however it is turned."""
        stretch = np.linalg.norm((self._matrix @ self._applied)[:3, 0])
        own = np.ptp(built.mesh.positions[:, 0]) * stretch * scale_for([self.shape], width)
        generator: Any = storage.load(self.obj)
        resized = replace(generator, print_width=float(own))
        return objects.build(resized, objects.context_for(self.obj))


def _from_build(mesh: MeshData) -> Known:
    return Known.FACING_OUTWARDS if mesh.is_one_shell else Known.NOTHING


def _as_stated(obj: Any, shown: Evaluated, positions: Floats) -> Known:
    """What still holds of a build that `is_one_shell`. Moved points may turn it inside out."""
    if obj.type != "MESH" or not (record := obj.data.gridform).one_shell:
        return Known.NOTHING
    built = json.loads(record.checksums or "{}")
    counts = len(positions), len(shown.mesh.polygons)
    if counts != (built.get("#vertices"), built.get("#faces")):
        return Known.NOTHING
    if record.one_shell != str(checksum(shown.corner_verts)):
        return Known.NOTHING
    is_mirrored = adjustments.transform_of(obj.data).determinant() <= 0
    is_moved = is_mirrored or built.get("position") != checksum(positions)
    return Known.ONE_SHELL if is_moved else Known.FACING_OUTWARDS


def _from_edges(shown: Evaluated) -> Known:
    """Blender's edges say nothing of diagonals, which two faces may share."""
    is_closed = shown.is_triangulated and pairs_sides(
        shown.triangle_verts, shown.corner_edges, len(shown.mesh.edges)
    )
    return Known.CLOSED if is_closed else Known.NOTHING
