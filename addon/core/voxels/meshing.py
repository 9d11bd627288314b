"""A stencil as a mesh in one of the three styles, sized and put in place."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints, ranges
from ..mesh import COLOR, Attribute, Faces, MeshData
from .plan import Patch
from .skin import skin
from .stencil import Heights, Stencil

_CUBE_CORNERS = np.array([(x, y, z) for z in (-0.5, 0.5) for y in (-0.5, 0.5) for x in (-0.5, 0.5)])
_CUBE_SIDES = np.array(  # two for each axis
    [[(0, 4, 6, 2), (1, 3, 7, 5)], [(0, 1, 5, 4), (2, 6, 7, 3)], [(0, 2, 3, 1), (4, 5, 7, 6)]],
    np.int32,
)


@dataclass(frozen=True)
class Placement:
    voxel_size: float = 1.0
    anchor: float = 0.0
    """Where the origin is, from 0 at the left to 1 at the right."""
    standing: bool = False

    def apply(self, positions: Floats, regions: Ints) -> Floats:
        """Lying, it faces +Z and is centred in Y. Standing, it faces -Y. Both rest on z = 0."""
        height, width = regions.shape
        placed = np.empty(positions.shape, np.float32)
        x, y, z = positions.T
        moved = (-z, y) if self.standing else (y - height / 2, z)
        for axis, values in enumerate((x - width * self.anchor, *moved)):
            np.multiply(values, self.voxel_size, out=placed[:, axis])
        return placed


def skin_mesh(
    stencil: Stencil,
    heights: Heights,
    placement: Placement,
    check_size: Callable[[int], None],
    *,
    merged: bool,
) -> MeshData:
    """The outer faces alone: one for each side of a voxel or, `merged`, as few as will do."""
    if not merged:  # a quick refusal, from the front and back alone
        check_size(2 * int(stencil.regions.size if heights.ground else (stencil.regions > 0).sum()))
    positions, patches = skin(stencil.regions, heights, merged=merged, check_size=check_size)
    return _assemble(stencil, positions, patches, placement, f"skin {heights} {merged}")


def cubes_mesh(
    stencil: Stencil,
    heights: Heights,
    placement: Placement,
    check_size: Callable[[int], None],
    *,
    gap: float,
) -> MeshData:
    """A cube for each voxel, smaller by the fraction `gap`, numbered in reading order."""
    check_size(8 * heights.voxel_count(stencil.regions))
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

    centers = np.stack([x, y, z], axis=1) + 0.5
    positions = (centers[:, None] + _CUBE_CORNERS * (1 - gap)).reshape(-1, 3)
    firsts = np.arange(0, len(positions), 8, dtype=np.int32)[:, None, None]
    patches = [
        Patch((firsts + sides).reshape(-1, 4), owners.repeat(2), axis)
        for axis, sides in enumerate(_CUBE_SIDES)
    ]
    mesh = _assemble(stencil, positions, patches, placement, f"cubes {heights} {gap}")
    mesh.attributes.update(
        cube_index=Attribute("POINT", np.arange(len(centers), dtype=np.int32).repeat(8)),
        cube_center=Attribute("POINT", placement.apply(centers, regions).repeat(8, axis=0)),
    )
    return mesh


def _assemble(
    stencil: Stencil, positions: Floats, patches: list[Patch], placement: Placement, style: str
) -> MeshData:
    """UVs are a box projection, in which the longest side runs from 0 to 1."""
    x, y, z = positions.T / np.float32(max(*stencil.regions.shape, positions[:, 2].max()))
    flat = [np.stack(pair, axis=1, dtype=np.float32) for pair in ((y, z), (x, z), (x, y))]
    corners = [patch.faces.ravel() for patch in patches]
    uvs = np.concatenate(
        [flat[p.axis].take(c, axis=0) for p, c in zip(patches, corners, strict=True)]
    )
    sizes = np.repeat([p.faces.shape[1] for p in patches], [len(p.faces) for p in patches])
    regions = np.concatenate([patch.regions for patch in patches])
    attributes = {
        name: Attribute("CORNER", values.take(regions.repeat(sizes), axis=0))
        if name == COLOR  # Blender shows no colors that are stored on faces
        else Attribute("FACE", values.take(regions))
        for name, values in stencil.attributes.items()
    }
    digest = hashlib.sha256(stencil.regions.tobytes()).hexdigest()
    key = f"voxel {style} {stencil.regions.shape} {digest}"
    topology = Faces(np.concatenate(corners), sizes.cumsum() - sizes, uvs, key=key)
    return MeshData(placement.apply(positions, stencil.regions), topology, attributes)
