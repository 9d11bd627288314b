"""What a patch file holds."""

import functools
import zlib
from dataclasses import dataclass, field

import numpy as np

from ...core.arrays import Floats
from ...core.bezier.patches import Patches

BPT, BEZ, NEWELL, HEIGHTS = ".bpt", ".bez", "Newell", "height matrix"
"""The formats. A .blend stores these names."""


@dataclass(frozen=True, eq=False)
class Model:
    patches: Patches
    form: str = ""
    """Empty for a built-in shape."""
    lights: Floats = field(default_factory=lambda: np.empty((0, 6)))
    """(lights, 6) the position, and the red, green and blue intensity."""
    warnings: tuple[str, ...] = ()

    @functools.cached_property
    def key(self) -> str:
        """Equal only for equal models."""
        rest = f"{self.form} {self.lights.tolist()} {self.warnings}"
        return f"{self.patches.key}{zlib.crc32(rest.encode(errors='replace')):08x}"

    def summary(self) -> tuple[str, ...]:
        """Lines for the panel."""
        lines, kind = [], "" if self.patches.weights is None else "rational "
        for members, slots in self.patches.groups:
            patches = f"{len(members):,} {kind}patch{'es' * (len(members) > 1)}"
            lines.append(f"{patches} of degree {slots.shape[1] - 1} × {slots.shape[2] - 1}")
        if len(lines) > 3:
            lines = [f"{len(self.patches):,} {kind}patches of mixed degrees"]
        return (*lines, f"Format: {self.form}") if self.form else tuple(lines)


def from_heights(heights: Floats) -> Patches:
    """A square patch for each 4 x 4 block of a matrix whose first row is at +Y."""
    down, across = heights.shape[0] // 4, heights.shape[1] // 4
    # Counting in whole thirds gives the sides that neighbours repeat exactly equal coordinates.
    x, y = (np.add.outer(3 * np.arange(n), np.arange(4)).ravel() for n in (across, down))
    x, y = (thirds / (3 * max(down, across)) - 0.5 for thirds in (x, y[::-1, None]))
    grid = np.stack(np.broadcast_arrays(x, y, heights), axis=2)
    nets = grid.reshape(down, 4, across, 4, 3).swapaxes(1, 2).reshape(-1, 4, 4, 3)
    return Patches.of(nets[:, ::-1])  # V rises with Y, so that pictures are not mirrored


def to_heights(patches: Patches) -> Floats | None:
    """The matrix that gives exactly these patches, if there is one."""
    if (patches.sizes != 4).any():
        return None
    nets = patches.points.reshape(-1, 4, 4, 3)[:, ::-1]
    across = np.count_nonzero(nets[:, 0, 0, 1] == nets[0, 0, 0, 1])
    if len(nets) % across:
        return None
    heights = nets[..., 2].reshape(-1, across, 4, 4).swapaxes(1, 2).reshape(-1, 4 * across)
    return heights if np.array_equal(from_heights(heights).points, patches.points) else None
