"""Save Figure: a tightly framed picture, at a stated size on paper."""

from dataclasses import dataclass
from pathlib import Path

import bpy

from ..core.errors import GridformError
from ..figure import render_scene
from ..figure.contents import contents_of, require_figure
from ..formats.png import with_dpi
from ..live.following import bring_up_to_date
from ..live.objects import staleness
from ..settings.kinds import Number, declare
from .base import Exported, Exporter
from .rendering import is_movie, render_to

_MM_PER_INCH = 25.4
_FEWEST_PIXELS, _MOST_PIXELS = 16, 16384


@dataclass(frozen=True, kw_only=True)
class FigureExport(Exporter):
    """Render the figure alone, tightly framed, to a PNG picture or an MP4 movie."""

    extensions = (".png", ".mp4")
    needs_geometry = False

    width_mm: float = declare(
        Number("Width (mm)", "Width of the picture on paper", 120.0, min=1, max=5000, precision=1)
    )
    dpi: int = declare(Number("DPI", "Pixels to an inch of paper", 300, min=10, max=2400))

    def write_file(self, obj: bpy.types.Object, path: Path) -> Exported:
        root, width = require_figure(obj), round(self.width_mm / _MM_PER_INCH * self.dpi)
        if not _FEWEST_PIXELS <= width <= _MOST_PIXELS:
            raise GridformError(
                f"{self.width_mm:g} mm at {self.dpi} DPI is {width:,} pixels. "
                f"A figure can be {_FEWEST_PIXELS} to {_MOST_PIXELS:,} wide"
            )
        others = [each for each in contents_of(root) if each != obj]
        for each in others:
            bring_up_to_date(each)
        with render_scene.scene_for(root, width, is_even=is_movie(path)) as scene:
            summary = render_to(scene, path)
        if not is_movie(path):
            path.write_bytes(with_dpi(path.read_bytes(), self.dpi))
        return Exported(summary, tuple(warning for each in others for warning in staleness(each)))
