"""A stencil as a mesh in one of the three styles, sized and put in place."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..mesh.mesh_data import COLOR, Attribute, MeshData
from .assembly import Assembly
from .cubes import cubes, voxels
from .skin import skin
from .stencil import Heights, Stencil

_ORDER = 2
"""Part of a topology's key, which saved files hold. Raise it on reordering a mesh."""


@dataclass(frozen=True)
class Pose:
    voxel_size: float = 1.0
    anchor: float = 0.0
    """Where the origin is, from 0 at the left to 1 at the right."""
    standing: bool = False

    def apply(self, points: Floats, regions: Ints) -> Floats:
        height, width = regions.shape
        return self.place(points, width, height)

    def place(self, points: Floats, width: float, height: float) -> Floats:
        """(n, 3) from (3, n). Lying, it faces +Z and is centred in Y. Standing, it faces -Y."""
        placed = np.empty(points.T.shape, np.float32)
        x, y, z = points
        moved = (-z, y) if self.standing else (y - height / 2, z)
        for axis, values in enumerate((x - width * self.anchor, *moved)):
            placed[:, axis] = values * self.voxel_size
        return placed


def skin_mesh(
    stencil: Stencil,
    heights: Heights,
    pose: Pose,
    check_size: Callable[[int], None],
    *,
    merged: bool,
) -> MeshData:
    """The outer faces alone: one for each side of a voxel or, `merged`, as few as will do."""
    if not merged:  # a quick refusal, from the front and back alone
        check_size(2 * (stencil.regions.size if heights.ground else stencil.ink_count))
    surface = skin(stencil.regions, heights, merged=merged, check_size=check_size)
    return _assemble(stencil, surface, pose, f"skin {heights} {merged}")


def cubes_mesh(
    stencil: Stencil,
    heights: Heights,
    pose: Pose,
    check_size: Callable[[int], None],
    *,
    gap: float,
) -> MeshData:
    """A cube for each voxel, smaller by the fraction `gap`, numbered in reading order."""
    check_size(8 * stencil.voxel_count(heights))
    centers, regions = voxels(stencil, heights)
    surface = cubes(centers, regions, 1 - gap, max(*stencil.regions.shape, heights.top - gap / 2))
    mesh = _assemble(stencil, surface, pose, f"cubes {heights} {gap}")
    placed = pose.apply(centers, stencil.regions)
    mesh.attributes.update(
        cube_index=Attribute("POINT", np.arange(len(regions), dtype=np.int32).repeat(8)),
        cube_center=Attribute("POINT", placed.repeat(8, axis=0)),
    )
    return mesh


def _assemble(stencil: Stencil, surface: Assembly, pose: Pose, style: str) -> MeshData:
    digest = hashlib.sha256(stencil.regions.tobytes()).hexdigest()
    faces = surface.faces(key=f"voxel {_ORDER} {style} {stencil.regions.shape} {digest}")
    regions, attributes = surface.regions(), {}
    for name, values in stencil.attributes.items():
        if name == COLOR:  # Blender shows no colors that are stored on faces
            sizes = np.diff(faces.face_starts, append=len(faces.corner_verts))
            attributes[name] = Attribute("CORNER", values.take(regions.repeat(sizes), axis=0))
        else:
            attributes[name] = Attribute("FACE", values.take(regions, axis=0))
    return MeshData(pose.apply(surface.points(), stencil.regions), faces, attributes)
