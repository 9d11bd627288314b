"""What the gallery holds. `make demo` renders the pictures."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..generators import (
    Bezier,
    Curve,
    Generator,
    Grid,
    HeightField,
    Implicit,
    Lithophane,
    Terrain,
    VectorField,
    VoxelText,
)
from ..generators.presets import PRESETS
from . import island


class Example(NamedTuple):
    label: str
    hint: str
    """What to try with it."""
    settings: Callable[[], Generator]
    figure: Mapping[str, Any] | None = None
    """The settings of a figure that holds it."""


def picture(name: str) -> Path:
    return Path(__file__).with_name("pictures") / f"{name.lower()}.jpg"


def _wave() -> Generator:
    return HeightField(
        formula="sin(kx - 2t) cos(y)",
        sliders={"k": 1},
        x_range=(-math.pi, math.pi),
        y_range=(-math.pi, math.pi),
        look="GRID",
        wires=16,
    )


def _gamma() -> Generator:
    return HeightField(
        formula="abs(gamma(x + iy))",
        x_range=(-4, 4),
        y_range=(-2.5, 2.5),
        z_range=(0, 4),
        resolution=(241, 151),
        color_by="PHASE",
    )


def _seashell() -> Generator:
    looks: dict[str, Any] = {"look": "GRID", "wires": 64, "colormap": "PLASMA"}
    return dataclasses.replace(PRESETS["Seashell"], **looks)


def _gyroid() -> Generator:
    return Implicit(
        formula="sin(kx) cos(ky) + sin(ky) cos(kz) + sin(kz) cos(kx) = 0",
        sliders={"k": 2},
        solid=True,
        thickness=0.15,
    )


def _knot() -> Generator:
    return Curve(
        x_formula="w = 1 + 0.45cos(qu); w cos(pu)",
        y_formula="w sin(pu)",
        z_formula="0.45sin(qu)",
        sliders={"p": 3, "q": 7},
        radius=0.11,
        colormap="PLASMA",
    )


def _island() -> Generator:
    return Terrain(
        image=island.heights().name,
        cell_size=(30, 30),
        height_units="METERS",
        outline="CIRCLE",
        sea=True,
        solid=True,
        print_width=100,
        label="Island",
        exaggeration=1.6,
    )


def _name_plate() -> Generator:
    return VoxelText(
        text="Ada",
        weight=700,
        plate="RAISED",
        plate_size_mm=(56, 28),
        corner_radius_mm=8,
        border_mm=1.5,
        holes="RING",
        dark_plate=True,
        plate_color=(0.02, 0.1, 0.35),
        letter_color=(0.95, 0.65, 0.08),
    )


def _greetings() -> Generator:
    text = r"Hello\nمرحبا\n你好"
    return VoxelText(
        text=text, rows=20, depth=2, weight=500, standing=True, letter_color=(0.9, 0.2, 0.03)
    )


EXAMPLES: dict[str, Example] = {
    "WAVE": Example(
        "Wave",
        "A figure of a formula. Press Play, drag k, or type another formula",
        _wave,
        {"x_pi": True, "y_pi": True, "height": 0.6, "ticks": 3, "label_size": 1.4},
    ),
    "ISLAND": Example(
        "Island",
        "A terrain model, 100 mm wide. Change its outline or label, then Export for Print",
        _island,
    ),
    "GYROID": Example(
        "Gyroid", "An implicit surface with a wall to print. Drag k for more cells", _gyroid
    ),
    "TEAPOT": Example(
        "Teapot",
        "Newell's Bezier patches. Press Edit Cage and move the points",
        lambda: Bezier(shape="TEAPOT", patch_colors=True, show_borders=True),
    ),
    "NAME_PLATE": Example(
        "Name Plate",
        "Voxel text on a key ring. Type a name, then Export for Print as 3MF",
        _name_plate,
    ),
    "GAMMA": Example(
        "Gamma",
        "A figure of a complex function, colored by phase. Press Save Figure",
        _gamma,
        {"x_name": "Re", "y_name": "Im", "z_name": r"|\Gamma|", "ticks": 3, "label_size": 1.4},
    ),
    "KNOT": Example("Knot", "A curve as a tube. Set p and q to other whole numbers", _knot),
    "VORTEX": Example(
        "Vortex",
        "A figure of a vector field. Type other formulas for its arrows",
        lambda: VectorField(resolution=(5, 5, 3), normalize=True, colormap="PLASMA"),
        {"ticks": 3, "label_size": 1.4},
    ),
    "SEASHELL": Example("Seashell", "A parametric surface. Its Presets menu has others", _seashell),
    "GREETINGS": Example(
        "Greetings",
        "Voxel text in three scripts. Press Fly under Assemble, and then Play",
        _greetings,
    ),
    "LITHOPHANE": Example(
        "Lithophane",
        "A picture to hold against the light. Choose your own photo, then Export for Print",
        lambda: Lithophane(image_path=str(picture("TEAPOT")), form="CURVED", pixel_size=0.4),
    ),
    "GRID": Example(
        "Reference Grid",
        "A reference grid with colored axes. Export Buffers writes it for OpenGL or WebGL",
        lambda: Grid(style="LINES", line_width=0.02, colors="AXES"),
    ),
}
