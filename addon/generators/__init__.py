"""One module a generator: its settings, their layout, and its build function."""

from .base import Generator
from .bezier import Bezier
from .grid import Grid
from .height_field import HeightField
from .lithophane import Lithophane
from .parametric import Parametric
from .terrain import Terrain
from .voxel_text import VoxelText

GENERATORS: dict[str, type[Generator]] = {
    generator.kind: generator
    for generator in (Grid, HeightField, Parametric, Terrain, Bezier, VoxelText, Lithophane)
}
