"""A point marked on a terrain, with its true slope."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.mesh import mesh_data
from ...core.style import marks
from ...core.terrain import marking
from ...core.terrain import site as sites
from ...settings.kinds import declare
from ..base import BuildContext, Built
from .looks import stretch_of
from .marked_point import MarkedPoint, cut_to_limits, point_setting


@dataclass(frozen=True, kw_only=True)
class TerrainPoint(MarkedPoint):
    gradient_scale = math.inf  # an arrow a metre long would not show

    point: tuple[float, float] = declare(
        point_setting(
            "XY",
            "How far across it is, from 0 in the west or south to 1 in the east or north",
            (0.5, 0.5),
            min=0,
            max=1,
        )
    )

    def with_point(
        self,
        built: Built,
        ground: mesh_data.MeshData,
        site: sites.Site,
        true_scales: Sequence[float],
        context: BuildContext,
    ) -> Built:
        """`true_scales` are from the coordinates of the `ground` to true lengths in one unit."""
        scales = [abs(scale) for scale in true_scales]
        mark = marking.ground_mark(ground, site, self.point, scales)
        shown = zip(stretch_of(context, built.axes) or (1, 1, 1), scales, strict=True)
        stretched = tuple(stretch / scale for stretch, scale in shown)
        marked = self.marked(
            replace(built, mesh=mark.box),
            mark.point,
            functools.partial(marks.height_gradient, is_level=True),
            replace(context, scales=stretched, limits=()),  # those are in map coordinates
            is_graph=True,
            place=mark.place,
        )
        drawn = marked.marks and marked.marks.divided(scales)
        return cut_to_limits(replace(marked, mesh=built.mesh, marks=drawn), context)
