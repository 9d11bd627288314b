"""Puts colors, contour lines and wires on a finished surface."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, extremes
from ..axes import ColorScale
from ..errors import NothingToDraw
from ..mesh.cut_lattice import CutLattice
from ..mesh.mesh_data import COLOR, Attribute, Faces, MeshData
from ..mesh.solid import Solid
from ..printing.parts import Part
from . import levels
from .attribute_names import TRANSPARENCY, VALUE
from .coloring import tint
from .curves import Curves
from .joining import joined
from .quantities import Quantity
from .tracing import Pen, contour_curves, section_curves, wire_curves
from .tubes import tubes

Color = tuple[float, ...]

_INK, _PLAIN, _WHITE = (0.01, 0.01, 0.012, 1), (0.8, 0.8, 0.8, 1), (1, 1, 1, 1)
_FLOAT32_LENGTHS = 1e-5, 1e5  # it must hold their sixth powers
_FLOAT32_REACH = 1e4  # in radii from the origin, where it still resolves a thousandth of one
_FLOOR_RISE = 1  # in radii. Where lines coincide on the floor, that from higher up lies on top
_CONSTANT = 1e-4  # of its size. A quantity that varies by less has only rounding to trace


class _Line(NamedTuple):
    curves: Curves
    color: Color | None = None
    """If it has one of its own."""


@dataclass
class Styler:
    """Collects the parts of a look for `finish`. z = `z_scale` * true height + `z_offset`."""

    surface: MeshData
    z_range: tuple[float, float] | None
    """The span of z that colors and the contour interval suit, if not the surface's own."""
    z_scale: float
    z_offset: float
    line_width: float
    """As a share of the surface's width."""
    check_size: Callable[[int, str], None]
    stretch: tuple[float, ...] = ()
    """How x, y and z will be scaled for display. Lines are made to look round after that."""
    quantity: Quantity | None = None
    """What colors and contours follow in place of height."""
    color: Color | None = None
    """Of the whole surface, if it has no colormap."""
    held: tuple[float, ...] = ()
    """True values that colors and the contour interval suit as well."""
    _lines: list[_Line] = field(default_factory=list)
    _projected: list[MeshData] = field(default_factory=list)
    _colormap: tuple[str, float, float] | None = None

    def add_contours(self, step: float, color: Color | None = None) -> float:
        """Lines every `step` of true value, or a round one if 0. Returns it, or 0 if flat."""
        (scale, offset), values = self._from_true, self._values[: self._top_count]
        suited, (low, high) = self._suited_range, self._own_range
        if low == high or not scale:
            return 0
        if self.quantity and self.quantity.is_cyclic:
            sines, step = levels.angle_levels(values, step)
            for each in sines:
                self._trace(each, 0, 4, color)
            return step
        if self.quantity:  # towards a singularity, the lines would have no end
            low, high = max(low, min(suited)), min(high, max(suited))
            if high - low <= _CONSTANT * max(map(abs, suited)):
                return 0
            values = values.clip(low, high)
        step = levels.interval(step, (high - low) / abs(scale), float(np.ptp(suited)) / abs(scale))
        own_step = step * abs(scale)
        self._trace(*levels.levelled(values, (low, high), offset, own_step), own_step, color)
        return step

    def project_lines(self, drop: float) -> None:
        """Repeat the lines so far, in the surface's colors, a true `drop` below its lowest z."""
        lowest = min([float(self._z.min()), *(self.z_range or ())]) - drop * abs(self.z_scale)
        floor = lowest * (self.stretch[2] if self.stretch else 1) + self._radius
        bottom, top = self._box[:, 2].tolist()
        rise = _FLOOR_RISE * self._radius / (top - bottom or 1)
        for curves, _ in self._lines:
            self._pen("Use a larger contour interval").check(curves.points.shape[1])
            points, normals = curves.points.copy(), np.zeros_like(curves.points)
            points[2], normals[2] = floor + rise * (points[2] - bottom), 1
            flat = self._tubes_of([curves._replace(points=points, normals=normals)])
            self._projected.append(self._painted(flat, self._values_on(curves), self.color or _INK))

    def add_wires(self, count: int, *, along_uvs: bool = True) -> None:
        self._spell_out()
        trace = wire_curves if along_uvs else section_curves
        self._add(trace(self._as_shown, count, self._pen("Use fewer wires")))

    def use_colormap(self, name: str, ends: tuple[float, float], *, reverse: bool) -> None:
        """`ends` are the true values at its ends, unless they are equal."""
        scale, offset = self._from_true
        low, high = (scale * end + offset for end in ends)
        if ends[0] == ends[1] or (self.quantity and self.quantity.is_cyclic):
            low, high = self._suited_range
        self._colormap = (name, high, low) if reverse else (name, low, high)

    @property
    def color_scale(self) -> ColorScale | None:
        (scale, offset), quantity = self._from_true, self.quantity
        if not (self._colormap and scale):
            return None
        name, *ends = self._colormap
        first, last = ((end - offset) / scale for end in ends)
        if quantity:
            return ColorScale(name, first, last, quantity.name, quantity.is_cyclic)
        return ColorScale(name, first, last)

    def finish(self, *, faces: bool, white: bool, smooth: bool) -> MeshData:
        """The surface's own vertices come first. Without `faces`, the lines take their colors."""
        parts = [self._colored_lines(faces=faces), *self._projected] if self._lines else []
        if faces:
            layers = self.surface.attributes
            needs_color = (parts or TRANSPARENCY in layers) and COLOR not in layers
            plain = _WHITE if white else self.color or (_PLAIN if needs_color else None)
            values = self._values if self._colormap or self.quantity else None
            parts.insert(0, self._painted(self.surface, values, plain))
        elif parts:  # with no surface to match, Blender's own normals will do
            parts[0] = dataclasses.replace(parts[0], normals=None)
        else:
            raise NothingToDraw("The wires are thicker than the surface. Use a smaller line width")
        mesh = joined(parts) if len(parts) > 1 else parts[0]
        attributes = {n: a for n, a in mesh.attributes.items() if smooth or n != "sharp_face"}
        return dataclasses.replace(mesh, attributes=attributes, smooth=smooth)

    def parts(self, *, faces: bool) -> list[Part]:
        """For a print: the surface, in the color of its middle value, and then its lines."""
        middle = np.array([sum(self._own_range) / 2])
        color = self.color or _PLAIN
        if self._colormap:
            color = tuple(tint(middle, *self._colormap)[0].tolist())
        lines = [Part("Lines", _INK if faces else color, self._tubes)] if self._lines else []
        return [Part("Surface", color, self.surface), *lines] if faces else lines

    def _colored_lines(self, *, faces: bool) -> MeshData:
        lines, has_own = self._tubes, any(line.color for line in self._lines)
        sizes = [4 * len(line.curves.uvs) for line in self._lines]
        values = None if faces else lines.positions[:, 2]
        if self.quantity:
            values = np.concatenate([self._values_on(line.curves) for line in self._lines])
        if faces:
            inks = np.array([line.color or _INK for line in self._lines], np.float32)
            by_ring = np.tile(inks, 4).repeat([size // 4 for size in sizes], axis=0)  # 4x quicker
            return _with(self._valued(lines, values), COLOR, by_ring.reshape(-1, 4))
        lines = self._painted(lines, values, self.color or (_PLAIN if has_own else None))
        for line, size, end in zip(self._lines, sizes, np.cumsum(sizes), strict=True):
            if line.color:
                lines.attributes[COLOR].values[end - size : end] = line.color
        return lines

    @cached_property
    def _tubes(self) -> MeshData:
        return self._tubes_of([line.curves for line in self._lines])

    def _tubes_of(self, curves: list[Curves]) -> MeshData:
        # Equal tubes would share points where they cross, which STL would merge.
        sizes = [size for each in curves for size in each.family_sizes if size]
        radii = (self._radius * (0.99 - 0.01 * np.arange(len(sizes)))).repeat(sizes)
        scales = [1 / factor for factor in self.stretch or (1, 1, 1)]
        return tubes(curves, radii, scales, with_normals=bool(self.surface.normals))

    def _painted(self, mesh: MeshData, values: Floats | None, plain: Color | None) -> MeshData:
        mesh = self._valued(mesh, values)
        if self._colormap and values is not None:
            return _with(mesh, COLOR, tint(values, *self._colormap))
        return _with(mesh, COLOR, _fill(mesh, plain)) if plain else mesh

    def _valued(self, mesh: MeshData, values: Floats | None) -> MeshData:
        return _with(mesh, VALUE, values) if self.quantity and values is not None else mesh

    def _values_on(self, curves: Curves) -> Floats:
        """For each vertex of their tubes."""
        is_cyclic = bool(self.quantity and self.quantity.is_cyclic)
        return curves.carried(self._values, is_cyclic=is_cyclic).astype(np.float32).repeat(4)

    def _trace(self, values: Floats, origin: float, step: float, color: Color | None) -> None:
        self._spell_out()
        pen = self._pen("Use a larger contour interval")
        self._add(contour_curves(self._as_shown, values, origin, step, pen), color)

    def _spell_out(self) -> None:
        """Each kind of line reads the arrays of its topology, and so does `finish`."""
        if isinstance(topology := self.surface.topology, CutLattice):
            self.surface = dataclasses.replace(self.surface, topology=Faces.of(topology))

    def _add(self, curves: Curves, color: Color | None = None) -> None:
        if len(curves.following):
            self._lines.append(_Line(curves, color))

    def _pen(self, advice: str) -> Pen:
        so_far = sum(len(mesh.positions) for mesh in (self.surface, *self._projected))
        so_far += 4 * sum(line.curves.points.shape[1] for line in self._lines)
        return Pen(self._radius, lambda points: self.check_size(so_far + 4 * points, advice))

    @cached_property
    def _as_shown(self) -> MeshData:
        """In float32, which is quicker, if that has the range and the precision for its lines."""
        (least, most), reach = _FLOAT32_LENGTHS, abs(self._box).max()
        is_usual = self._radius > least and reach < min(most, _FLOAT32_REACH * self._radius)
        factors = np.array(self.stretch or (1, 1, 1), np.float32 if is_usual else np.float64)
        points = np.multiply(self.surface.positions.T, factors[:, None], order="C")
        return dataclasses.replace(self.surface, positions=points.T)

    @cached_property
    def _box(self) -> Floats:
        """(2, 3) its least and greatest x, y and z, as displayed."""
        return extremes(self.surface.positions) * (self.stretch or 1)

    @cached_property
    def _z(self) -> Floats:
        return np.ascontiguousarray(self.surface.positions[:, 2])

    @property
    def _top_count(self) -> int | None:
        """Of the vertices that are not those of a base, if it has one."""
        topology = self.surface.topology
        return topology.top_vertex_count if isinstance(topology, Solid) else None

    @cached_property
    def _values(self) -> Floats:
        """What colors follow, for each vertex. A base has a quantity of zero."""
        if not self.quantity:
            return self._z
        values, topology = self.quantity.values[: self._top_count], self.surface.topology
        if isinstance(topology, Solid) and len(values) < topology.top_vertex_count:
            values = np.append(values, values[topology.outline.pinches[:, 0]])
        return np.pad(values, (0, len(self.surface.positions) - len(values)))

    @property
    def _from_true(self) -> tuple[float, float]:
        """The scale and offset from true values to `_values`."""
        return (1, 0) if self.quantity else (self.z_scale, self.z_offset)

    @property
    def _suited_range(self) -> tuple[float, float]:
        own = self.quantity.range if self.quantity else self.z_range or self._own_range
        if not self.held:
            return own
        scale, offset = self._from_true
        ends = *own, *(scale * value + offset for value in self.held)
        return min(ends), max(ends)

    @cached_property
    def _own_range(self) -> tuple[float, float]:
        top = self._values[: self._top_count]
        return float(top.min()), float(top.max())

    @cached_property
    def _radius(self) -> float:
        """From the width and depth alone, which a spike or an animation leaves as they are."""
        return float(np.ptp(self._box[:, :2], axis=0).max()) * self.line_width / 2


def _fill(mesh: MeshData, color: Color) -> Floats:
    return np.tile(np.array(color, np.float32), (len(mesh.positions), 1))


def _with(mesh: MeshData, name: str, values: Floats) -> MeshData:
    layer = Attribute("POINT", values)
    return dataclasses.replace(mesh, attributes=mesh.attributes | {name: layer})
