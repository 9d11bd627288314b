"""The looks of Bezier patches: those of any surface, and what shows how they are made."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import Any

from ...blender.materials import PATCH_COLOR, PATCH_MATERIAL
from ...core import arrays
from ...core.bezier import annotations as annotating
from ...core.bezier import network as networks
from ...core.bezier import probing
from ...core.mesh import mesh_data
from ...core.style import additions, marks
from ...settings.kinds import Flag, Holder, declare
from ..base import BuildContext, Built
from .looks import Looks
from .marked_point import MarkedPatchPoint


def _is_annotated(holder: Holder) -> bool:
    return bool(holder.show_net or holder.show_borders or holder.show_normals)


def _has_lines(holder: Holder) -> bool:
    return bool(_is_annotated(holder) or holder.contours or holder.look != "SURFACE")


def _takes_patch_colors(holder: Holder) -> bool:
    is_uncolored = holder.colormap == "NONE" and holder.color_by == "HEIGHT"
    return bool(holder.look in ("SURFACE", "GRID") and is_uncolored)


def _as_in_looks(name: str, **changes: Any) -> Any:
    return declare(replace(Looks.settings()[name], **changes))


@dataclass(frozen=True, kw_only=True)
class PatchLooks(MarkedPatchPoint, Looks):
    """For a generator whose `build` ends with `annotated`."""

    uncolored = PATCH_COLOR

    show_net: bool = declare(
        Flag(
            "Control Net",
            "Draw the control points and the lines between them, as geometry that renders",
            False,
            section="Show",
        )
    )
    show_borders: bool = declare(
        Flag("Borders", "Draw a line around each patch", False, section="Show")
    )
    show_normals: bool = declare(
        Flag("Normals", "Draw nine normals on each patch, as short lines", False, section="Show")
    )
    patch_colors: bool = declare(
        Flag(
            "Patch Colors",
            "Give each patch a color of its own, unless the surface has a colormap",
            False,
            section="Show",
            when=_takes_patch_colors,
        )
    )
    wires: int = _as_in_looks("wires", default=5)  # on each patch
    line_width: float = _as_in_looks("line_width", when=_has_lines)

    def annotated(
        self,
        surface: mesh_data.MeshData,
        network: networks.Network,
        points: arrays.Floats,
        weights: arrays.Floats | None,
        *,
        flip: bool,
        context: BuildContext,
    ) -> Built:
        """Give the `surface` of these control points its look."""
        if not self.smooth:
            surface = replace(surface, normals=None)
        if self.patch_colors and _takes_patch_colors(self):
            surface = annotating.with_patch_colors(surface)
        elif _has_lines(self) or self.is_see_through:
            surface = annotating.with_color(surface, PATCH_COLOR)
        built = self.styled(surface, context=context)
        if self.show_point:
            patches, flipped = network.moved(points, weights), network.flipped ^ flip
            point = probing.patch_point(patches, flipped, self.point_patch, self.point)
            gradient = functools.partial(marks.height_gradient, is_level=False)
            built = self.marked(built, point, gradient, context)

        def check_size(count: int) -> None:
            context.check_size(count, "Show less, or use fewer samples")

        if _is_annotated(self):
            pen = annotating.Annotator(
                surface, network, points, weights, self.line_width / 100, check_size
            )
            solids = [
                *(pen.net() if self.show_net else ()),
                *(pen.borders() if self.show_borders else ()),
                *(pen.normals(flip=flip) if self.show_normals else ()),
            ]
            mesh = additions.with_solids(annotating.with_color(built.mesh, PATCH_COLOR), solids)
            return replace(built, mesh=mesh, materials=self._materials(context))
        # One that has no material, as in a file from before 0.9, stays without.
        is_bare = context.owner and not context.owner.material_slots
        return built if built.materials or is_bare else replace(built, materials=(PATCH_MATERIAL,))
