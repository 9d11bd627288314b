"""A quad grid of 1024 x 1024 vertices with UVs."""

from collections.abc import Iterator

import bpy

from .peers import Tree, add_with_modifier
from .timing import Comparison, best_time

SIDE = 1024


def run() -> Iterator[Comparison]:
    job, cells = "Quad grid, 1024²", SIDE - 1
    ours = best_time(lambda: bpy.ops.gridform.add_grid(style="QUADS", cells=(cells, cells)))
    primitive = best_time(
        lambda: bpy.ops.mesh.primitive_grid_add(x_subdivisions=cells, y_subdivisions=cells),
        repeats=3,
    )
    yield Comparison(job, ours, "Add > Mesh > Grid", primitive, 25)

    tree = Tree()
    group = tree.finish(tree.grid(SIDE))
    nodes = best_time(lambda: add_with_modifier(group), repeats=30)  # its allocator settles late
    yield Comparison(job, ours, "Geometry Nodes Grid", nodes, 1 / 1.5)
