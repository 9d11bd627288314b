"""A marked point of a surface, with its tangent plane, normal and gradient."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..mesh.mesh_data import COLOR, Attribute, Faces, MeshData
from ..plots.arrows import arrows
from ..plots.sweep import across, rings, tube_faces, tube_mesh
from ..vectors import cross, squared, unit
from .joining import joined
from .samples import Points

# As shares of the width of the surface, as it is shown.
_BALL, _ARROW, _LONGEST_ARROW, _PLANE, _EDGE, _EM = 0.023, 0.25, 0.3, 0.24, 0.002, 0.045
_LIFT = 2e-4  # the ball hides where the lifted plane cuts a curved surface
_BALL_RINGS, _BALL_SIDES = 11, 24
_POINT_COLOR, _EDGE_COLOR = (0.85, 0.02, 0.02, 1), (0.35, 0.1, 0.01, 1)
_NORMAL_COLOR, _GRADIENT_COLOR = (0.85, 0.02, 0.02, 1), (0.02, 0.12, 0.85, 1)
_ZERO = 1e-9  # of the largest coordinate, or of 1


class Marks(NamedTuple):
    """In the coordinates of the surface's mesh."""

    solids: MeshData
    plane: MeshData
    lift: Floats
    """(3,) moves the plane off a flat surface, where the two would flicker."""
    label: str
    at: tuple[float, ...]
    arrow_ends: Floats
    """(n, 2, 3)"""
    em: float
    """The size of the label, as a length along x."""

    def divided(self, scales: Sequence[float]) -> "Marks":
        """By one each for x, y and z."""
        solids, plane = (
            replace(mesh, positions=(mesh.positions / scales).astype(np.float32))
            for mesh in (self.solids, self.plane)
        )
        at, ends = tuple(np.divide(self.at, scales).tolist()), self.arrow_ends / scales
        return Marks(solids, plane, self.lift / scales, self.label, at, ends, self.em / scales[0])


class KnownPoint(NamedTuple):
    """The `Points` of a surface that has no formula."""

    position: Floats
    normal: Floats
    """Each is (3, 1), or (3, 0) if it is not on the surface."""

    @property
    def variables(self) -> dict[str, Floats]:
        return dict(zip("xyz", self.position, strict=True))

    def normals(self) -> Floats:
        return self.normal


NOWHERE = KnownPoint(*np.empty((2, 3, 0)))


