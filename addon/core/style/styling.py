"""Puts colors, contour lines and wires on a finished surface."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..axes import ColorScale
from ..errors import GridformError, NothingToDraw
from ..mesh.mesh_data import COLOR, Attribute, MeshData
from ..mesh.solid import Solid
from ..printing.parts import Part
from ..round_numbers import round_step
from .coloring import tint
from .curves import Curves
from .tracing import Pen, contour_curves, section_curves, wire_curves
from .tubes import joined, tubes

MAX_CONTOURS = 1000
_AUTOMATIC_CONTOURS = 20  # at most, and at least 8
_INK, _PLAIN, _WHITE = (0.01, 0.01, 0.012, 1), (0.8, 0.8, 0.8, 1), (1, 1, 1, 1)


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
    values: Floats | None = None
    """For each vertex, what colors follow in place of z."""
    _lines: list[Curves] = field(default_factory=list)
    _colormap: tuple[str, float, float] | None = None

    def add_contours(self, step: float) -> float:
        """Lines every `step` of true height, or a round one if 0. Returns it, or 0 if flat."""
        low, high = self._own_range
        if low == high or not self.z_scale:
            return 0
        span = (high - low) / abs(self.z_scale)
        suited = float(np.ptp(self.z_range or 0)) / abs(self.z_scale)
        step = step or round_step(suited if suited > span / 2 else span, _AUTOMATIC_CONTOURS)
        if span > MAX_CONTOURS * step:
            raise GridformError(
                f"An interval of {step:g} gives over {MAX_CONTOURS:,} contour lines. "
                f"Use {round_step(span, MAX_CONTOURS):g} or more"
            )
        z_step = step * abs(self.z_scale)
        heights, origin = self._levelled(z_step)
        pen = self._pen("Use a larger contour interval")
        self._add(contour_curves(self._as_shown, heights, origin, z_step, pen))
        return step

    def add_wires(self, count: int, *, along_uvs: bool = True) -> None:
        trace = wire_curves if along_uvs else section_curves
        for curves in trace(self._as_shown, count, self._pen("Use fewer wires")):
            self._add(curves)

    def use_colormap(self, name: str, heights: tuple[float, float], *, reverse: bool) -> None:
        """`heights` are the true ones at its ends, unless they are equal."""
        low, high = (self.z_scale * height + self.z_offset for height in heights)
        if heights[0] == heights[1]:
            low, high = self.z_range or self._own_range
        self._colormap = (name, high, low) if reverse else (name, low, high)

    @property
    def color_scale(self) -> ColorScale | None:
        if not (self._colormap and self.z_scale):
            return None
        name, *ends = self._colormap
        return ColorScale(name, *((z - self.z_offset) / self.z_scale for z in ends))

    def finish(self, *, faces: bool, white: bool, smooth: bool) -> MeshData:
        """The surface's own vertices come first. Without `faces`, the lines take their colors."""
        lines = self._tubes
        if faces:
            needs_color = lines and COLOR not in self.surface.attributes
            mesh = self._painted(self.surface, _WHITE if white else _PLAIN if needs_color else None)
            mesh = joined([mesh, _colored(lines, _fill(lines, _INK))]) if lines else mesh
        elif lines:
            mesh = self._painted(lines, None)
        else:
            raise NothingToDraw("The wires are thicker than the surface. Use a smaller line width")
        attributes = {n: a for n, a in mesh.attributes.items() if smooth or n != "sharp_face"}
        return dataclasses.replace(mesh, attributes=attributes, smooth=smooth)

    def parts(self, *, faces: bool) -> list[Part]:
        """For a print: the surface, in the color of its middle height, and then its lines."""
        middle = np.array([sum(self._own_range) / 2])
        color = tuple(tint(middle, *self._colormap)[0].tolist()) if self._colormap else _PLAIN
        lines = [Part("Lines", _INK if faces else color, self._tubes)] if self._tubes else []
        return [Part("Surface", color, self.surface), *lines] if faces else lines

    @cached_property
    def _tubes(self) -> MeshData | None:
        if not self._lines:
            return None
        # Equal tubes would share points where they cross, which STL would merge.
        radii = [self._radius * (0.99 - 0.01 * n) for n in range(len(self._lines))]
        lines = tubes(self._lines, radii)
        return _scaled(lines, 1 / np.array(self.stretch)) if self.stretch else lines

    def _levelled(self, z_step: float) -> tuple[Floats, float]:
        """The heights to trace, and one of the levels to trace them at.

        Levels lie slightly high, so that a plain at one is outlined however it is rounded. That
        would also draw a ring where a surface only fades towards a level, as exp(-r^2) does.
        """
        (low, high), heights, level = self._own_range, self._heights, self.z_offset
        lift = 1e-4 * min(z_step, high - low)
        rounding = 5e-7 * max(abs(low), abs(high), abs(level))
        if not low < level < high:
            level += round((low - level) / z_step) * z_step
        at_most = [np.count_nonzero(heights <= level + up) for up in (rounding, lift, z_step)]
        faded, clear = np.diff(at_most)
        if faded <= clear / 100:
            return heights, level + lift
        is_crossed = low < level - rounding
        return heights if is_crossed else np.maximum(heights, level + 2 * lift), level

    def _painted(self, mesh: MeshData, plain: tuple[float, ...] | None) -> MeshData:
        if self._colormap:
            z = self._z if mesh is self.surface else mesh.positions[:, 2]
            return _colored(mesh, tint(z if self.values is None else self.values, *self._colormap))
        return _colored(mesh, _fill(mesh, plain)) if plain else mesh

    def _add(self, curves: Curves) -> None:
        if curves.links.size:
            self._lines.append(curves)

    def _pen(self, advice: str) -> Pen:
        so_far = len(self.surface.positions) + 4 * sum(each.uvs.shape[1] for each in self._lines)
        return Pen(self._radius, lambda points: self.check_size(so_far + 4 * points, advice))

    @cached_property
    def _as_shown(self) -> MeshData:
        return _scaled(self.surface, np.array(self.stretch)) if self.stretch else self.surface

    @cached_property
    def _z(self) -> Floats:
        return np.ascontiguousarray(self.surface.positions[:, 2])

    @property
    def _heights(self) -> Floats:
        """Without those of a base."""
        topology = self.surface.topology
        return self._z[: topology.top_vertex_count if isinstance(topology, Solid) else None]

    @cached_property
    def _own_range(self) -> tuple[float, float]:
        return float(self._heights.min()), float(self._heights.max())

    @cached_property
    def _radius(self) -> float:
        """From the width and depth alone, which a spike or an animation leaves as they are."""
        x, y, _ = self._as_shown.positions.T
        return max(float(np.ptp(x)), float(np.ptp(y))) * self.line_width / 2


def _scaled(mesh: MeshData, factors: Floats) -> MeshData:
    return dataclasses.replace(mesh, positions=(mesh.positions * factors).astype(np.float32))


def _fill(mesh: MeshData, color: tuple[float, ...]) -> Floats:
    return np.tile(np.array(color, np.float32), (len(mesh.positions), 1))


def _colored(mesh: MeshData, colors: Floats) -> MeshData:
    return dataclasses.replace(
        mesh, attributes=mesh.attributes | {COLOR: Attribute("POINT", colors)}
    )
