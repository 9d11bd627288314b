"""What is drawn around the contents of a figure, as flat shapes in the picture that a view sees."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..core.mesh.mesh_data import COLOR, Attribute, Faces, MeshData
from .lettering import halo, lettering
from .rectangle import Rectangle
from .view import Spot, View

Color = Sequence[float]
"""Linear RGBA."""

_SIZES_TRIED = [1 - step / 20 for step in range(19)]


class Theme(NamedTuple):
    ink: Color
    paper: Color
    grid: Color
    walls: tuple[Color, Color, Color]
    """Across the X, Y and Z axes."""


def _slate(value: float) -> Color:
    return 0.98 * value, 0.99 * value, 1.015 * value, 1


DARK_PAPER = 0.006, 0.0065, 0.008, 1
ON_LIGHT = Theme(
    _slate(0.01), (1, 1, 1, 1), _slate(0.62), (_slate(0.9), _slate(0.94), _slate(0.87))
)
ON_DARK = Theme(
    _slate(0.8), DARK_PAPER, _slate(0.085), (_slate(0.02), _slate(0.024), _slate(0.016))
)


class Label(NamedTuple):
    text: str
    size: float
    at: complex = 0j
    """Its middle."""
    depth: float = 0.0
    heading: complex = 1
    """The direction in which it is read."""
    has_halo: bool = False
    """An outline in the color of the background, for one that may lie over the contents."""

    def reach(self, direction: complex) -> float:
        """How far it extends from its middle, in a unit `direction`."""
        half, own = lettering(self.text).half, direction / self.heading
        return self.size * (half.real * abs(own.real) + half.imag * abs(own.imag))

    @property
    def bounds(self) -> Rectangle:
        half = complex(self.reach(1), self.reach(1j))
        return Rectangle(self.at - half, self.at + half)

    def overlaps(self, other: "Label") -> bool:
        """Or nearly so. Words side by side need more room than lines do."""
        between = other.at - self.at
        own, theirs = abs(lettering(self.text).half), abs(lettering(other.text).half)
        if abs(between) > self.size * (own + 0.5) + other.size * (theirs + 0.5):
            return False
        for label in self, other:
            for direction, gap in (label.heading, 0.55), (label.heading * 1j, 0.3):
                room = self.reach(direction) + other.reach(direction) + gap * label.size
                if abs((between / direction).real) > room:
                    return False
        return True


@dataclass
class Drawing:
    theme: Theme
    corners: list[complex] = field(default_factory=list)
    """Four for each shape."""
    depths: list[float] = field(default_factory=list)
    """One for each corner."""
    colors: list[float] = field(default_factory=list)
    """Four numbers for each corner. numpy is several times slower to read nested lists."""
    labels: list[Label] = field(default_factory=list)

    def fill(self, corners: Sequence[Spot], color: Color) -> None:
        self.corners += [corner.at for corner in corners]
        self.depths += [corner.depth for corner in corners]
        self.colors += [*color] * 4

    def line(self, start: Spot, end: Spot, width: float, color: Color) -> None:
        if length := abs(end.at - start.at):
            along = (end.at - start.at) / length * width / 2
            left, right = along * (1 + 1j), along * (1 - 1j)
            self.corners += start.at - right, start.at - left, end.at + right, end.at + left
            self.depths += start.depth, start.depth, end.depth, end.depth
            self.colors += [*color] * 4

    def include(self, other: "Drawing") -> None:
        self.corners += other.corners
        self.depths += other.depths
        self.colors += other.colors
        self.labels += other.labels

    def is_clear(self, label: Label) -> bool:
        return not any(map(label.overlaps, self.labels))

    def keep_labels_within(self, room: Rectangle) -> None:
        """One that stands out is moved in, and made smaller if there is no room for it there."""
        for index, label in enumerate(self.labels):
            if not label.bounds.shift_into(room):
                continue
            others = self.labels[:index] + self.labels[index + 1 :]
            for share in _SIZES_TRIED:
                tried = label._replace(size=share * label.size)
                self.labels[index] = tried._replace(at=label.at + tried.bounds.shift_into(room))
                spare = room.size - tried.bounds.size
                fits = min(spare.real, spare.imag) >= 0
                if fits and not any(map(self.labels[index].overlaps, others)):
                    break

    @property
    def bounds(self) -> Rectangle:
        points = self.corners.copy()
        for label in self.labels:
            points += label.bounds
        return Rectangle.around(points or [0j])

    def shapes_mesh(self, view: View) -> MeshData:
        if not self.corners:
            return MeshData.empty()
        positions = view.unproject(np.array(self.corners), np.array(self.depths))
        colors = np.array(self.colors, np.float32).reshape(-1, 4)
        faces = Faces.uniform(np.arange(len(positions)).reshape(-1, 4))
        # Solid view lights even unlit materials, from the eye. With its own normal, a wall is dark.
        to_eye = view.inverse[:, 2] / np.linalg.norm(view.inverse[:, 2])
        normals = Attribute("POINT", np.broadcast_to(to_eye, positions.shape))
        return MeshData(positions, faces, {COLOR: Attribute("POINT", colors)}, True, normals)

    def labels_mesh(self, view: View) -> MeshData:
        halos = [a._replace(depth=a.depth + a.size / 10) for a in self.labels if a.has_halo]
        labels = [*self.labels, *halos]
        shapes = [*(lettering(a.text) for a in self.labels), *(halo(a.text) for a in halos)]
        counts = [len(shape.points) for shape in shapes]
        if not any(counts):
            return MeshData.empty()
        pairs = zip(labels, shapes, strict=True)
        points = np.concatenate([a.at + a.size * a.heading * shape.points for a, shape in pairs])
        depths = np.repeat([label.depth for label in labels], counts)
        starts = np.cumsum([0, *counts[:-1]])
        triangles = [shape.triangles + start for shape, start in zip(shapes, starts, strict=True)]
        inks = [self.theme.ink] * len(self.labels) + [self.theme.paper] * len(halos)
        colors = Attribute("POINT", np.repeat(np.array(inks, np.float32), counts, axis=0))
        faces = Faces.uniform(np.concatenate(triangles))
        return MeshData(view.unproject(points, depths), faces, {COLOR: colors})
