"""Checks on the mesh of a formula surface."""

from collections import Counter

import numpy as np
from gridform.core.formula.dialects import HEIGHT
from gridform.core.formula.parser import parse
from gridform.core.plots import graph
from gridform.core.terrain.relief import relief

from support.geometry import Shape
from support.printing import has_right_edges


def height_field(text, side=(-1, 1), count=33, z_range=None, **inputs):
    mesh = graph(parse(HEIGHT, text), side, side, (count, count)).surface(inputs, z_range).mesh
    check(mesh)
    return mesh


def surface(formula, side=41):
    x = np.linspace(-1, 1, side)
    return relief(x, x, formula(*np.meshgrid(x, x)))


def check(mesh):
    shape = Shape.of(mesh)
    assert np.isfinite(shape.points).all()
    assert shape.loose_vertex_count() == 0
    assert all(len(set(face)) == len(face) >= 3 for face in shape.faces)
    assert len(set(map(frozenset, shape.faces))) == len(shape.faces)
    assert mesh.topology.uvs.shape == (len(mesh.topology.corner_verts), 2)
    assert has_right_edges(mesh)


def rim(mesh):
    shape = Shape.of(mesh)
    return shape.points[[start for start, _ in shape.open_edges()]]


def faces_by_edge(shape):
    return Counter(frozenset(edge) for edge in shape.directed_edges().elements())


def euler(shape):
    return len(shape.points) - len(faces_by_edge(shape)) + len(shape.faces)
