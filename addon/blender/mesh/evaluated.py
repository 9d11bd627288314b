"""Reading an object as Object Mode shows it, with its modifiers applied."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy
import numpy as np

from ...core.arrays import Array, Floats, Ints, row_blocks
from ...core.buffers.packing import Drawable
from ...core.buffers.vertex_layout import VertexAttribute
from ...core.errors import GridformError
from ...core.grid import DIAGONAL
from ...core.mesh.mesh_data import Attribute
from ...core.mesh.rim import at_next_corner
from ..material_colors import base_color, hides_colors
from .layers import is_numeric, read_face_starts, read_field, read_layer
from .tangents import corner_tangents

_ROUNDING = 1e-4


@contextlib.contextmanager
def evaluate(obj: Any, types: Sequence[str] = ("MESH",)) -> Iterator["Evaluated"]:
    if not isinstance(obj, bpy.types.Object) or obj.type not in types:
        raise GridformError(f"{getattr(obj, 'name', obj)} is not a mesh object")
    with _object_mode(obj):
        depsgraph = bpy.context.evaluated_depsgraph_get()
        shown: Any = obj.evaluated_get(depsgraph)
        is_derived = obj.modifiers or obj.data.shape_keys or obj.parent or obj.constraints
        if is_derived and not shown.is_evaluated:
            raise GridformError(
                f"{obj.name} is disabled in viewports or outside the view layer, "
                "so Blender does not apply its modifiers or place it"
            )
        has_instances = obj.type == "MESH" and any(  # a curve's own mesh is listed as one
            entry.is_instance and entry.parent == shown for entry in depsgraph.object_instances
        )
        try:
            warnings = (
                ["Instances are left out. Realize them to export them"] if has_instances else []
            )
            yield Evaluated(shown, shown.to_mesh(), warnings)
        finally:
            shown.to_mesh_clear()


@contextlib.contextmanager
def _object_mode(obj: Any) -> Iterator[None]:
    """Other modes leave modifiers out, as Edit Mode does a Boolean, or hold sculpting back."""
    mode, objects = obj.mode, bpy.context.view_layer.objects
    may_differ = obj.modifiers or obj.data.shape_keys or mode == "SCULPT"
    if mode == "OBJECT" or not may_differ or not obj.visible_get():
        yield
        return
    active, objects.active = objects.active, obj
    bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        bpy.ops.object.mode_set(mode=mode)
        objects.active = active


@dataclass
class Evaluated:
    obj: Any
    mesh: Any
    warnings: list[str]

    @property
    def matrix(self) -> Floats:
        # Only evaluation brings matrix_world up to date.
        matrix = np.array(self.obj.matrix_world if self.obj.is_evaluated else self.obj.matrix_basis)
        if not np.isfinite(matrix).all():
            raise GridformError(f"The transform of {self.obj.name} is not made of finite numbers")
        return matrix.astype(float)

    @property
    def positions(self) -> Floats:
        return self._layer("position")

    @cached_property
    def corner_verts(self) -> Ints:
        return self._layer(".corner_vert") if self.has_faces else np.empty(0, np.int32)

    @cached_property
    def corner_edges(self) -> Ints:
        return self._layer(".corner_edge") if self.has_faces else np.empty(0, np.int32)

    @property
    def triangles(self) -> Ints:
        """(triangles, 3) corners, as Blender itself splits the faces."""
        return read_field(self.mesh.loop_triangles, "loops", np.uint32, 3)

    @property
    def triangle_verts(self) -> Ints:
        """(triangles, 3) vertices."""
        if self.is_triangulated:
            return self.corner_verts.reshape(-1, 3)
        found = self.triangles.view(np.int32)
        for rows in row_blocks(len(found), 3):  # in place, as fresh memory is slow to touch
            self.corner_verts.take(found[rows], out=found[rows], mode="clip")
        return found

    @property
    def is_triangulated(self) -> bool:
        return len(self.mesh.loops) == 3 * len(self.mesh.polygons)

    @cached_property
    def faces_at_edges(self) -> Ints:
        """(edges,) how many faces meet at each."""
        return np.bincount(self.corner_edges, minlength=len(self.mesh.edges))

    @property
    def has_faces(self) -> bool:
        return len(self.mesh.polygons) > 0

    @property
    def has_hidden_colors(self) -> bool:
        """Whether it has a color attribute that none of its materials shows."""
        materials = [slot.material for slot in self.obj.material_slots]
        return bool(self.mesh.color_attributes and materials and all(map(hides_colors, materials)))

    def drawable(self, fields: Sequence[VertexAttribute], *, wireframe: bool) -> Drawable:
        """It has an attribute for each of `fields`, but for optional ones that the mesh lacks."""
        mesh, name = self.mesh, self.obj.name
        if not len(mesh.edges):
            raise GridformError(". ".join([f"{name} has no faces or edges", *self.warnings]))
        attributes = {
            f.name: found for f in fields if (found := self._attribute(f, fields)) is not None
        }
        if not attributes:
            raise GridformError(f"{name} has none of the attributes in the layout")
        starts = read_face_starts(mesh).view(np.int32)
        ends = np.append(starts, len(mesh.loops))[1:]
        corner_verts, lines = self.corner_verts, None
        if wireframe or not self.has_faces:
            loose_ends = self._layer(".edge_verts")[self.faces_at_edges == 0]
            corner_verts = np.append(corner_verts, loose_ends)
            loose_lines = len(mesh.loops) + np.arange(loose_ends.size).reshape(-1, 2)
            lines = np.vstack([self._face_outlines(starts), loose_lines])
        return Drawable(
            name=name,
            attributes=attributes,
            corner_verts=corner_verts,
            face_sizes=ends - starts,
            triangles=self.triangles,
            lines=lines,
            matrix=self.matrix,
            base_color=base_color(self.obj.active_material),
        )

    def _layer(self, name: str) -> Array:
        return read_layer(self.mesh.attributes[name])

    def _face_outlines(self, starts: Ints) -> Ints:
        """(edges, 2) corners: each edge of a face once, but for the diagonals of a grid."""
        corners = np.arange(len(self.mesh.loops))
        following = at_next_corner(corners, starts)
        first = np.zeros(len(self.mesh.edges), np.intp)
        first[self.corner_edges] = corners
        drawn = self.faces_at_edges > 0
        marks = self.mesh.attributes.get(DIAGONAL)
        if marks and (marks.domain, marks.data_type) == ("EDGE", "BOOLEAN"):
            outlines = drawn & ~read_layer(marks)
            drawn = outlines if outlines.any() else drawn
        return np.column_stack([first[drawn], following[first[drawn]]])

    def _attribute(
        self, field: VertexAttribute, fields: Sequence[VertexAttribute]
    ) -> Attribute | None:
        if field.role == "normal" and self.has_faces:
            return self._normals()
        if field.role == "tangent":
            return self._tangents(field, fields)
        layer = self._find_layer(field)
        if layer is not None and self._can_export(layer):
            values = read_layer(layer)
            if field.role in ("color", "uv") and self.obj.modifiers:  # Bevel makes 1.000001 of a 1
                inside = values.clip(0, 1)
                values = np.where(abs(values - inside) < _ROUNDING, inside, values)
            return Attribute(layer.domain, values)
        if field.optional:
            return None
        if field.name == "material_index" and self.has_faces:  # Blender omits it if all 0
            return Attribute("FACE", np.zeros(len(self.mesh.polygons), np.int32))
        usable = [a.name for a in self.mesh.attributes if a.name[0] != "." and self._can_export(a)]
        lack = {"normal": "faces, so no normals", "color": "color attribute", "uv": "UV map"}
        raise GridformError(
            f"{self.obj.name} has no {lack.get(field.role, f'vertex attribute {field.name!r}')}. "
            f"Its attributes are {', '.join(sorted(usable))}"
        )

    def _tangents(
        self, field: VertexAttribute, fields: Sequence[VertexAttribute]
    ) -> Attribute | None:
        """For the UV map that the layout's `uv` has."""
        uv = next((each for each in fields if each.role == "uv"), field._replace(name="uv"))
        if self.has_faces and (layer := self._find_layer(uv)):
            domain, normals = self._normals()
            if domain == "FACE":
                normals = normals.repeat(
                    read_field(self.mesh.polygons, "loop_total", np.uint32, 1).astype(int), 0
                )
            elif domain == "POINT":
                normals = normals[self.corner_verts]
            return Attribute("CORNER", corner_tangents(self.mesh, layer.name, normals))
        if field.optional:
            return None
        raise GridformError(f"{self.obj.name} needs faces and a UV map to have tangents")

    def _find_layer(self, field: VertexAttribute) -> Any:
        """For `color` and `uv`: the layer of that very name, or else the one that renders."""
        mesh, name = self.mesh, field.name
        if field.role == "color":
            colors = mesh.color_attributes
            default = colors.get(mesh.attributes.default_color_name)
            return colors.get(name) or default or next(iter(colors), None)
        if field.role == "uv":
            maps = sorted(mesh.uv_layers, key=lambda uv: (uv.name != name, not uv.active_render))
            return mesh.attributes.get(maps[0].name) if maps else None
        return None if field.role == "normal" else mesh.attributes.get(field.role or name)

    def _can_export(self, layer: Any) -> bool:
        domains = ("POINT", "FACE", "CORNER") if self.has_faces else ("POINT", "EDGE")
        return is_numeric(layer) and layer.domain in domains

    def _normals(self) -> Attribute:
        """On the coarsest domain that has them all, since corners outnumber the others."""
        mesh = self.mesh
        domain: Any = "CORNER" if mesh.has_custom_normals else mesh.normals_domain
        source = {"POINT": "vertex", "FACE": "polygon", "CORNER": "corner"}[domain]
        normals = read_field(getattr(mesh, f"{source}_normals"), "vector", np.float32, 3)
        # Where faces have no area or cancel out, a normal may be zero. Custom ones may be long.
        squares = np.einsum("ij,ij->i", normals, normals)
        wrong = np.flatnonzero(~(np.abs(squares - 1) < 1e-4))
        lengths = np.sqrt(squares[wrong, None])
        is_usable = np.isfinite(lengths) & (lengths > 1e-12)
        normals[wrong] = np.where(
            is_usable, normals[wrong] / np.where(is_usable, lengths, 1), (0, 0, 1)
        )
        return Attribute(domain, normals)
