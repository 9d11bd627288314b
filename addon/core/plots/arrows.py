"""A vector field as arrows on a lattice."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..errors import NothingToDraw
from ..formula.parser import Formula
from ..formula.program import TIME, Inputs
from ..mesh.mesh_data import MeshData
from ..vectors import squared, unit
from .domain import Range, axis, scatter
from .sweep import across, arrow_profile, rings, tube_faces, tube_mesh

_SIDES, _RADIUS, _HEAD = 8, 0.055, 0.4  # the last two as shares of an arrow's length
_BACKS, _RADII = arrow_profile(_RADIUS, _HEAD)
VERTICES = _SIDES * (len(_BACKS) + 1) + 2
"""Of each arrow."""
_OUTLIER = 2  # times the length that nine in ten are within
_SHORTEST = 1e-3  # of the longest
_MOMENTS, _SCATTERED = 16, 1024


def lattice(ranges: Sequence[Range], counts: Sequence[int]) -> Floats:
    """(3, n). A single layer lies in the middle of its range."""
    axes = [
        axis(ends, count) if count > 1 and ends[0] != ends[1] else [sum(ends) / 2]
        for ends, count in zip(ranges, counts, strict=True)
    ]
    return np.array(np.meshgrid(*axes, indexing="ij")).reshape(3, -1)


def vectors_at(formula: Formula, inputs: Inputs, points: Floats) -> Floats:
    """(3, n), and zero where the field has no value."""
    parts = formula.program.evaluate({**inputs, **dict(zip("xyz", points, strict=True))})
    vectors = np.array(np.broadcast_arrays(*parts, points[0])[:3])
    return np.where((np.abs(vectors) < 1e37).all(axis=0), vectors, 0)


def full_length(formula: Formula, inputs: Inputs, points: Floats, times: Range | None) -> float:
    """The longest vector in that span of time, but for the few that are near a pole."""
    moments = [{**inputs, TIME: t} for t in np.linspace(*times, _MOMENTS)] if times else [inputs]
    lengths = np.sqrt([squared(vectors_at(formula, moment, points)) for moment in moments])
    if not lengths.any():
        raise NothingToDraw("The field is zero or has no value at every arrow")
    return float(min(lengths.max(), _OUTLIER * np.quantile(lengths[lengths > 0], 0.9)))


def some_over(points: Floats, times: Range) -> tuple[Floats, Floats]:
    """Some of the (3, n) `points`, all over the lattice, and a time in that span for each."""
    places, moments = scatter([(0, points.shape[1]), times], _SCATTERED).T
    return points[:, places.astype(int)], moments


def place(
    points: Floats, vectors: Floats, full: float, longest: float, stretch: Sequence[float]
) -> tuple[Floats, Floats]:
    """The (n, 3) vertices of arrows centred on `points`, and the field's strength at each arrow.

    A vector of `full` length or more is drawn `longest` long, once `stretch` has scaled x, y and z.
    If `full` is 0, all are.
    """
    strengths = np.sqrt(squared(vectors))
    if not (is_drawn := strengths > _SHORTEST * full).any():
        raise NothingToDraw("The field is zero or has no value at every arrow")
    scales, strengths = np.array(stretch)[:, None], strengths[is_drawn]
    directions = unit(vectors[:, is_drawn] * scales)
    lengths = longest * (np.minimum(strengths / full, 1) if full else 1)
    frames = np.array([*across(directions), directions]) * lengths / scales

    heights, upright = 0.5 - np.append(1, _BACKS), np.eye(3)[..., None]
    model = rings(
        upright[2] * heights, (upright[0], upright[1]), np.append(_RADIUS, _RADII), _SIDES
    )
    model = np.vstack([model.reshape(-1, 3), (0, 0, -0.5), (0, 0, 0.5)])
    positions = model @ frames.transpose(2, 0, 1) + points[:, is_drawn].T[:, None]
    return positions.reshape(-1, 3), strengths


def arrows(
    points: Floats, vectors: Floats, full: float, longest: float, stretch: Sequence[float]
) -> tuple[MeshData, Floats]:
    """Those that `place` gives as a mesh, and the field's strength at each vertex."""
    positions, strengths = place(points, vectors, full, longest, stretch)
    corners, sizes, uvs = tube_faces(len(_BACKS) + 1, _SIDES, is_closed=False)
    count = len(strengths)
    corners = (corners + VERTICES * np.arange(count)[:, None]).ravel()
    mesh = tube_mesh(
        positions,
        corners,
        np.tile(sizes, count),
        np.tile(uvs, (count, 1)),
        f"arrows {count}",
    )
    return mesh, np.repeat(strengths, VERTICES).astype(np.float32)
