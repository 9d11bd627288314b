"""One module a generator: its settings, their layout, and its build function."""

from .base import Generator
from .bezier import Bezier
from .curve import Curve
from .grid import Grid
from .height_field import HeightField
from .implicit import Implicit
from .lithophane import Lithophane
from .parametric import Parametric
from .terrain import Terrain
from .vector_field import VectorField
from .voxel_text import VoxelText

GENERATORS: dict[str, type[Generator]] = {
    generator.kind: generator
    for generator in (
        Grid,
        HeightField,
        Parametric,
        Implicit,
        Curve,
        VectorField,
        Terrain,
        Bezier,
        VoxelText,
        Lithophane,
    )
}
