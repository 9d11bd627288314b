"""Seeded gradient noise. It is integer hashing and arithmetic alone, so equal on every machine."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..arrays import Array, Floats, row_blocks

MAX_OCTAVES = 12
_AT_ONCE = 2**13  # points times octaves
_AXIS_KEYS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], np.uint32)
_SEED_KEY, _MIXER = 0x27D4EB2F, np.uint32(0x2C1B3C6D)
_OCTAVE_SHIFT = 0.381966  # keeps the cell corners of different octaves apart


def _spread_over_sphere(count: int) -> Floats:
    """(3, count) unit vectors."""
    z = 1 - (2 * np.arange(count) + 1) / count
    angle = np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.array([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z])


_GRADIENTS = _spread_over_sphere(256) * 2 / np.sqrt(3)  # the length at which noise can reach 1


def noise(x: Floats, y: Floats, z: Floats, seed: Floats) -> Floats:
    """From -1 to 1, with hills about one unit apart."""
    return _noise(x, y, z, np.asarray(_hashed(seed)))


def fbm(x: Floats, y: Floats, z: Floats, octaves: Floats, seed: Floats) -> Floats:
    """Layers of noise, each twice as fine and half as high. Part of an octave fades in."""
    octaves = np.clip(octaves, 1, MAX_OCTAVES)
    total, weights = 0 * octaves, 0 * octaves
    count = int(np.ceil(np.nan_to_num(octaves).max(initial=1)))
    for octave, layer in enumerate(_layers(x, y, z, count, seed)):
        weight = np.clip(octaves - octave, 0, 1) / 2**octave
        total, weights = total + weight * layer, weights + weight
    return total / weights


def _layers(x: Floats, y: Floats, z: Floats, count: int, seed: Floats) -> Iterator[Floats]:
    """For a few points, several at once: numpy takes longer to start an operation than to do it."""
    points = np.broadcast(x, y, z)
    for group in row_blocks(count, points.size or 1, _AT_ONCE):
        octaves = np.arange(count)[group].reshape(-1, *[1] * points.ndim)
        scales, shifts = 2**octaves, _OCTAVE_SHIFT * (octaves + 1)
        u, v, w = (each * scales.astype(each.dtype) for each in (x, y, z))
        starts = np.array([_hashed(seed + 7919 * octave) for octave in range(count)[group]])
        u, v = (each + shifts.astype(each.dtype) for each in (u, v))
        yield from _noise(u, v, w, starts.reshape(octaves.shape))


def _hashed(seed: Floats) -> np.uint32:
    return np.uint32(int(seed) * _SEED_KEY % 2**32)


def _noise(x: Floats, y: Floats, z: Floats, start: Array) -> Floats:
    axes = [_cell_sides(value, key) for value, key in zip((x, y, z), _AXIS_KEYS, strict=True)]
    total: Array = np.zeros(())
    for (kx, dx, wx), (ky, dy, wy), (kz, dz, wz) in itertools.product(*axes):
        mixed = np.multiply(kx ^ (ky ^ (kz ^ start)), _MIXER)
        pick = (np.multiply(mixed ^ (mixed >> np.uint32(15)), _MIXER) >> np.uint32(24)).astype(int)
        slope = _GRADIENTS[0].take(pick) * dx + _GRADIENTS[1].take(pick) * dy
        if np.any(dz):
            slope = slope + _GRADIENTS[2].take(pick) * dz
        total = total + slope * (wx * (wy * wz))
    return total


def _cell_sides(value: Floats, key: np.uint32) -> list[tuple[Array, Floats, Array]]:
    """(hash, offset, weight) of the near and far side of each cell along one axis."""
    cell = np.floor(value)
    offset = value - cell
    near = np.multiply(np.clip(cell, -(2.0**62), 2.0**62).astype(np.int64).astype(np.uint32), key)
    fade = offset * offset * offset * (offset * (offset * 6 - 15) + 10)
    sides = [(near, offset, 1 - fade), (np.add(near, key), offset - 1, fade)]
    return sides if np.any(offset) else sides[:1]
