"""The colormaps, as evenly spaced colors. The settings list them, so this needs no numpy.

Viridis, Plasma and Magma are nine samples each of the maps by Nathaniel J. Smith, Stéfan van der
Walt and (Viridis) Eric Firing, which are under CC0. The others are Gridform's own.
"""

from typing import Any, NamedTuple


class Colormap(NamedTuple):
    label: str
    description: str
    srgb: str
    """Hexadecimal colors, from low to high."""
    needs_sea_level: bool = False
    """Its own colors are those of the land."""

    @property
    def stops(self) -> list[tuple[float, ...]]:
        """Linear RGBA. Colors between the stops are blended linearly, as a Color Ramp does."""
        colors = (bytes.fromhex(color) for color in self.srgb.split())
        return [(*(srgb_to_linear(byte / 255) for byte in color), 1.0) for color in colors]


def srgb_to_linear(value: Any) -> Any:
    """For a number or an array."""
    dark = value <= 0.04045
    return dark * value / 12.92 + (1 - dark) * ((abs(value) + 0.055) / 1.055) ** 2.4


def linear_to_srgb(value: Any) -> Any:
    """For a number or an array."""
    dark = value <= 0.0031308
    return dark * value * 12.92 + (1 - dark) * (1.055 * abs(value) ** (1 / 2.4) - 0.055)


_LAND = "2f6b3f 57904a 8fae5c c9c077 c19a5b 9c6f45 84695a b3aba6 fafafa"

# A .blend stores the position of its choice, so only ever append.
COLORMAPS = {
    "VIRIDIS": Colormap(
        "Viridis",
        "Purple through green to yellow. Reads well in grey and with color blindness",
        "440154 472d7b 3b528b 2c728e 21918c 28ae80 5ec962 addc30 fde725",
    ),
    "PLASMA": Colormap(
        "Plasma",
        "Blue through pink to yellow",
        "0d0887 4c02a1 7e03a8 aa2395 cc4778 e66c5c f89540 fdc527 f0f921",
    ),
    "MAGMA": Colormap(
        "Magma",
        "Black through red to cream",
        "000004 1d1147 51127c 832681 b73779 e75263 fc8961 fec488 fcfdbf",
    ),
    "TERRAIN": Colormap(
        "Terrain",
        "Green lowland, brown hills, grey rock and snow",
        _LAND,
    ),
    "OCEAN": Colormap(
        "Ocean", "Deep blue to pale foam", "0a1a45 123f7c 1a6aa5 2f98bd 6cc3cf b4e4df f0fbf5"
    ),
    "BLUE_RED": Colormap(
        "Blue to Red",
        "Blue below the middle, white at it and red above",
        "1c3f8f 3f76bf 93b9df f4f2ee eda98a d05a43 8f1425",
    ),
    "RAINBOW": Colormap(
        "Rainbow",
        "Violet through green to red",
        "46309c 2f62d9 1fa3e0 22c9a5 6ad943 d9dd2b fba824 ee5d1c b8161b",
    ),
    "GREY": Colormap(
        "Grey", "Black to white", "141414 303030 4e4e4e 6a6a6a 878787 a4a4a4 c1c1c1 dedede fafafa"
    ),
    "LAND_AND_SEA": Colormap(
        "Land and Sea", "Terrain above sea level, and Ocean below it", _LAND, needs_sea_level=True
    ),
    "HUES": Colormap(
        "Hues",
        "A circle from cyan through red and back, for angles",
        "1fb8c4 2f8fe0 5568e0 8f52d6 c545b4 e23f7c e8453c "
        "f07f26 e8b820 b4c926 5fbf45 27bd87 1fb8c4",
    ),
}
