"""Draws the axes for one view: walls on the far side with labels around them, or three arrows."""

import itertools
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from .box import PlotAxis
from .drawing import Drawing, Label, Theme
from .lettering import lettering
from .ticks import Tick
from .view import Spot, View

# In ems of a tick's label.
GRID_WIDTH, LINE_WIDTH, TICK_LENGTH, GAP, NAME_SIZE = 0.055, 0.075, 0.32, 0.36, 1.15
_UPRIGHT_NAME = 1.3  # half the width of the longest name that is not turned along its axis
_NUDGES = [step / 8 for step in range(1, 7)]  # how far a label may stand from its tick
_NARROWEST = 0.5  # sine of the angle to z within which an axis is in the way on both sides
_ARROW_PAST, _DASH = 2.2, 0.3
_ARROW_HEAD = 0.85, 0.24j, 0.17, -0.24j  # anticlockwise, or Solid view would show it black


class Scale(NamedTuple):
    """One axis, with all that is written on it."""

    axis: PlotAxis
    name: str
    ticks: tuple[Tick, ...]


class _Ruler(NamedTuple):
    """The line along which an axis is labelled."""

    scale: Scale
    spot: Callable[[float], Spot]
    """Of a place along the axis."""
    outward: complex
    """At right angles to it."""
    ticks_toward: complex


def draw_box(
    scales: Sequence[Scale], view: View, em: float, theme: Theme, *, is_rough: bool = False
) -> Drawing:
    """One that `is_rough` has only what decides its bounds, and is alike after half a turn."""
    drawing, half = Drawing(theme), [scale.axis.length / 2 for scale in scales]
    walls = [
        (a, s * half[a]) for a in range(3) for s in (-1, 1) if view.sees_inside(a, s * half[a])
    ]
    for wall in () if is_rough else walls:
        _draw_wall(drawing, scales, view, wall, em)
    # z comes first, since the label at its foot matters more than that of its neighbour.
    rulers = [r for axis in (2, 0, 1) if (r := _outer_edge(scales, view, walls, axis, em))]
    reaches = []
    for ruler in rulers:
        half_length = ruler.scale.axis.length / 2
        drawing.line(ruler.spot(-half_length), ruler.spot(half_length), LINE_WIDTH * em, theme.ink)
        axis, _, ticks = ruler.scale
        if is_rough and ticks:
            mirrored = [Tick(2 * axis.middle - value, text) for value, text in ticks]
            ticks = tuple(_outermost(sorted([*ticks, *mirrored])))
        reaches.append(_draw_ticks(drawing, ruler, em, ticks))
    for ruler, reach in zip(rulers, reaches, strict=True):
        ends = [ruler.spot(side * ruler.scale.axis.length / 2).at for side in (-1, 1)]
        middle = Spot(sum(ends) / 2, ruler.spot(0).depth)
        name = name_along(ruler.scale.name, ruler.outward * 1j, em)
        _draw_name(drawing, name, middle, ruler.outward, reach + 1.6 * GAP * em)
    return drawing


