"""Flat water with a step at the coast, and the colors of what lies below sea level."""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..checksum import digest
from ..mesh.mesh_data import COLOR, Attribute, MeshData, Topology
from ..mesh.patching import ExplicitTopology, Patched, part_of, patch, remembered
from ..mesh.rim import undirected_keys
from ..mesh.solid import Solid
from ..style.coloring import tint

_SHORE = 0.05, 0.8  # of an edge, from its end on land: where the top of the step may be
_RUN = 0.1  # of an edge. The step leans a little, so that there is one height at each place
_CLIFF, _DEEP_CLIFF = 1 / 20, 1024  # of the land's height
_FADE = 4  # steps above the water, from where the land has its true height
# Of a triangle whose first corner is alone on its side of the coast: 3 and 4 are on the edge to
# its second corner, and 5 and 6 on that to its third, each nearest first.
_PIECES = np.array([(0, 3, 5), (3, 4, 6), (3, 6, 5), (4, 1, 2), (4, 2, 6)])


def with_sea_floor(heights: Floats, level: float) -> Floats:
    """No-data is sea too, as in the many files that leave the sea out."""
    return np.where(np.isnan(heights), np.float32(level), heights)


def for_meshing(heights: Floats, level: float, has_budget: bool) -> Floats:
    """With a flat sea below a cliff, so that an adaptive mesh keeps its detail for the coast.

    With no budget, the cliff is so deep that the coast keeps every cell, and so the error holds.
    """
    land = max(float(heights.max()) - level, 0)
    # Blends of a power of two are exact, so that the sea stays flat however deep it is.
    deep = -(2.0 ** math.frexp(_DEEP_CLIFF * (land + abs(level)))[1])
    floor = level - land * _CLIFF if has_budget else deep
    return np.where(heights > level, heights, np.float32(floor))


def flood(mesh: MeshData, level: float, step: float) -> MeshData:
    """What is at or below z = `level` becomes flat there, and the coast stands `step` above it."""
    top, above = mesh.topology, mesh.positions[:, 2] - np.float32(level)
    coast = remembered(top, f"coast {digest(above)}", lambda: _cut_at_coast(top, above))
    positions = coast.carry(mesh.positions)
    is_land = np.append(above[coast.kept] > 0, np.tile([True, False], len(coast.parents) // 2))
    z, old = positions[:, 2], slice(len(coast.kept))
    z[old] += np.maximum(step - above[coast.kept] / _FADE, 0)
    z[old.stop :] = level + step
    z[~is_land] = level
    is_flat = ~coast.sheet.by_face(is_land, np.logical_and)
    return MeshData(positions, coast.sheet, {"sharp_face": Attribute("FACE", is_flat)}, smooth=True)


def _cut_at_coast(top: Topology, above: Floats) -> Patched:
    """Each edge from land to sea gains a vertex for the top of the step, then one for its foot."""
    sheet, is_land = ExplicitTopology.of(top, len(above)), above > 0
    keep = sheet.by_face(is_land, np.logical_and) | ~sheet.by_face(is_land, np.logical_or)
    triangles, _ = sheet.triangles(np.flatnonzero(~keep))
    on_land = is_land[triangles].sum(axis=1)
    is_cut = on_land % 3 > 0
    whole, cut, is_cape = triangles[~is_cut], triangles[is_cut], on_land[is_cut, None] == 1
    alone = (is_land[cut] == is_cape).argmax(axis=1)
    cut = np.take_along_axis(cut, (alone[:, None] + np.arange(3)) % 3, axis=1)

    keys, edge = np.unique(undirected_keys(cut[:, :1], cut[:, 1:]).ravel(), return_inverse=True)
    ends = np.column_stack(np.divmod(keys, 2**32))
    ends = np.where(is_land[ends[:, :1]], ends, ends[:, ::-1])
    land, sea = above[ends].T.astype(float)
    shares = np.add.outer((land / (land - sea)).clip(*_SHORE), (0, _RUN)).ravel()
    nearest_first = np.where(is_cape, (0, 1, 0, 1), (1, 0, 1, 0))
    new = len(above) + 2 * edge.reshape(-1, 2).repeat(2, axis=1) + nearest_first
    pieces = np.hstack([cut, new])[:, _PIECES].reshape(-1, 3)
    weights = np.column_stack([1 - shares, shares])
    return patch(sheet, keep, np.vstack([whole, pieces]), ends.repeat(2, axis=0), weights)


def water(flooded: MeshData, level: float) -> MeshData:
    """The faces of the sea alone."""
    sheet = ExplicitTopology.of(flooded.topology, len(flooded.positions))
    part = part_of(
        sheet, sheet.by_face(flooded.positions[:, 2] <= np.float32(level), np.logical_and)
    )
    return MeshData(part.carry(flooded.positions), part.sheet)


def colored(shown: MeshData, surface: MeshData | None, level: float, deepest: float) -> MeshData:
    """`shown` in blues from z = `deepest` up to `level`. If those are equal, the sea is flat.

    With the `surface` that it starts with, lines keep their color and walls follow their rim.
    """
    z = (surface or shown).positions[:, 2].copy()
    if surface and isinstance(solid := surface.topology, Solid):
        z[solid.top_vertex_count :] = z[solid.outline.edges[0, 0]]
        z[solid.feet[:, 0]] = z[solid.outline.edges[:, 0]]
    is_sea = np.flatnonzero(z <= np.float32(level) if deepest == level else z < np.float32(level))
    colors = shown.attributes[COLOR].values.copy()
    colors[is_sea] = blues(z[is_sea], deepest, level)
    return replace(shown, attributes=shown.attributes | {COLOR: Attribute("POINT", colors)})


def blues(heights: Floats, deepest: float, level: float) -> Floats:
    """Short of the palest end of the colormap, which would pass for snow."""
    return tint(heights, "OCEAN", deepest, level + (level - deepest) / 3)


def water_color() -> tuple[float, ...]:
    return tuple(tint(np.zeros(1), "OCEAN", 0, 0)[0].tolist())