@dataclass(frozen=True)
class PointMarker:
    sample: Points
    """Of one point."""
    surface: MeshData
    stretch: Sequence[float]
    """How x, y and z are scaled for display. Shapes look round and square after that."""
    size: float

    @cached_property
    def position(self) -> Floats:
        """(3, 1), like every vector here."""
        return np.array([self.sample.variables[name] for name in "xyz"])

    @cached_property
    def normal(self) -> Floats | None:
        """Of unit length. A tip has none, nor has a pole of the coordinates."""
        with np.errstate(all="ignore"):
            normal = unit(self.sample.normals())
        return normal if is_direction(normal) else None

    def ball(self) -> MeshData:
        angles = np.linspace(np.pi, 0, _BALL_RINGS + 2)[1:-1]
        x, y, z = np.eye(3)[..., None]
        points = rings(z * np.cos(angles), (x, y), np.sin(angles), _BALL_SIDES).reshape(-1, 3)
        points = np.vstack([points, -z.T, z.T]) * _BALL * self._width
        faces = tube_faces(_BALL_RINGS, _BALL_SIDES, is_closed=False)
        return _colored(tube_mesh(self._placed(points), *faces), _POINT_COLOR)

    def normal_arrow(self, normal: Floats) -> MeshData:
        return self._arrow(self.position, self._fitted(normal, _ARROW), _NORMAL_COLOR)

    def gradient_arrows(
        self, gradient: Floats, *, is_level: bool, most: float = 1
    ) -> list[MeshData]:
        """As long as can be shown, but at `most` so many times its true length.

        That of z = f(x, y) `is_level`, and would be hidden under the surface. So it is drawn on
        the floor below the point, as the shadow of an arrow that climbs the tangent plane.
        """
        up = np.eye(3)[:, 2:]
        climb = gradient + up * squared(gradient) if is_level else gradient
        length = float(np.linalg.norm(climb * self._scales))
        share = min(_LONGEST_ARROW * self._width / length, most)
        solids = [self._arrow(self.position, share * climb, _GRADIENT_COLOR)]
        drop = up * (float(self.surface.positions[:, 2].min()) - self.position[2])
        if is_level and drop[2] < 0:
            solids.append(self._line(np.hstack([0 * up, drop * self._scales]), _GRADIENT_COLOR))
            solids.append(self._arrow(self.position + drop, share * gradient, _GRADIENT_COLOR))
        return solids

    def plane(self, normal: Floats) -> MeshData:
        corners = self._placed(self._corners(normal).T).astype(np.float32)
        return MeshData(corners, Faces.uniform(np.arange(4, dtype=np.int32)[None]))

    def plane_edges(self, normal: Floats) -> list[MeshData]:
        corners = self._corners(normal)
        return [self._line(corners[:, [side - 1, side]], _EDGE_COLOR) for side in range(4)]

    def marks(
        self, solids: list[MeshData], arrows: list[MeshData], plane: MeshData | None, label: str
    ) -> Marks:
        at, em = tuple(self.position.ravel().tolist()), _EM * self._width / self.stretch[0]
        ends = np.array([arrow.positions[-2:] for arrow in arrows]).reshape(-1, 2, 3)
        lift = np.zeros(3) if self.normal is None else self._fitted(self.normal, _LIFT).ravel()
        return Marks(joined(solids + arrows), plane or MeshData.empty(), lift, label, at, ends, em)

    def _corners(self, normal: Floats) -> Floats:
        """(3, 4) from the point, as shown. Two sides run along x or y, as nearly as they can."""
        shown = unit(normal / self._scales)
        first = unit(cross(np.eye(3)[:, [1 if abs(shown[1, 0]) < 0.9 else 2]], shown))
        square = first * (1, -1, -1, 1) + cross(shown, first) * (1, 1, -1, -1)
        return square * _PLANE * self._width

    def _fitted(self, vector: Floats, share: float) -> Floats:
        """In the same direction, and as long as that `share` of the width, as shown."""
        return unit(vector * self._scales) * share * self._width / self._scales

    def _arrow(self, start: Floats, vector: Floats, color: Sequence[float]) -> MeshData:
        length = float(np.linalg.norm(vector * self._scales))
        return _colored(arrows(start + vector / 2, vector, 0, length, self.stretch)[0], color)

    def _line(self, ends: Floats, color: Sequence[float]) -> MeshData:
        """`ends` is (3, 2) from the point, as shown."""
        around = rings(ends, across(unit(np.diff(ends))), np.full(2, _EDGE * self._width), 6)
        points = self._placed(np.vstack([around.reshape(-1, 3), ends.T]))
        return _colored(tube_mesh(points, *tube_faces(2, 6, is_closed=False)), color)

    def _placed(self, offsets: Floats) -> Floats:
        """(n, 3) as shown, from the point."""
        return self.position.T + offsets / self._scales.T

    @cached_property
    def _scales(self) -> Floats:
        return np.array(self.stretch)[:, None]

    @cached_property
    def _width(self) -> float:
        """From the width and depth alone, which an animated height leaves as they are."""
        spans = (np.ptp(self.surface.positions[:, n]) * self.stretch[n] for n in range(2))
        return float(max(spans)) * self.size


def height_gradient(normal: Floats, *, is_level: bool) -> Floats:
    """That of z along the surface, or else that of z = f(x, y) in the xy plane."""
    up = np.eye(3)[:, 2:]
    with np.errstate(all="ignore"):
        return up - normal / normal[2] if is_level else up - normal * normal[2]


def written(vector: Floats) -> str:
    """To three figures, as in (0.5, -1, 2.25)."""
    parts = np.where(abs(vector) > _ZERO * max(1, abs(vector).max()), vector, 0).ravel()
    rounded = (float(f"{part:.3g}") for part in parts)  # so that 1200 has no exponent
    return "(" + ", ".join(f"{part:g}" for part in rounded) + ")"


def is_direction(vector: Floats) -> bool:
    return bool(_ZERO**2 < squared(vector)[0] < np.inf)


def _colored(mesh: MeshData, color: Sequence[float]) -> MeshData:
    colors = np.tile(np.array(color, np.float32), (len(mesh.positions), 1))
    return replace(mesh, attributes={COLOR: Attribute("POINT", colors)})
