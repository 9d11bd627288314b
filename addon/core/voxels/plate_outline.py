"""The shape of a plate, seen from above. Lengths are in millimetres."""

import itertools

import numpy as np
from manifold3d import CrossSection

from ..arrays import Bools, Floats
from .plate_layout import Design, Layout

_SEGMENTS = 48  # of a circle
_LEAST_PADDING = 0.5  # of a voxel, so that no letter's wall lies in the plate's


def pixel_area(pixels: Bools) -> CrossSection:
    """The union of the runs in each row, in pixels."""
    rows, edges = np.nonzero(np.diff(pixels, prepend=False, append=False))
    y, left, right = rows[::2], edges[::2], edges[1::2]
    runs = np.array([(left, y), (right, y), (right, y + 1), (left, y + 1)], float)
    return CrossSection(list(np.ascontiguousarray(runs.transpose(2, 0, 1))))


def outline(ink: Bools, design: Design, layout: Layout) -> CrossSection:
    """One piece, with no holes yet."""
    if design.follows_letters:
        return _around_letters(ink, design, layout)
    width, height = layout.width, layout.height
    if not (radius := min(design.corner_radius, width / 2, height / 2)):
        return CrossSection.square((width, height))
    centres = itertools.product((radius, width - radius), (radius, height - radius))
    return CrossSection.batch_hull([_disc(centre, radius) for centre in centres])


def holes(design: Design, layout: Layout) -> CrossSection:
    """Their flat sides touch the stated circle, so that what is meant to go through does."""
    radius = design.hole_diameter / 2 / np.cos(np.pi / _SEGMENTS)
    return sum((_disc(centre, radius) for centre in layout.holes), CrossSection())


def _around_letters(ink: Bools, design: Design, layout: Layout) -> CrossSection:
    voxel, padding = layout.voxel, max(layout.margin + design.border, _LEAST_PADDING * layout.voxel)
    letters = pixel_area(ink).scale((voxel, voxel)).translate((layout.left, layout.bottom))
    area = letters.offset(padding, quality=_SEGMENTS // 2)
    area = sum((_disc(centre, design.hole_reach) for centre in layout.holes), area)
    area += _links(area, max(padding, min(ink.shape) * voxel / 8))
    # Growing it and shrinking it again fills the notches between letters, where it would snap.
    # Shrinking leaves hairline spikes, so it goes too far, and the last step grows over them.
    for step in 1, -1.25, 0.25:
        area = area.offset(step * padding, quality=_SEGMENTS // 2).simplify(padding / 500)
    return CrossSection(_outer_loops(area))


def _links(area: CrossSection, radius: float) -> CrossSection:
    """A bar from each of its pieces to the next on the right, inside the box of them all."""
    loops = sorted(_outer_loops(area), key=lambda loop: loop[:, 0].mean())
    bars = []
    for one, other in itertools.pairwise(loops):
        end = _nearest(other, one.mean(axis=0))
        ends = _nearest(one, end), end
        bars += CrossSection.batch_hull([_disc(each, radius) for each in ends]).to_polygons()
    left, bottom, right, top = area.bounds()
    box = CrossSection.square((right - left, top - bottom)).translate((left, bottom))
    return CrossSection(bars) ^ box


def _outer_loops(area: CrossSection) -> list[Floats]:
    """Those that run anticlockwise, each as (n, 2) points."""
    loops = area.to_polygons()
    return [p for p in loops if p[:, 0] @ (np.roll(p[:, 1], -1) - np.roll(p[:, 1], 1)) > 0]


def _nearest(points: Floats, target: Floats) -> Floats:
    return points[((points - target) ** 2).sum(axis=1).argmin()]


def _disc(centre: Floats | tuple[float, ...], radius: float) -> CrossSection:
    return CrossSection.circle(radius, _SEGMENTS).translate((centre[0], centre[1]))
