"""A lithophane: a plate that shows a photo when it is held against the light."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..blender import images
from ..blender.materials import VERTEX_COLORS
from ..blender.scene.units import millimetres_per_unit
from ..core import arrays
from ..core import lithophane as plates
from ..core.cache import remember
from ..formats import image_headers
from ..settings.kinds import Choice, FilePath, Flag, Number, declare
from .base import BuildContext, Built, Generator


def _millimetres(label: str, description: str, default: float, least: float, **more: Any) -> Any:
    more = {"max": 100, "soft_max": 10, "precision": 2} | more
    return declare(Number(f"{label} (mm)", description, default, min=least, **more))


@dataclass(frozen=True, kw_only=True)
class Lithophane(Generator):
    """Add a plate to print, which shows a photo against the light."""

    kind = "lithophane"
    display_name = "Lithophane"
    icon = "IMAGE_DATA"

    image_path: str = declare(FilePath("Photo", "An image file. With none, a strip of grays", ""))
    form: str = declare(
        Choice(
            "Form",
            "The shape of the plate",
            "FLAT",
            options={
                "FLAT": ("Flat", "A plate for a window or a stand"),
                "CURVED": ("Curved", "An arc that stands by itself"),
                "CYLINDER": ("Cylinder", "A tube to put over a light"),
            },
        )
    )
    angle: float = declare(
        Number(
            "Angle",
            "Degrees that the plate is bent through",
            90.0,
            min=1,
            max=180,
            precision=0,
            when=lambda holder: holder.form == "CURVED",
        )
    )
    standing: bool = declare(
        Flag(
            "Standing",
            "Stand upright, which prints finer shades than lying flat",
            False,
            when=lambda holder: holder.form == "FLAT",
        )
    )
    print_width: float = _millimetres(
        "Width", "Overall width, or a cylinder's diameter", 100.0, 1, max=1e4, soft_max=300
    )
    frame_mm: float = _millimetres("Frame", "Width of the border. Zero leaves it off", 3.0, 0)
    min_thickness: float = _millimetres("White", "Thickness where the photo is white", 0.8, 0.05)
    max_thickness: float = _millimetres("Black", "Thickness where it is black", 3.0, 0.05)
    half_depth: float = _millimetres(
        "Half Depth",
        "Thickness of the plastic that halves the light. Raise it if mid-tones print too light",
        0.6,
        0.05,
        section="Detail",
    )
    pixel_size: float = _millimetres(
        "Pixel Size", "Distance between samples of the photo", 0.25, 0.01, section="Detail"
    )

    def inputs(self, context: BuildContext) -> object:
        return millimetres_per_unit(context.scene)

    def build(self, context: BuildContext) -> Built:
        angle = math.radians({"FLAT": 0, "CURVED": self.angle, "CYLINDER": 360}[self.form])
        thicknesses = self.min_thickness, self.max_thickness, self.half_depth
        plate = plates.Dimensions(self.print_width, *thicknesses, self.frame_mm, angle)
        if self.image_path:
            path = context.find_file(self.image_path)
            light = remember(("luminance", images.source_key(path)), lambda: _luminance(path))
        else:
            light = plates.gray_steps()
        size = plate.picture_size(light.shape[0] / light.shape[1])
        columns, rows = (max(round(side / self.pixel_size) + 1, 4) for side in size)
        context.check_size((columns + 6) * (rows + 6), "Use a larger pixel size")
        light = plates.resampled(light, columns, rows)
        millimetre = 1 / millimetres_per_unit(context.scene)
        mesh = plates.lithophane(light, size, plate, millimetre, standing=self.standing)
        note = f"A picture of {size[0]:.4g} × {size[1]:.4g} mm, in {columns:,} × {rows:,} samples"
        source = () if self.image_path else ("With no photo, a test strip of grays is assumed",)
        return Built(mesh, (VERTEX_COLORS,), (*source, note))


def _luminance(path: Path) -> arrays.Floats:
    pixels = images.whole_file_pixels(path)
    orientation = image_headers.exif_orientation(path.read_bytes())
    return plates.luminance(pixels.rgba, is_srgb=pixels.is_srgb, orientation=orientation)
