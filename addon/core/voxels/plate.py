"""A plate that is made to measure: a smooth slab, with voxel letters on it or cut into it."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, Manifold, Mesh64

from ..arrays import Floats, Ints
from ..cache import remember
from ..errors import GridformError
from ..mesh.mesh_data import COLOR, Attribute, Faces, MeshData, given
from ..printing import solids
from ..printing.parts import Part
from . import meshing, plate_outline
from .colored_parts import colored_parts
from .plate_layout import Design, Layout
from .stencil import Heights, Stencil

_REGION = "region"
_INLAY = 0.6  # of color under an engraved letter: three layers, which hide the plate's
_OTHER_AXES = np.array([(1, 2), (0, 2), (0, 1)])


class _Surface(NamedTuple):
    points: Floats
    triangles: Ints
    regions: Ints
    """(triangles,)"""
    uvs: Floats

    @classmethod
    def of(cls, solid: Manifold) -> "_Surface":
        made = solid.to_mesh64()
        points, triangles = np.array(made.vert_properties), np.array(made.tri_verts, np.int32)
        return cls(points, triangles, np.array(made.face_id, np.int64), _box_uvs(points, triangles))

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self)


@dataclass(frozen=True)
class Plate:
    """Lengths are in millimetres, and the plate lies face up until it is `placed`."""

    stencil: Stencil
    design: Design
    layout: Layout
    low: float
    high: float
    """The relief lies between these heights above the back."""
    is_engraved: bool
    pose: meshing.Pose
    """Its `voxel_size` is the length of a millimetre."""

    def __post_init__(self) -> None:
        if self.low <= 0:
            raise GridformError(
                f"Letters {self.high - self.low:g} mm deep would cut through a plate "
                f"{self.high:g} mm thick. Use less relief, or a thicker plate"
            )

    def mesh(self, check_size: Callable[[int], None], *, merged: bool) -> MeshData:
        """One closed surface of triangles."""
        regions = self.stencil.regions
        digest = regions.shape, hashlib.sha256(regions.tobytes()).digest()
        key = (
            "plate",
            digest,
            self.design,
            self.layout,
            self.low,
            self.high,
            self.is_engraved,
            merged,
        )
        # A change of color builds it again, and so does an export.
        surface = remember(key, lambda: _Surface.of(self._lettered(check_size, merged=merged)))
        check_size(len(surface.points))
        return self._mesh(surface)

    def _lettered(self, check_size: Callable[[int], None], *, merged: bool) -> Manifold:
        regions = self.stencil.regions
        numbered = Stencil(regions, {_REGION: np.arange(int(regions.max()) + 1)})
        skin = meshing.skin_mesh(numbered, Heights(1), meshing.Pose(), check_size, merged=merged)
        triangles = solids.triangulated(skin)
        sizes = np.diff(skin.topology.face_starts, append=len(skin.topology.corner_verts))
        owners = skin.attributes[_REGION].values.repeat(sizes - 2)
        letters = _labelled(self._in_relief(skin.positions, 1), triangles, owners)
        blank = self._blank()
        return blank - letters if self.is_engraved else blank + letters

    def with_cubes(self, check_size: Callable[[int], None], gap: float) -> MeshData:
        """Separate cubes on the plate, whose own `cube_index` is -1."""
        layers = max(round((self.high - self.low) / self.layout.voxel), 1)
        cubes = meshing.cubes_mesh(
            self.stencil, Heights(layers), meshing.Pose(), check_size, gap=gap
        )

        def moved(points: Floats) -> Floats:
            return self.placed(self._in_relief(points, layers))

        centers = Attribute("POINT", moved(cubes.attributes["cube_center"].values))
        cubes.attributes.update(cube_center=centers)
        blank = self._mesh(_Surface.of(self._blank()))
        blank.attributes.update(
            cube_index=Attribute("POINT", np.full(len(blank.positions), -1, np.int32)),
            cube_center=Attribute("POINT", blank.positions),
        )
        return _joined(replace(cubes, positions=moved(cubes.positions)), blank)

    def parts(self, body: MeshData, most_colors: int) -> list[Part]:
        """The `body` in the plate's color, and an inlay for each color of the letters."""
        if self.is_engraved:
            heights, levels = Heights(1, 2), (0, 1)
            bottom, top = max(self.low - _INLAY, self.low / 2), self.low
        else:
            heights, levels, bottom, top = Heights(2, 1), (1, 3), self.low, 2 * self.high

        def place(voxels: Floats) -> Floats:
            z = np.interp(voxels[2], levels, (bottom, top))
            return self.placed(self._on_plate(voxels[0], voxels[1], z))

        plate, first, *others = colored_parts(body, self.stencil, heights, place, most_colors)
        if not self.design.border:
            return [plate, first, *others]
        points, triangles = solids.to_triangles(_prism(self._around_border, bottom, top, 0))
        rim = first._replace(solid=MeshData(self.placed(points), Faces.uniform(triangles)))
        return [plate, first, rim, *others]

    def notes(self) -> list[str]:
        left, bottom, right, top = self.outline.bounds()
        size = " × ".join(f"{round(side, 1):g}" for side in (right - left, top - bottom, self.high))
        notes = [f"{size} mm, with voxels of {self.layout.voxel:.2g} mm"]
        if self.layout.shrink < 0.995:
            notes.append(f"The letters shrank to {self.layout.shrink:.0%} to fit")
        return notes

    def placed(self, points: Floats) -> Floats:
        """(n, 3) in the scene's units."""
        left, bottom, right, top = self.outline.bounds()
        return self.pose.place((points - (left, bottom, 0)).T, right - left, top - bottom)

    @cached_property
    def outline(self) -> CrossSection:
        return plate_outline.outline(self.stencil.regions > 0, self.design, self.layout)

    @cached_property
    def _inside_border(self) -> CrossSection:
        return self.outline.offset(-self.design.border)

    @cached_property
    def _around_border(self) -> CrossSection:
        """It reaches past the plate, so that a cut leaves no sliver."""
        return self.outline.offset(self.design.border) - self._inside_border

    def _blank(self) -> Manifold:
        """With its holes and border, and no letters."""
        area = self.outline - plate_outline.holes(self.design, self.layout)
        slab = _prism(area, 0, self.high if self.is_engraved else self.low, 0)
        if not self.design.border:
            return slab
        region = int(self.stencil.regions.max()) + 1
        if not self.is_engraved:
            return slab + _prism(area - self._inside_border, self.low, self.high, region)
        return slab - _prism(self._around_border, self.low, self.high, region)

    def _in_relief(self, points: Floats, layers: int) -> Floats:
        """From (n, 3) voxels, as the default `Pose` places them."""
        x, y, z = points.T.astype(float)
        heights = np.asarray(np.interp(z, (0, layers), (self.low, self.high)))
        return self._on_plate(x, y + len(self.stencil.regions) / 2, heights)

    def _on_plate(self, columns: Floats, rows: Floats, heights: Floats) -> Floats:
        """(n, 3) from places in the stencil, and millimetres above the back."""
        layout = self.layout
        x, y = layout.left + columns * layout.voxel, layout.bottom + rows * layout.voxel
        return np.column_stack([x, y, heights])

    def _mesh(self, surface: _Surface) -> MeshData:
        (points, triangles, regions, uvs), attributes = surface, {}
        for name, values in self.stencil.attributes.items():
            if name == COLOR:  # the border has the color of the first letter
                colors = np.concatenate([values, values[1:2]])[regions.repeat(3)]
                attributes[name] = Attribute("CORNER", colors)
            else:
                attributes[name] = Attribute("FACE", np.concatenate([values, values[:1]])[regions])
        faces = Faces.uniform(triangles, uvs)
        return MeshData(self.placed(points), faces, attributes)


