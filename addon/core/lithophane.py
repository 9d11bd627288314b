"""A photo as a plate that is thick where the photo is dark."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints, gather, numbered, row_blocks
from .errors import GridformError
from .mesh.lattice import Lattice
from .mesh.mesh_data import COLOR, Attribute, Faces, MeshData
from .printing.soundness import proper
from .style.colormaps import srgb_to_linear

_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)  # of sRGB's primaries
_STEPS = 11  # of the test strip


class Dimensions(NamedTuple):
    """Lengths are in millimetres."""

    width: float
    """Overall, along X: across the ends of a curve, or across a cylinder."""
    thinnest: float
    thickest: float
    half_depth: float
    """The thickness that halves the light."""
    frame: float
    angle: float
    """That it is bent through: 0, up to half a turn, or a whole turn."""

    @property
    def radius(self) -> float:
        """Of the front of the frame."""
        return self.width / 2 / math.sin(min(self.angle, math.pi) / 2)

    @property
    def length(self) -> float:
        """Along the front of the frame."""
        return self.radius * self.angle if self.angle else self.width

    def picture_size(self, aspect: float) -> tuple[float, float]:
        """Inside the frame, for a picture of this height over width."""
        if self.thinnest >= self.thickest:
            raise GridformError("The thickness for black must be more than that for white")
        if self.length <= 2 * self.frame:
            raise GridformError("The frame leaves no room for the picture")
        if self.angle and self.radius <= self.thickest:
            raise GridformError("It is too thick to bend that tightly. Give it a larger width")
        return self.length - 2 * self.frame, (self.length - 2 * self.frame) * aspect

    def thickness(self, brightness: Floats) -> Floats:
        """Light falls off exponentially in plastic, so the thickness goes by its logarithm."""
        darkest = max(0.5 ** ((self.thickest - self.thinnest) / self.half_depth), 1e-30)
        light = darkest + (1 - darkest) * brightness.astype(float)
        return self.thinnest - self.half_depth * np.log2(light)


def luminance(rgba: Floats, *, is_srgb: bool, orientation: int) -> Floats:
    """(rows, columns) from 0 to 1, on white, turned upright as its EXIF `orientation` says.

    Rows run from the bottom up, in both.
    """
    light = np.empty(rgba.shape[:2], np.float32)
    for rows in row_blocks(len(rgba), rgba[0].size):
        pixels = np.nan_to_num(rgba[rows]).clip(0, 1)
        linear = srgb_to_linear(pixels[..., :3]) if is_srgb else pixels[..., :3]
        light[rows] = 1 - pixels[..., 3] * (1 - linear @ _LUMINANCE)
    light = light[::-1].T if orientation > 4 else light[::-1]  # from the top, as EXIF counts
    light = light[:, ::-1] if orientation in (2, 3, 6, 7) else light
    return light if orientation in (3, 4, 7, 8) else light[::-1]


def gray_steps() -> Floats:
    """As `luminance`: a strip of steps from black to white that look equal."""
    steps = srgb_to_linear(np.linspace(0, 1, _STEPS))
    return np.tile(steps.repeat(100), (300, 1))


def resampled(light: Floats, columns: int, rows: int) -> Floats:
    """The mean over each cell of a new grid, blended between pixels where that is the finer."""
    for count in rows, columns:
        edges = np.linspace(0, len(light), count + 1)
        reach = max(len(light) / count, 1) / 2
        centres = ((edges[:-1] + edges[1:]) / 2).clip(reach, len(light) - reach)
        sums = light.cumsum(axis=0, dtype=float)
        spans = []
        for ends in centres - reach, centres + reach:
            last = ends.astype(np.intp).clip(0, len(light) - 1)
            spans.append(sums[last] - light[last] * (last + 1 - ends)[:, None])
        light = ((spans[1] - spans[0]) / (2 * reach)).T
    return light.clip(0, 1)


def lithophane(
    light: Floats,
    size: tuple[float, float],
    plate: Dimensions,
    millimetre: float,
    *,
    standing: bool,
) -> MeshData:
    """A closed solid, colored as it looks against the light, of `light` at its (width, height).

    Lying, it faces +Z and is centred. Standing, it faces -Y.
    """
    along: Floats
    up: Floats
    along, up = (np.linspace(0, side, n) for side, n in zip(size, light.shape[::-1], strict=True))
    if plate.frame:  # one sample out for the slope up to it, and another for its edge
        along, up = (_framed(places, plate.frame) for places in (along, up))
        light = np.pad(light, 2)
    along, up = along - size[0] / 2, (up - up[0])[:, None]
    depth = np.stack([plate.thickness(light), np.zeros(light.shape)])  # the front, then the back
    if plate.angle:
        radii, turns = plate.radius - plate.thickest + depth, along / plate.radius
        middle = 0 if plate.angle > math.pi else plate.radius
        axes = radii * np.sin(turns), middle - radii * np.cos(turns), up
    else:
        axes = (along, -depth, up) if standing else (along, up - up[-1] / 2, depth)
    points = np.stack(np.broadcast_arrays(*axes), axis=-1).reshape(-1, 3)

    triangles = _triangles(*light.shape, is_closed=plate.angle > math.pi)
    used = np.zeros(len(points), bool)
    used[triangles] = True
    row, column = np.divmod(np.flatnonzero(used) % light.size, light.shape[1])
    uvs = np.column_stack([along[column] / plate.length + 0.5, up[row, 0] / up[-1]])
    colors = np.ones((len(row), 4), np.float32)
    colors[:, :3] = 0.5 ** ((depth[0, row, column, None] - plate.thinnest) / plate.half_depth)
    triangles = gather(numbered(used), triangles)
    faces = Faces.uniform(triangles, gather(uvs.clip(0, 1).astype(np.float32), triangles))
    faces = replace(faces, is_one_shell=True)
    positions = (points[used] * millimetre).astype(np.float32)
    return MeshData(positions, faces, {COLOR: Attribute("POINT", colors)})


def _framed(places: Floats, frame: float) -> Floats:
    margins = np.array([min(places[1], frame / 2), frame])
    return np.concatenate([-margins[::-1], places, places[-1] + margins])


def _triangles(rows: int, columns: int, *, is_closed: bool) -> Ints:
    """Of a lattice in front and one behind, which is straight from bottom to top, and the walls
    between them. If it `is_closed`, the last column is the first.
    """
    front = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    back = front + front.size
    inner = slice(None) if is_closed else slice(1, -1)
    back[1:-1, inner] = back[0, inner]
    if is_closed:
        front[:, -1], back[:, -1] = front[:, 0], back[:, 0]
    sheets = [front, back[:, ::-1], [back[0], front[0]], [front[-1], back[-1]]]
    if not is_closed:
        sheets += [[front[:, 0], back[:, 0]], [back[:, -1], front[:, -1]]]
    quads = np.vstack(
        [np.take(s, Lattice(*np.shape(s)[::-1]).quads) for s in map(np.array, sheets)]
    )
    return proper(quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))
