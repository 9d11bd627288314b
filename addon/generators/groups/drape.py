"""An aerial photo or a map on a terrain."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ...blender.materials import VERTEX_COLORS, textured
from ...core.cache import remember
from ...core.mesh import mesh_data
from ...core.style import additions
from ...core.terrain import site as sites
from ...formats import orthophotos
from ...formats.elevation import sidecars
from ...formats.files import stamp
from ...settings.declared import Declared
from ...settings.kinds import FilePath, Number, declare
from ..base import BuildContext, Built


@dataclass(frozen=True, kw_only=True)
class Drape(Declared):
    drape_path: str = declare(
        FilePath(
            "Drape",
            "Aerial photo or map to color the ground with, placed by its own georeferencing",
            "",
            section="Map",
        )
    )
    drape_size: int = declare(
        Number(
            "Pixels",
            "Most pixels along a side of the draped image, which is packed into the .blend",
            4096,
            min=16,
            max=16384,
            soft_max=8192,
            section="Map",
            when=lambda holder: bool(holder.drape_path),
        )
    )

    def draped(
        self,
        built: Built,
        ground: mesh_data.MeshData,
        site: sites.Site,
        above: float,
        context: BuildContext,
    ) -> Built:
        """With the picture on the part of its `ground` that is `above` a z."""
        path, place = context.find_file(self.drape_path), site.georeference
        # The corners on the map, which a new size of the model leaves as they are.
        corners = [f"{n:.11g}" for corner in site.box() for n in place.to_map @ tuple(corner)]
        photo = remember(
            (
                "drape",
                path,
                *map(stamp, [path, *sidecars.sidecars(path)]),
                place.crs,
                *corners,
                self.drape_size,
            ),
            lambda: orthophotos.read_orthophoto(path, place, site.box(), self.drape_size),
        )
        notes = ["Drape of {2:,} × {1:,} pixels".format(*photo.pixels.shape)]
        warnings: list[str] = []
        if not photo.is_placed:
            stretched = f"{path.name} has no georeferencing, and is stretched over the whole area"
            (warnings if site.crs else notes).append(stretched)
        elif photo.covered < 0.98:
            notes.append(f"It covers {photo.covered:.0%} of the area")
        uvs = site.to_uv(ground.positions[:, :2])
        return replace(
            built,
            mesh=additions.with_picture(built.mesh, ground, uvs, photo.pixels, above),
            materials=(textured(photo.png, photo.digest), VERTEX_COLORS),
            color_scale=None,
            notes=(*built.notes, *notes),
            warnings=(*built.warnings, *warnings),
        )
