"""Small models of Bezier patches, their files, and a plain way to evaluate them."""

import itertools

import numpy as np


def grid_net(rows=4, columns=4, *, at=(0, 0, 0), heights=0):
    """A unit square of evenly spaced control points."""
    x, y = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
    return np.stack([x, y, np.zeros_like(x) + heights], axis=2) + at


def box_nets(at=(0, 0, 0), size=2):
    """A unit cube of flat patches, half of which are wound inward."""
    sides = itertools.product(range(3), (0, 1))
    return [np.roll(grid_net(size, size, heights=z), axis, axis=2) + at for axis, z in sides]


def reorient(net, way):
    """The same surface in one of its 8 parametrisations."""
    return np.rot90(net.swapaxes(0, 1) if way >= 4 else net, way % 4)


def bpt_text(nets):
    lines = [str(len(nets))]
    for net in nets:
        lines.append(f"{net.shape[0] - 1} {net.shape[1] - 1}")
        lines += (" ".join(map(repr, point)) for point in net.reshape(-1, 3).tolist())
    return "\n".join(lines) + "\n"


def point_at(net, u, v):
    """By de Casteljau's construction, which Gridform does not use."""
    for t in (v, u):
        while len(net) > 1:
            net = (1 - t) * net[:-1] + t * net[1:]
        net = net[0]
    return net


def torus_distance(points, major, minor):
    """From a torus around Z."""
    x, y, z = np.asarray(points, float).T
    return np.abs(np.hypot(np.hypot(x, y) - major, z) - minor)
