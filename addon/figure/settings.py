"""The settings of a figure, which its empty stores."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from ..settings.declared import Declared
from ..settings.kinds import Choice, Flag, Number, Text, declare

_NOTATION = r"x^2, x_{n+1} and \alpha are read as in TeX"


class AxisSettings(NamedTuple):
    name: str
    limits: tuple[float, float]
    pi: bool
    ticks: str


def _name(letter: str) -> Text:
    about = f"Name of the {letter} axis, in place of that of the contents. {_NOTATION}"
    return Text("Name", about, "", section=f"{letter} Axis")


def _limits(letter: str) -> Number:
    about = (
        f"Ends of the {letter} axis, where the contents are cut. If equal, it follows the contents"
    )
    return Number("Limits", about, (0.0, 0.0), parts=("Min", "Max"), section=f"{letter} Axis")


def _pi(letter: str) -> Flag:
    about = f"Put the ticks of the {letter} axis at multiples of pi"
    return Flag("Multiples of π", about, False, section=f"{letter} Axis")


def _ticks(letter: str) -> Text:
    about = f"Ticks of your own for the {letter} axis, with any labels, as in: 0, 1/2, 1 = top"
    return Text("Own Ticks", about, "", section=f"{letter} Axis")


def _angle(label: str, about: str, degrees: float, **limits: Any) -> Number:
    default = round(math.radians(degrees), 6)
    return Number(label, about, default, subtype="ANGLE", section="View", **limits)


@dataclass(frozen=True, kw_only=True)
class Figure(Declared):
    """Put the selected objects in one coordinate system, with axes, ticks and labels."""

    kind: ClassVar[str] = "figure"

    title: str = declare(Text("Title", f"Text above the figure. {_NOTATION}", ""))
    style: str = declare(
        Choice(
            "Axes",
            "How the axes are drawn",
            "BOX",
            options={
                "BOX": ("Box", "Walls of grid behind the contents, with ticks along their edges"),
                "ARROWS": ("Arrows", "Three arrows through the origin"),
            },
        )
    )
    color_bar: bool = declare(
        Flag("Color Bar", "Draw a legend of the values that the colors stand for", False)
    )
    equal_scale: bool = declare(
        Flag("Equal Scale", "Give a unit the same length on every axis", False)
    )
    studio: bool = declare(
        Flag("Camera and Light", "Also set up a camera, a sun and a plain background", False)
    )
    turntable: bool = declare(
        Flag("Turntable", "Turn the figure once over the scene's frames, as a loop", False)
    )

    azimuth: float = declare(_angle("Azimuth", "Angle of the camera around from the front", 30))
    elevation: float = declare(
        _angle("Elevation", "Angle of the camera up from the horizon", 27, min=-1.5708, max=1.5708)
    )
    projection: str = declare(
        Choice(
            "Projection",
            "How the camera shows depth",
            "PERSPECTIVE",
            options={
                "PERSPECTIVE": ("Perspective", "What is further away is smaller"),
                "ORTHOGRAPHIC": ("Orthographic", "Parallel lines stay parallel"),
            },
            section="View",
        )
    )
    background: str = declare(
        Choice(
            "Background",
            "What is behind the figure. The walls and labels are colored to suit it",
            "SCENE",
            options={
                "SCENE": ("Scene", "The scene's world, which Camera and Light makes white"),
                "LIGHT": ("Light", "White, for paper"),
                "DARK": ("Dark", "Nearly black, for slides"),
                "TRANSPARENT": ("Transparent", "None, with dark labels for a light page"),
            },
            section="View",
        )
    )

    x_name: str = declare(_name("X"))
    x_limits: tuple[float, float] = declare(_limits("X"))
    x_pi: bool = declare(_pi("X"))
    x_ticks: str = declare(_ticks("X"))
    y_name: str = declare(_name("Y"))
    y_limits: tuple[float, float] = declare(_limits("Y"))
    y_pi: bool = declare(_pi("Y"))
    y_ticks: str = declare(_ticks("Y"))
    z_name: str = declare(_name("Z"))
    z_limits: tuple[float, float] = declare(_limits("Z"))
    z_pi: bool = declare(_pi("Z"))
    z_ticks: str = declare(_ticks("Z"))

    size: float = declare(
        Number(
            "Size",
            "Longest side of the box",
            2.0,
            min=1e-3,
            max=1e6,
            subtype="DISTANCE",
            section="Sizes",
        )
    )
    height: float = declare(
        Number(
            "Height",
            "Height of the box as a share of its size. Zero picks one that suits the contents",
            0.0,
            min=0,
            max=10,
            soft_max=1,
            section="Sizes",
            when=lambda holder: not holder.equal_scale,
            caption=lambda holder: "" if holder.height else "Chosen to suit the contents",
        )
    )
    ticks: int = declare(
        Number("Ticks", "About how many ticks each axis has", 5, min=3, max=12, section="Sizes")
    )
    label_size: float = declare(
        Number("Labels", "Size of all text, where 1 is usual", 1.0, min=0.2, max=4, section="Sizes")
    )

    @property
    def axes(self) -> list[AxisSettings]:
        fields = AxisSettings._fields
        return [AxisSettings(*(getattr(self, f"{a}_{field}") for field in fields)) for a in "xyz"]
