"""The looks that formula surfaces and terrain share: colours, contour lines and wires."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..blender.materials import VERTEX_COLORS
from ..core.colormaps import COLORMAPS
from .base import BuildContext, Built, Generator
from .settings import Choice, Flag, Number, declare

if TYPE_CHECKING:
    from ..core.mesh import MeshData


def colormap_setting(default: str) -> Choice:
    """For a subclass that declares `colormap` again with a default of its own."""
    maps = {name: (colormap.label, colormap.description) for name, colormap in COLORMAPS.items()}
    return Choice(
        "Colormap",
        "Colour the surface by height",
        default,
        options={"NONE": ("None", "Add no colours"), **maps},
        section="Look",
    )


@dataclass(frozen=True, kw_only=True)
class Looks(Generator):
    """A generator of surfaces, whose `build` ends with `dress`."""

    colormap: str = declare(colormap_setting("NONE"))
    color_range: tuple[float, float] = declare(
        Number(
            "Heights",
            "Heights at the two ends of the colormap. If they are equal, the lowest and highest",
            (0.0, 0.0),
            parts=("Low", "High"),
            section="Look",
        )
    )
    smooth: bool = declare(Flag("Smooth", "Shade the surface smoothly", True, section="Look"))

    def dress(
        self,
        mesh: MeshData,
        z_range: tuple[float, float] | None = None,
        *,
        context: BuildContext,
        z_scale: float = 1.0,
        z_offset: float = 0.0,
        notes: tuple[str, ...] = (),
        warnings: tuple[str, ...] = (),
    ) -> Built:
        """Give a finished mesh, solid or not, its look.

        `z_range` is the span of z to colour, by default that of the surface without its base.
        The user's heights are true ones, where z = `z_scale` * height + `z_offset`.
        """
        from ..core.mesh import COLOR, Attribute
        from ..core.tint import tint

        attributes, z = dict(mesh.attributes), mesh.positions[:, 2]
        if not self.smooth:
            attributes.pop("sharp_face", None)
        if self.colormap != "NONE":
            low, high = z_range or (float(z.min()), float(z.max()))
            attributes[COLOR] = Attribute("POINT", tint(z, self.colormap, low, high))
        mesh = dataclasses.replace(mesh, attributes=attributes, smooth=self.smooth)
        return Built(mesh, (VERTEX_COLORS,) if COLOR in attributes else (), notes, warnings)
