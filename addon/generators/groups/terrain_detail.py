"""How many faces a terrain has: a quad for every cell, or fewer, larger triangles."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple, cast

from ...core import arrays
from ...core.cache import remember
from ...core.mesh import mesh_data
from ...core.terrain import adaptive, placement, relief
from ...core.terrain import site as sites
from ...settings.declared import Declared
from ...settings.kinds import Number, declare

_NEAR_ENOUGH, _AIM = 0.9, 0.96  # shares of a budget


class _Attempt(NamedTuple):
    triangles: int
    mesh: mesh_data.MeshData
    error: float
    is_cut: bool


class ScaledHeights(NamedTuple):
    key: Hashable
    """Stands for `heights` in the cache."""
    heights: arrays.Floats
    true: placement.Line
    """From `heights` to true ones."""
    guide: Callable[[bool], arrays.Floats] | None = None
    """Gives the heights that steer an adaptive mesh, if they are others: for a budget, or not."""


@dataclass(frozen=True, kw_only=True)
class TerrainDetail(Declared):
    max_error: float = declare(
        Number(
            "Max Error",
            "Use fewer, larger triangles that stay within this height of every sample that Step "
            "keeps: in metres, or the file's own values, before exaggeration. Zero keeps them all",
            0.0,
            min=0,
            soft_max=100,
            section="Detail",
        )
    )
    max_triangles: int = declare(
        Number(
            "Triangles",
            "Most triangles in the surface, even if that is over Max Error. Zero sets no budget",
            0,
            min=0,
            soft_max=1_000_000,
            section="Detail",
        )
    )

    def surface(
        self,
        samples: ScaledHeights,
        site: sites.Site,
        z: placement.Line,
        shape: Callable[[mesh_data.MeshData], mesh_data.MeshData],
    ) -> tuple[mesh_data.MeshData, list[str], list[str]]:
        """The mesh after `shape`, with notes and warnings. `z` is from true heights."""
        x, y = site.placement.coordinates(site.piece.window)
        heights, z, scale = samples.heights, z.after(samples.true), abs(samples.true.scale)
        if not (self.max_error or self.max_triangles):
            return shape(relief.relief(x, y, z.of_heights(heights))), [], []
        has_budget, guide = bool(self.max_triangles), samples.guide
        mesher = remember(
            ("mesher", samples.key, has_budget),
            lambda: adaptive.Mesher(guide(has_budget) if guide else heights, for_budget=has_budget),
        )

        def attempt(budget: int) -> _Attempt:
            plain, error = mesher.mesh(
                x,
                y,
                max_error=self.max_error / scale,
                max_triangles=budget,
                z_scale=z.scale,
                z_offset=z.offset,
            )
            if guide:
                chosen = cast(adaptive.Triangles, plain.topology)
                plain.positions[:, 2] = z.of_heights(heights[chosen.row, chosen.column])
            mesh = shape(plain)
            return _Attempt(len(mesh.topology.face_starts), mesh, error, mesh is not plain)

        count, mesh, error, _ = _within(self.max_triangles, attempt)
        unit = " m" if site.measures.is_in_metres else ""
        note = f"{count:,} triangles, with an error of {error * scale:.4g}{unit}"
        note += " inland" * bool(guide and has_budget)
        warning = f"The outline and holes alone need {count:,} triangles"
        return mesh, [note], [warning] if 0 < self.max_triangles < count else []


def _within(most: int, attempt: Callable[[int], _Attempt]) -> _Attempt:
    """A rim or a coast adds triangles to those of a budget, so smaller budgets are tried."""
    tried = [last := attempt(budget := most)]
    if not (last.is_cut and 0 < most < last.triangles):
        return last
    while not _NEAR_ENOUGH * most <= last.triangles <= most and len(tried) < adaptive.KEPT_BUDGETS:
        # A coast grows more slowly than the budget does.
        budget = max(int(budget * (_AIM * most / last.triangles) ** 1.5), 1)
        tried.append(last := attempt(budget))
    fitting = [each for each in tried if each.triangles <= most]
    return max(fitting, key=lambda each: each.triangles) if fitting else attempt(1)