def _prism(area: CrossSection, bottom: float, top: float, region: int) -> Manifold:
    """Its ends are exactly at these heights, so that it joins what is flush with them."""
    points, triangles = solids.to_triangles(Manifold.extrude(area, 1))
    points[:, 2] = np.where(points[:, 2], top, bottom)
    return _labelled(points, triangles, np.full(len(triangles), region))


def _labelled(points: Floats, triangles: Ints, regions: Ints) -> Manifold:
    """What is left of each triangle after a union or a cut still has its region as `face_id`."""
    corners, ids = (np.ascontiguousarray(each, np.uint64) for each in (triangles, regions))
    return Manifold(Mesh64(np.ascontiguousarray(points), corners, face_id=ids))


def _box_uvs(points: Floats, triangles: Ints) -> Floats:
    """(triangles, 3, 2), with the longest side running from 0 to 1."""
    corners = ((points - points.min(axis=0)) / np.ptp(points, axis=0).max())[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    axes = _OTHER_AXES[abs(normals).argmax(axis=1)]
    return np.take_along_axis(corners, axes[:, None], axis=2).astype(np.float32)


def _joined(one: MeshData, other: MeshData) -> MeshData:
    """Of two with the same attributes."""
    first, second = one.topology, other.topology
    faces = Faces(
        np.concatenate([first.corner_verts, second.corner_verts + len(one.positions)]),
        np.concatenate([first.face_starts, second.face_starts + len(first.corner_verts)]),
        np.concatenate([given(first.uvs), given(second.uvs)]),
    )
    attributes = {
        name: Attribute(domain, np.concatenate([values, other.attributes[name].values]))
        for name, (domain, values) in one.attributes.items()
    }
    return MeshData(np.concatenate([one.positions, other.positions]), faces, attributes)
