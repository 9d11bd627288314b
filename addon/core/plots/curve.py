"""x, y and z of u as a tube."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, extremes
from ..errors import GridformError, NothingToDraw
from ..formula.parser import Formula
from ..formula.program import TIME, Inputs
from ..mesh.mesh_data import MeshData
from ..vectors import cross, squared, unit
from .domain import Range, axis, box_of, scatter, within
from .sweep import across, arrow_profile, rings, tube_faces, tube_mesh

_BISECTIONS = 24
_POLE = 100  # times the size of the curve: a wider gap is no jump
_HEAD = 7  # radii long
_USUAL_RADIUS = 0.04
_THINNEST, _THICKEST = 1 / 200, 1 / 20  # of the size of the curve
_MOST_OVERHANG = 0.1
_SAME = 1e-4  # of the longest step


class Tube(NamedTuple):
    mesh: MeshData
    centres: Floats
    """(n, 3) the point of the curve that each vertex stands for."""

    def as_measured(self) -> MeshData:
        low, high = extremes(self.centres)
        offsets = measured_overhang(self.mesh.positions - self.centres, high - low)
        return replace(self.mesh, positions=self.centres + offsets)


def measured_overhang(offsets: ArrayLike, spans: Floats) -> Floats:
    """How much of a tube's thickness counts towards a figure's box, for the curve's x, y and z.

    The figure may stretch an axis that is short beside the radius, and the tube is then thinner.
    """
    return np.clip(offsets, -_MOST_OVERHANG * spans, _MOST_OVERHANG * spans)


def trace(formula: Formula, inputs: Inputs, u_range: Range, count: int) -> list[Floats]:
    """The (3, n) points of each unbroken piece. Poles are cut short."""
    if "u" not in formula.program.inputs:
        hint = ". t is the time" if TIME in formula.program.inputs else ""
        raise GridformError(f"A curve needs u, but no formula has it{hint}")
    if u_range[0] == u_range[1]:
        raise GridformError(f"The u range is empty: both of its ends are {u_range[0]:g}")

    def at(u: Floats) -> Floats:
        return _points(formula, {**inputs, "u": u})

    u = axis(u_range, count)
    with np.errstate(all="ignore"):
        points = at(u)
        # A lone sample with no value, as that of sin(u)/u at 0, is stepped over.
        is_known = np.isfinite(points[0])
        is_kept = is_known | ~(np.roll(is_known, 1) & np.roll(is_known, -1))
        u, points = u[is_kept], points[:, is_kept]
        is_broken, widest = _breaks(at, u, points)
        if widest:
            is_far, spread = _outliers(points)
            if widest > _POLE * spread:
                is_broken |= is_far[:-1] | is_far[1:]
    pieces = [_without_halts(p) for p in np.split(points, np.flatnonzero(is_broken) + 1, axis=1)]
    if not (pieces := [piece for piece in pieces if piece.shape[1] > 1]):
        raise NothingToDraw("The curve has no length. Change the u range, or use more points")
    return pieces


def _points(formula: Formula, inputs: Inputs) -> Floats:
    """(3, n), and NaN where it has no value."""
    points = np.array(np.broadcast_arrays(*formula.program.evaluate(inputs)))
    return np.where(within(points, box_of(None)), points, np.nan)


def _outliers(points: Floats) -> tuple[Bools, float]:
    """Which are far from most of the others, and the size of those."""
    known = np.sort(points.compress(np.isfinite(points[0]), axis=1))  # quicker than nanquantile
    tenth = known.shape[1] // 10
    low, high = known[:, [tenth]], known[:, [-1 - tenth]]
    spread = (high - low).max()
    return ((points < low - spread / 2) | (points > high + spread / 2)).any(axis=0), spread


def _breaks(at: Callable[[Floats], Floats], u: Floats, points: Floats) -> tuple[Bools, float]:
    """The steps that stay long however often they are halved, and the widest gap that is left."""
    lengths = squared(np.diff(points))
    is_broken, pending = np.isnan(lengths), np.flatnonzero(lengths > 0)
    first, last, start, end = u[pending], u[pending + 1], points[:, pending], points[:, pending + 1]
    for _ in range(_BISECTIONS):
        middle = first + 0.49 * (last - first)  # the very middle may be a sample with no value
        found = at(middle)
        is_early = squared(found - start) > squared(end - found)
        first, start = np.where(is_early, first, middle), np.where(is_early, start, found)
        last, end = np.where(is_early, middle, last), np.where(is_early, found, end)
        is_long = ~(squared(end - start) < 0.1 * lengths[pending])
        pending, first, last = pending[is_long], first[is_long], last[is_long]
        start, end = start[:, is_long], end[:, is_long]
        if not len(pending):
            break
    is_broken[pending] = True
    return is_broken, math.sqrt(np.fmax.reduce(squared(end - start), initial=0))


def _without_halts(points: Floats) -> Floats:
    return points[:, np.append(True, squared(np.diff(points)) > 0)] if points.size else points


def points_over(formula: Formula, inputs: Inputs, u_range: Range, times: Range) -> Floats | None:
    """(3, n) all through that span of t. None if it may have a pole, which `trace` cuts short."""
    points = _scattered(formula, inputs, (u_range, times), 2**13)
    return None if not points.size or _outliers(points)[0].any() else points


def radius_for(
    formula: Formula,
    inputs: Inputs,
    ranges: Sequence[Range],
    limits: Sequence[Range],
    stretch: Sequence[float],
) -> float:
    """For `tube`. It suits what is within `limits`, all through the `ranges` of u and t."""
    points = _scattered(formula, inputs, ranges, 2**10)
    if limits:
        box = np.array([(low, high) if low < high else (-np.inf, np.inf) for low, high in limits])
        points = points.compress(within(points, box), axis=1)
    points = points * np.array(stretch)[:, None]
    if not (whole := points.size and float(np.ptp(points, axis=1).max())):
        return _USUAL_RADIUS
    # A pole makes the whole far larger than what is drawn, and a damped spiral is mostly a dot.
    return min(max(_USUAL_RADIUS, _THINNEST * float(_outliers(points)[1])), _THICKEST * whole)


def _scattered(formula: Formula, inputs: Inputs, ranges: Sequence[Range], count: int) -> Floats:
    """(3, n) where it has a value."""
    u, t = scatter(ranges, count).T
    points = _points(formula, {**inputs, "u": u, TIME: t}).reshape(3, -1)
    return points.compress(np.isfinite(points[0]), axis=1)


def heights_over(formula: Formula, inputs: Inputs, u_range: Range, times: Range) -> Range | None:
    """The span of z in that span of t, but for the peaks of poles."""
    u, t = scatter([u_range, times], 2**11).T
    z = np.ravel(formula.program.evaluate({**inputs, "u": u, TIME: t})[2])
    if not len(z := z[np.abs(z) < 1e37]):
        return None
    low, high = np.quantile(z, (0.005, 0.995)).tolist()
    return low, high


def tube(
    pieces: list[Floats], radius: float, sides: int, stretch: Sequence[float], *, has_arrow: bool
) -> Tube:
    """Round once `stretch` has scaled x, y and z. An arrowhead leaves a loop open."""
    points, centres, faces, count = [], [], [], 0
    pieces = [piece * np.array(stretch)[:, None] for piece in pieces]
    for piece in pieces:
        is_arrow = has_arrow and piece is pieces[-1]
        gap, steps = squared(piece[:, :1] - piece[:, -1:])[0], squared(np.diff(piece))
        is_closed = not is_arrow and len(steps) > 2 and bool(gap < _SAME**2 * steps.max())
        path = piece[:, :-1] if is_closed else piece
        tip, radii = path[:, -1], np.full(path.shape[1], radius)
        tangents = _tangents(path, is_closed)
        if is_arrow:
            path, tangents, radii = _with_head(path, tangents, radius)
        around = rings(path, _frames(tangents, is_closed), radii, sides).reshape(-1, 3)
        ends = [] if is_closed else [path[:, 0], tip]
        points.append(np.vstack([around, *ends]))
        centres += [path.T.repeat(sides, axis=0), *ends]
        corners, sizes, uvs = tube_faces(len(radii), sides, is_closed=is_closed)
        faces.append((corners + count, sizes, uvs))
        count += len(points[-1])
    key = f"tube {sides} {count}" if len(pieces) == 1 else ""
    corners, sizes, uvs = map(np.concatenate, zip(*faces, strict=True))
    mesh = tube_mesh(np.vstack(points) / stretch, corners, sizes, uvs, key)
    return Tube(mesh, (np.vstack(centres) / stretch).astype(np.float32))


def _tangents(path: Floats, is_closed: bool) -> Floats:
    steps = unit(np.diff(path, append=path[:, :1]) if is_closed else np.diff(path))
    after = steps if is_closed else np.hstack([steps, steps[:, -1:]])
    before = np.roll(steps, 1, axis=1) if is_closed else np.hstack([steps[:, :1], steps])
    return unit(np.where(squared(before + after) > 1e-12, before + after, after))


def _frames(tangents: Floats, is_closed: bool) -> tuple[Floats, Floats]:
    """They turn no more than the tangent does. A loop shares out the turn that is left over."""
    first, second = across(tangents)
    ahead, next_first = np.roll(tangents, -1, axis=1), np.roll(first, -1, axis=1)
    mirror = unit(tangents + ahead)
    carried = first - 2 * (first * mirror).sum(axis=0) * mirror
    turns = np.arctan2((carried * cross(ahead, next_first)).sum(0), (carried * next_first).sum(0))
    if is_closed:
        turns -= math.remainder(turns.sum(), math.tau) / len(turns)
    angles = np.cumsum(turns) - turns
    first = first * np.cos(angles) + second * np.sin(angles)
    return first, cross(tangents, first)


def _with_head(path: Floats, tangents: Floats, radius: float) -> tuple[Floats, Floats, Floats]:
    """The head takes the place of the last stretch, so that its tip is the end of the curve."""
    tip = path[:, -1:]
    distances = np.sqrt(squared(path - tip))
    backs, radii = arrow_profile(radius, min(_HEAD * radius, distances.max() / 2))
    kept = np.flatnonzero(distances > 1.01 * backs[0])[-1] + 1
    direction = unit(tip - path[:, kept - 1 : kept])
    return (
        np.hstack([path[:, :kept], tip - direction * backs]),
        np.hstack([tangents[:, :kept], direction.repeat(len(backs), axis=1)]),
        np.append(np.full(kept, radius), radii),
    )
