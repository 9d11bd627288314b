"""Reading a figure as a viewer would."""

import numpy as np

from .scenes import positions


def world_points(obj):
    points, matrix = positions(obj, evaluated=True), np.array(obj.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def read_off(obj):
    """The values that a reader would get for each vertex, from the labels and where they stand."""
    points, values = world_points(obj), []
    for index, letter in enumerate("XYZ"):
        labels = [
            c for c in obj.parent.children if c.name[:2] == f"{letter} " and "Name" not in c.name
        ]
        places = [label.matrix_world.translation[index] for label in labels]
        numbers = [float(label.data.body.replace("−", "-")) for label in labels]
        assert len(numbers) >= 2
        values.append(np.polyval(np.polyfit(places, numbers, 1), points[:, index]))
    return np.column_stack(values)


def assert_in_box(obj):
    points = world_points(obj)
    walls = [c for c in obj.parent.children if c.type == "MESH" and c != obj]
    assert len(walls) == 3
    corners = np.concatenate([world_points(wall) for wall in walls])
    assert (corners.min(0) < points.min(0)).all()
    assert (points.max(0) < corners.max(0)).all()
