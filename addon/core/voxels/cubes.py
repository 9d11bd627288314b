"""A separate cube for each voxel on a stencil."""

import numpy as np

from ..arrays import Floats, Ints, ranges
from .assembly import Assembly, Columns, Patch
from .stencil import Heights, Stencil

_CORNERS = np.array([(x, y, z) for z in (-0.5, 0.5) for y in (-0.5, 0.5) for x in (-0.5, 0.5)])
_SIDES = np.array(  # two for each axis
    [(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)], np.int32
)
_UV_AXES = np.repeat([(1, 2), (0, 2), (0, 1)], 8, axis=0)  # for each corner of each side
_EDGES, _SIDE_EDGES = np.unique(
    np.sort([_SIDES.ravel(), np.roll(_SIDES, -1, axis=1).ravel()], axis=0).T,
    axis=0,
    return_inverse=True,
)


def voxels(stencil: Stencil, heights: Heights) -> tuple[Floats, Ints]:
    """Their (3, voxels) centres and their regions, in reading order."""
    regions = stencil.regions
    x, y = np.nonzero(np.ones(regions.T.shape, bool) if heights.ground else regions.T)
    if (characters := stencil.attributes.get("character")) is not None:
        order = np.argsort(characters[regions[y, x]], kind="stable")
        x, y = x[order], y[order]
    counts = np.where(regions[y, x] > 0, heights.ink, heights.ground)
    column, z = ranges(np.zeros_like(counts), counts)
    x, y = x[column], y[column]
    # Under raised letters the cubes are the plate's. Engraved, the top one left shows the letter.
    owners = np.where(z >= min(heights.ground, heights.ink - 1), regions[y, x], 0)
    return np.array([x, y, z], np.float32) + 0.5, owners


def cubes(centers: Floats, regions: Ints, size: float, longest_side: float) -> Assembly:
    """Of side `size`, about (3, cubes) centres. `longest_side` is the length of a unit of UV."""
    offsets = (_CORNERS * size).astype(np.float32)
    uvs = centers.T.take(_UV_AXES.ravel(), axis=1)
    uvs += offsets[_SIDES.reshape(-1, 1), _UV_AXES].ravel()
    uvs /= longest_side

    def repeated(numbers: Ints, each: int) -> Columns:
        firsts = np.arange(0, each * len(regions), each, dtype=np.int32)
        return Columns([firsts[:, None] + numbers.astype(np.int32).ravel()])

    surface = Assembly()
    points = (centers[..., None] + offsets.T[:, None]).reshape(3, -1)
    surface.add_vertices(points[:2], points[2:])
    surface.add_edges(repeated(_EDGES, len(_CORNERS)))
    corners, sides = repeated(_SIDES, len(_CORNERS)), repeated(_SIDE_EDGES, len(_EDGES))
    corner_uvs = Columns([uvs.ravel().view(np.complex64)])
    surface.add(Patch(regions.repeat(len(_SIDES)), corners, sides, corner_uvs))
    return surface
