"""Reference grids."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..blender.materials import VERTEX_COLORS
from ..core import grid
from ..settings.kinds import Choice, Number, declare
from .base import BuildContext, Built, Generator

_STYLES = {
    "LINES": ("Lines", "One edge for each line"),
    "LATTICE": ("Lattice", "Edges that share a vertex at each crossing"),
    "QUADS": ("Quads", "One face for each cell"),
    "TRIANGLES": ("Triangles", "Two faces for each cell"),
    "PAPER": ("Graph Paper", "Light faces ruled with dark lines, which show in renders"),
}
_PLANES = {
    "XY": ("XY", "A floor, facing up"),
    "XZ": ("XZ", "A wall, facing the front view"),
    "YZ": ("YZ", "A wall, facing the right view"),
}
_DIRECTIONS = {
    "BOTH": ("Both", "Lines along both axes of the plane"),
    "FIRST": ("First Axis", "Only the lines that run along the first axis of the plane"),
    "SECOND": ("Second Axis", "Only the lines that run along the second axis of the plane"),
}
_COLORS = {
    "NONE": ("None", "No colors"),
    "AXES": ("Axes", "Red, green or blue lines through the origin, and the rest grey"),
    "UV": ("UV", "Red and green run from 0 to 1 across the grid"),
}


@dataclass(frozen=True, kw_only=True)
class Grid(Generator):
    """Add a reference grid of lines or faces."""

    kind = "grid"
    display_name = "Reference Grid"
    icon = "MESH_GRID"

    style: str = declare(Choice("Style", "What the grid is made of", "PAPER", options=_STYLES))
    directions: str = declare(
        Choice(
            "Directions",
            "Which lines to draw",
            "BOTH",
            options=_DIRECTIONS,
            when=lambda holder: holder.style == "LINES",
        )
    )
    plane: str = declare(Choice("Plane", "The plane that it lies in", "XY", options=_PLANES))
    size: tuple[float, float] = declare(
        Number(
            "Size",
            "Length along each axis of the plane",
            (2.0, 2.0),
            min=1e-6,
            soft_min=0.01,
            subtype="XYZ_LENGTH",
            parts=("U", "V"),
        )
    )
    cells: tuple[int, int] = declare(
        Number(
            "Cells",
            "Number of cells along each axis of the plane",
            (10, 10),
            min=1,
            soft_max=1024,
            parts=("U", "V"),
            when=lambda holder: not holder.spacing,
        )
    )
    spacing: float = declare(
        Number(
            "Spacing",
            "Side of a cell, for as many whole cells as fit the size. Zero uses the cell counts",
            0.0,
            min=0,
            subtype="DISTANCE",
        )
    )
    line_width: float = declare(
        Number(
            "Line Width",
            "Make the lines real strips of this width, since bare edges do not render. "
            "On graph paper, zero picks a width that suits the cells",
            0.0,
            min=0,
            soft_max=0.1,
            subtype="DISTANCE",
        )
    )
    colors: str = declare(Choice("Colors", "How to color the grid", "NONE", options=_COLORS))
    major_every: int = declare(
        Number(
            "Major Every",
            "Cells from one stronger line to the next, counted from the origin. Zero for none",
            5,
            min=0,
            soft_max=20,
            when=lambda holder: holder.colors == "AXES",
        )
    )

    def build(self, context: BuildContext) -> Built:
        context.check_size(self._vertex_count(), "Use fewer cells")
        plan, triangles = self._plan(), self.style == "TRIANGLES"
        if self._strip_width:
            mesh = plan.strips(self._strip_width, filled=self._has_faces, triangles=triangles)
        elif self._has_faces:
            mesh = plan.faces(triangles=triangles)
        else:
            mesh = plan.separate_lines() if self.style == "LINES" else plan.joined_lines()
        is_colored = plan.uv_colors or plan.palette is not None
        return Built(mesh, (VERTEX_COLORS,) * is_colored, () if self._strip_width else self._advice)

    @property
    def _advice(self) -> tuple[str, ...]:
        """For lines that have no width."""
        if not self._has_faces:
            return ("Bare edges do not render. Give the lines a width to see them.",)
        if self.colors == "AXES":
            return ("The colors fade across a cell. Give the lines a width for crisp axes.",)
        return ()

    @property
    def _strip_width(self) -> float:
        if self.line_width or self.style != "PAPER":
            return self.line_width
        return min(size / cells for size, cells in self._sides()) / 16

    @property
    def _has_faces(self) -> bool:
        return self.style in {"QUADS", "TRIANGLES", "PAPER"}

    @property
    def _drawn(self) -> tuple[bool, bool]:
        """Whether there are lines at each u, which run along the second axis, and at each v."""
        directions = self.directions if self.style == "LINES" else "BOTH"
        return directions != "FIRST", directions != "SECOND"

    def _sides(self) -> list[tuple[float, int]]:
        """Length and cell count along each axis."""
        if not self.spacing:
            return list(zip(self.size, self.cells, strict=True))
        step = 2 if self.colors == "AXES" else 1  # lines then lie whole spacings from the axes
        fitting = (math.floor(size / self.spacing * (1 + 1e-6)) for size in self.size)
        counts = (max(1, count - count % step) for count in fitting)
        return [(count * self.spacing, count) for count in counts]

    def _vertex_count(self) -> int:
        counts = [cells + 1 + (self.colors == "AXES" and cells % 2) for _, cells in self._sides()]
        counts = [count for count, is_drawn in zip(counts, self._drawn, strict=True) if is_drawn]
        if self._strip_width:
            return 4 * math.prod(counts)
        return 2 * sum(counts) if self.style == "LINES" else math.prod(counts)

    def _plan(self) -> grid.GridPlan:
        first, second = map("XYZ".index, self.plane)
        has_axes = self.colors == "AXES"
        u, v = (
            grid.centred_lines(
                size, cells, grid.X_AXIS + along if has_axes else None, self.major_every
            )
            if is_drawn
            else grid.centred_lines(size, 1)._replace(is_drawn=False)
            for (size, cells), along, is_drawn in zip(
                self._sides(), (second, first), self._drawn, strict=True
            )
        )
        is_paper = self._has_faces and self._strip_width > 0  # whose lines show only by their color
        palette = grid.ON_PAPER if is_paper else grid.IN_SPACE
        uses_palette = has_axes or (is_paper and self.colors == "NONE")
        return grid.GridPlan(
            u, v, (first, second), palette if uses_palette else None, self.colors == "UV"
        )
