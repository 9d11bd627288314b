"""Points and normals of patches with weights, at any parameters.

Nets are (n, rows, columns, 3) with (n, rows, columns) weights, and `uvs` are (k, 2).
"""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Ints, row_blocks
from ..errors import GridformError
from .evaluation import INSET, bernstein, halves
from .patches import Patches, homogeneous

_MOST_HALVINGS, _MOST_PIECES = 16, 1024


def points_at(nets: Floats, weights: Floats, uvs: Floats) -> Floats:
    """(n, k, 3)"""
    sums = _sum(homogeneous(nets, weights), uvs)
    return sums[..., :3] / sums[..., 3:]


def crosses_at(nets: Floats, weights: Floats, uvs: Floats) -> Floats:
    """(n, k, 3) cross products of the derivatives by U and by V."""
    crosses = np.empty((len(nets), len(uvs), 3))
    for chosen, local in _from_nearest_corner(nets, weights, uvs):
        here, derivatives = _sum(local, uvs[chosen]), []
        for axis in (2, 1):
            slope = _sum(np.diff(local, axis=axis) * (local.shape[axis] - 1), uvs[chosen])
            quotient = slope[..., :3] - here[..., :3] * (slope[..., 3:] / here[..., 3:])
            derivatives.append(quotient / here[..., 3:])
        crosses[:, chosen] = np.cross(derivatives[0], derivatives[1])
    return crosses


def normals_at(nets: Floats, weights: Floats, uvs: Floats) -> Floats:
    """(n, k, 3) of unit length, with their limits on the sides. Where there is no area, +Z."""
    size = np.abs(nets).max(axis=(1, 2, 3), keepdims=True)
    crosses = crosses_at(nets / np.where(size, size, 1), weights, uvs.clip(INSET, 1 - INSET))
    lengths = np.linalg.norm(crosses, axis=2, keepdims=True)
    return np.where(lengths > 0, crosses / np.where(lengths > 0, lengths, 1), (0, 0, 1))


def square_grid(t: Floats) -> Floats:
    """(t * t, 2) parameters, row by row."""
    return np.stack(np.meshgrid(t, t), axis=2).reshape(-1, 2)


def check_weights(patches: Patches) -> None:
    """Refuse weights whose blend is 0 anywhere on a patch: the point there is divided by it."""
    if patches.weights is None:
        return
    if not (np.abs(patches.weights) < 1e30).all():
        raise GridformError("A weight is too large, or is not a number")
    for members, slots in patches.groups:
        weights = patches.weights[slots] * np.sign(patches.weights[slots[:, :1, :1]])
        for index in np.flatnonzero(~(weights > 0).all(axis=(1, 2))):
            if not _is_positive(weights[index][None]):
                raise GridformError(
                    f"The weights of patch {members[index] + 1} blend to 0, where the surface is "
                    "undefined. Keep those of its corners above 0, and the others at 0 or more"
                )


def _is_positive(pieces: Floats) -> bool:
    """A blend lies between its least and greatest weight, and halving brings those together."""
    for _ in range(_MOST_HALVINGS):
        corners = pieces[:, [0, 0, -1, -1], [0, -1, 0, -1]]
        if (corners <= 0).any() or len(pieces) > _MOST_PIECES:
            return False
        if not len(pieces := pieces[(pieces < 0).any(axis=(1, 2))]):
            return True
        for axis in (1, 2):
            pieces = np.concatenate(halves(pieces, axis))
    return False


def _from_nearest_corner(
    nets: Floats, weights: Floats, uvs: Floats
) -> Iterator[tuple[Ints, Floats]]:
    """Each quarter of `uvs`, and the homogeneous nets with their origin at its corner.

    Points that coincide with that corner are then exactly 0, so a limit there loses no digits.
    """
    is_finite, quarters = weights[..., None] != 0, (uvs > 0.5) @ (1, 2)
    for quarter in range(4):
        if len(chosen := np.flatnonzero(quarters == quarter)):
            corner = nets[:, -(quarter // 2), -(quarter % 2), None, None]
            yield chosen, homogeneous(nets - corner * is_finite, weights)


def _sum(nets: Floats, uvs: Floats) -> Floats:
    """(n, k, 4) the blend of homogeneous nets."""
    count, rows, columns, _ = nets.shape
    controls = nets.transpose(0, 3, 1, 2).reshape(4 * count, -1)
    sums = np.empty((4 * count, len(uvs)))
    for block in row_blocks(len(uvs), rows * columns):
        u, v = uvs[block].T
        basis = bernstein(rows, v)[:, :, None] * bernstein(columns, u)[:, None]
        sums[:, block] = controls @ basis.reshape(len(u), -1).T
    return sums.reshape(count, 4, -1).swapaxes(1, 2)