def draw_arrows(
    scales: Sequence[Scale],
    view: View,
    em: float,
    theme: Theme,
    *,
    turns: bool,
    is_rough: bool = False,
) -> Drawing:
    """They cross at the origin, or as near to it as the box reaches.

    Heads, ticks, labels and a dashed copy of each line are drawn in front of the contents.
    If the figure `turns`, the z labels keep to the left.
    """
    drawing, front, tips = Drawing(theme), Drawing(theme), []
    crossing = [min(max(0, axis.low), axis.high) for axis, _, _ in scales]
    origin = [scale.axis.place(value) for scale, value in zip(scales, crossing, strict=True)]
    sides = -1j, -1j, -1 if turns else _side_for_z(scales, view, origin, em)
    for index, scale in enumerate(scales):
        spot, half_length = _along(view, origin, index), scale.axis.length / 2
        tail, tip = spot(-half_length), spot(half_length + _ARROW_PAST * em)
        if abs(tip.at - tail.at) < 3 * em:  # seen from its end
            continue
        heading = _unit(tip.at - tail.at)
        dash = _DASH * em * heading
        corners = [tip.at + em * heading * corner for corner in _ARROW_HEAD]
        drawing.line(tail, tip._replace(at=corners[2]), 1.3 * LINE_WIDTH * em, theme.ink)
        for step in range(0 if is_rough else int(abs(corners[2] - tail.at) / (2 * _DASH * em))):
            start = tail.at + 2 * step * dash
            front.line(Spot(start, 0), Spot(start + dash, 0), LINE_WIDTH * em, theme.ink)
        front.fill([Spot(corner, tip.depth) for corner in corners], theme.ink)
        side = max(heading * 1j, heading * -1j, key=partial(_dot, sides[index]))
        apart = [t for t in scale.ticks if abs(scale.axis.place(t.value) - origin[index]) > em]
        _draw_ticks(
            front, _Ruler(scale, spot, side, side), em, _outermost(apart) if is_rough else apart
        )
        tips.append((Label(scale.name, NAME_SIZE * em), tip._replace(at=corners[0]), heading))
    for name, tip, heading in tips:
        _draw_name(front, name, tip, heading, GAP * em)
    depth = min(corner.depth for corner in box_corners(scales, view)) - em / 5
    front.depths = [depth] * len(front.depths)
    front.labels = [a._replace(depth=depth - em / 5, has_halo=True) for a in front.labels]
    drawing.include(front)
    return drawing


def box_corners(scales: Sequence[Scale], view: View) -> list[Spot]:
    ends = [(-scale.axis.length / 2, scale.axis.length / 2) for scale in scales]
    return list(map(view.project, itertools.product(*ends)))


def is_long(name: str) -> bool:
    return Label(name, NAME_SIZE).reach(1) >= _UPRIGHT_NAME


def name_along(text: str, direction: complex, em: float) -> Label:
    """A long name is turned to `direction`, so that it reads rightward or upward."""
    name = Label(text, NAME_SIZE * em)
    if not is_long(text):
        return name
    return name._replace(heading=max(direction, -direction, key=lambda d: d.real + 0.2 * d.imag))


def spaced_out(labels: Sequence[Label], ticks: Sequence[Tick]) -> Sequence[Label]:
    """Every one, or every second or third, in step with zero if that leaves two."""
    zero = next((index for index, tick in enumerate(ticks) if tick.value == 0), 0)
    for stride in range(1, len(labels)):
        for first in zero % stride, 0:
            kept = labels[first::stride]
            if len(kept) > 1 and not any(a.overlaps(b) for a, b in itertools.pairwise(kept)):
                return kept
    return labels[zero : zero + 1]


def _draw_wall(
    drawing: Drawing, scales: Sequence[Scale], view: View, wall: tuple[int, float], em: float
) -> None:
    (normal, offset), theme = wall, drawing.theme
    u, v = (normal + 1) % 3, (normal + 2) % 3
    half = [scale.axis.length / 2 for scale in scales]

    def spot(axis: int, place: float, other_place: float, behind: float) -> Spot:
        """Set back along the line of sight, which layers the shapes without moving them."""
        point = [other_place] * 3
        point[normal], point[axis] = offset, place
        at, depth = view.project(point)
        return Spot(at, depth + behind * longest)

    signs, longest = ((-1, -1), (1, -1), (1, 1), (-1, 1)), max(half)
    corners = [spot(u, a * half[u], b * half[v], 0.05) for a, b in signs]
    if ((corners[1].at - corners[0].at).conjugate() * (corners[3].at - corners[0].at)).imag < 0:
        corners.reverse()
    drawing.fill(corners, theme.walls[normal])
    for along, across in (u, v), (v, u):
        axis, _, ticks = scales[along]
        for place in (axis.place(tick.value) for tick in ticks):
            start, end = [spot(along, place, side * half[across], 0.015) for side in (-1, 1)]
            drawing.line(start, end, GRID_WIDTH * em, theme.grid)


