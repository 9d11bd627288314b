"""Where the letters and holes go on a plate that is made to measure. Lengths are in millimetres."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from ..errors import GridformError
from .stencil import Stencil

_CORNER_INSET = 1 - math.sqrt(0.5)  # of its radius: how far a round corner cuts into a box
_LEAST_WALL = 1.5
_HOLE_COUNTS = {"NONE": 0, "RING": 1, "SCREWS": 2}


@dataclass(frozen=True)
class Design:
    voxel: float
    """The side that a voxel has unless it must shrink. Infinity fills the plate."""
    size: tuple[float, ...] = (0, 0)
    """Zero leaves a side to follow the letters."""
    margin: float = 0
    margin_voxels: int = 0
    """Added to `margin`."""
    is_size_exact: bool = True
    """If not, `size` is only the most that it may be."""
    keeps_baseline: bool = True
    """Make room for the stencil's `line_box`, and not for its ink alone."""
    alignment: float = 0.5
    follows_letters: bool = False
    corner_radius: float = 0
    border: float = 0
    holes: str = "NONE"
    hole_diameter: float = 4

    @property
    def hole_reach(self) -> float:
        """From the centre of a hole to the edge of the plate."""
        radius = self.hole_diameter / 2
        return radius + max(radius, _LEAST_WALL) + self.border


class Layout(NamedTuple):
    """The origin is at the lower left of the plate."""

    width: float
    height: float
    voxel: float
    left: float
    bottom: float
    """The corner of the stencil."""
    margin: float
    holes: tuple[tuple[float, float], ...]
    shrink: float
    """The size of the letters, as a fraction of what they have where there is room."""


def lay_out(stencil: Stencil, design: Design) -> Layout:
    rows, columns = stencil.regions.shape
    low, high = (design.keeps_baseline and stencil.line_box) or (0, rows)
    count, reach = _HOLE_COUNTS[design.holes], design.hole_reach
    per_hole = reach + design.hole_diameter / 2 - design.border
    taken = 2 * design.border + count * per_hole, 2 * design.border
    # A free height does not grow for a radius that is more than round ends need.
    free_height = ((high - low) * design.voxel + taken[1]) / (1 - _CORNER_INSET)
    sides = design.size[0] or math.inf, design.size[1] or free_height
    radius = min(design.corner_radius, min(sides) / 2)
    inset = max(design.margin, 0 if design.follows_letters else _CORNER_INSET * radius)

    def fitting(axis: int, voxels: float) -> float:
        if not (side := design.size[axis]):
            return math.inf
        if (room := side - taken[axis]) <= 2 * inset:
            raise GridformError(
                f"A plate {side:g} mm {('wide', 'high')[axis]} has no room for letters. "
                "Make it larger, or its margin, border or holes smaller"
            )
        by_voxels = (room - 2 * design.margin) / (voxels + 2 * design.margin_voxels)
        return min(by_voxels, (room - 2 * inset) / voxels)

    if count and 0 < design.size[1] < 2 * reach:
        raise GridformError(
            f"A hole of {design.hole_diameter:g} mm needs a plate at least {2 * reach:g} mm high"
        )
    usual = design.voxel if design.voxel < math.inf else fitting(1, high - low)
    voxel = min(usual, fitting(0, columns), fitting(1, rows))
    margin = max(inset, design.margin + design.margin_voxels * voxel)
    # A name that shrinks to the width leaves the plate as high as the others.
    tall = max((high - low) * usual if design.keeps_baseline else 0, rows * voxel)
    width = columns * voxel + 2 * margin + taken[0]
    height = max(tall + 2 * margin + taken[1], 2 * reach if count else 0)
    if design.is_size_exact:
        width, height = design.size[0] or width, design.size[1] or height

    edge = design.border + margin
    slack = width - taken[0] - 2 * margin - columns * voxel
    left = edge + (per_hole if count else 0) + slack * design.alignment
    bottom = min(max((height - (low + high) * voxel) / 2, edge), height - edge - rows * voxel)
    holes = ((reach, height / 2), (width - reach, height / 2))[:count]
    shrink = voxel / usual if design.keeps_baseline else 1
    return Layout(width, height, voxel, left, bottom, margin, holes, shrink)
