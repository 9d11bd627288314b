"""Puts colors, contour lines and wires on a finished surface."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .arrays import Floats
from .errors import GridformError
from .lines import Curves, Pen, contour_curves, joined, tubes, wire_curves
from .mesh import COLOR, Attribute, MeshData
from .round_numbers import round_step
from .solid import Solid
from .tint import tint

MAX_CONTOURS = 1000
_AUTOMATIC_CONTOURS = 20  # at most, and at least 8
_INK, _PLAIN, _WHITE = (0.01, 0.01, 0.012, 1), (0.8, 0.8, 0.8, 1), (1, 1, 1, 1)


@dataclass
class Dresser:
    """Collects the parts of a look for `finish`. z = `z_scale` * true height + `z_offset`."""

    surface: MeshData
    z_range: tuple[float, float] | None
    """The span of z that colors and the contour interval suit, if not the surface's own."""
    z_scale: float
    z_offset: float
    line_width: float
    """As a share of the surface's width."""
    check_size: Callable[[int, str], None]
    _lines: list[MeshData] = field(default_factory=list)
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
        # Slightly high, so that a plain at the height of a line is outlined, however it is rounded.
        origin = low - (low - self.z_offset) % z_step + 1e-4 * min(z_step, high - low)
        pen = self._pen("Use a larger contour interval")
        self._add(contour_curves(self.surface, origin, z_step, pen))
        return step

    def add_wires(self, count: int) -> None:
        for curves in wire_curves(self.surface, count, self._pen("Use fewer wires")):
            self._add(curves)

    def use_colormap(self, name: str, heights: tuple[float, float], *, reverse: bool) -> None:
        """`heights` are the true ones at its ends, unless they are equal."""
        low, high = (self.z_scale * height + self.z_offset for height in heights)
        if heights[0] == heights[1]:
            low, high = self.z_range or self._own_range
        self._colormap = (name, high, low) if reverse else (name, low, high)

    def finish(self, *, faces: bool, white: bool, smooth: bool) -> MeshData:
        """The surface's own vertices come first. Without `faces`, the lines take their colors."""
        parts = self._lines
        if faces:
            surface = self._painted(self.surface, _WHITE if white else _PLAIN if parts else None)
            parts = [surface, *(_colored(line, _fill(line, _INK)) for line in parts)]
        elif parts:
            parts = [self._painted(line, None) for line in parts]
        else:
            raise GridformError("The wires are thicker than the surface. Use a smaller line width")
        mesh = joined(parts) if len(parts) > 1 else parts[0]
        attributes = {n: a for n, a in mesh.attributes.items() if smooth or n != "sharp_face"}
        return dataclasses.replace(mesh, attributes=attributes, smooth=smooth)

    def _painted(self, mesh: MeshData, plain: tuple[float, ...] | None) -> MeshData:
        if self._colormap:
            return _colored(mesh, tint(mesh.positions[:, 2], *self._colormap))
        return _colored(mesh, _fill(mesh, plain)) if plain else mesh

    def _add(self, curves: Curves) -> None:
        # Equal tubes would share points where they cross, which STL would merge.
        line = tubes(curves, self._radius * (0.99 - 0.01 * len(self._lines)))
        if len(line.positions):
            self._lines.append(line)

    def _pen(self, advice: str) -> Pen:
        so_far = sum(len(part.positions) for part in (self.surface, *self._lines))
        return Pen(self._radius, lambda points: self.check_size(so_far + 4 * points, advice))

    @cached_property
    def _own_range(self) -> tuple[float, float]:
        topology = self.surface.topology
        top = topology.top_vertex_count if isinstance(topology, Solid) else None
        z = np.ascontiguousarray(self.surface.positions[:top, 2])
        return float(z.min()), float(z.max())

    @cached_property
    def _radius(self) -> float:
        """From the width and depth alone, which a spike or an animation leaves as they are."""
        x, y, _ = self.surface.positions.T
        return max(float(np.ptp(x)), float(np.ptp(y))) * self.line_width / 2


def _fill(mesh: MeshData, color: tuple[float, ...]) -> Floats:
    return np.tile(np.array(color, np.float32), (len(mesh.positions), 1))


def _colored(mesh: MeshData, colors: Floats) -> MeshData:
    return dataclasses.replace(
        mesh, attributes=mesh.attributes | {COLOR: Attribute("POINT", colors)}
    )