def _outer_edge(
    scales: Sequence[Scale], view: View, walls: list[tuple[int, float]], axis: int, em: float
) -> _Ruler | None:
    """Of the edges along `axis` that outline the box, the lowest, or for z the leftmost."""
    found, half = [], [scale.axis.length / 2 for scale in scales]
    for (normal, offset), sign in itertools.product(walls, (-1, 1)):
        across = 3 - axis - normal
        if normal == axis or (across, sign * half[across]) in walls:
            continue
        point = [0.0] * 3
        point[normal], point[across] = offset, sign * half[across]
        spot = _along(view, point, axis)
        middle, span = spot(0).at, spot(half[axis]).at - spot(-half[axis]).at
        if abs(span) < em:  # seen from its end
            continue
        outward = max(_unit(span) * 1j, _unit(span) * -1j, key=lambda n: _dot(n, middle))
        point[across] *= 1.01
        grid_line = _unit(view.project(point).at - middle)
        toward = grid_line if axis != 2 and _dot(grid_line, outward) > 0.75 else outward
        if across == 2 and sign > 0:  # the top of a wall is a last resort, away from the z labels
            rank = 1, -middle.real
        else:
            rank = 0, (middle.real + middle.imag / 100 if axis == 2 else middle.imag)
        found.append((rank, _Ruler(scales[axis], spot, outward, toward)))
    return min(found, key=lambda each: each[0])[1] if found else None


def _side_for_z(scales: Sequence[Scale], view: View, origin: Sequence[float], em: float) -> int:
    """Left, unless its labels would share a narrow corner with those under the x or y axis."""
    centre = view.project(origin).at
    x, y, z = (
        [_along(view, origin, index)(side * axis.length / 2).at - centre for side in (-1, 1)]
        for index, (axis, _, _) in enumerate(scales)
    )
    below = [_unit(end) for end in x + y if end.imag < -2 * em]
    is_crowded = below and min(end.imag for end in z) < -2 * em
    return 1 if is_crowded and min(below, key=lambda end: end.imag).real < -_NARROWEST else -1


def _outermost(ticks: Sequence[Tick]) -> Sequence[Tick]:
    """The first and the last. With the widest label, they take up the room of all."""
    if len(ticks) < 3:
        return ticks
    widest = max((tick.label for tick in ticks), key=lambda text: lettering(text).half.real)
    return Tick(ticks[0].value, widest), Tick(ticks[-1].value, widest)


def _draw_ticks(drawing: Drawing, ruler: _Ruler, em: float, ticks: Sequence[Tick]) -> float:
    """Returns how far their labels reach out from the line."""
    labels, toward, reach = [], ruler.ticks_toward, TICK_LENGTH * em
    for value, text in ticks:
        foot = ruler.spot(ruler.scale.axis.place(value))
        end = foot._replace(at=foot.at + TICK_LENGTH * em * toward)
        drawing.line(foot, end, LINE_WIDTH * em, drawing.theme.ink)
        label = Label(text, em, depth=foot.depth)
        thickness = label.reach(ruler.outward)
        distance = (TICK_LENGTH + GAP) * em + thickness
        labels.append(label._replace(at=foot.at + distance / _dot(toward, ruler.outward) * toward))
        reach = max(reach, distance + thickness)
    labels, middle = [*spaced_out(labels, ticks)], ruler.spot(0).at
    crowded = [label for label in labels if not drawing.is_clear(label)]
    drawing.labels += [label for label in labels if label not in crowded]
    for label in crowded:  # at a corner. To leave it out would make it blink on a turntable
        along = ruler.outward * math.copysign(1, _dot(middle - label.at, ruler.outward * 1j)) * 1j
        moved = (label._replace(at=label.at + share * em * along) for share in _NUDGES)
        drawing.labels += itertools.islice(filter(drawing.is_clear, moved), 1)
    return reach


def _draw_name(drawing: Drawing, name: Label, start: Spot, outward: complex, gap: float) -> None:
    name = name._replace(at=start.at + (gap + name.reach(outward)) * outward, depth=start.depth)
    while not drawing.is_clear(name):
        name = name._replace(at=name.at + name.size / 4 * outward)
    drawing.labels.append(name)


def _along(view: View, point: Sequence[float], axis: int) -> Callable[[float], Spot]:
    before, after = point[:axis], point[axis + 1 :]
    return lambda place: view.project([*before, place, *after])


def _unit(vector: complex) -> complex:
    return vector / (abs(vector) or math.inf)


def _dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag
