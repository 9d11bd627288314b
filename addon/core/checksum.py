"""Telling arrays apart: a checksum that runs at the speed of reading them, and a digest."""

import hashlib
import zlib

import numpy as np

from .arrays import Array

_LANES = 1021  # prime, so that the rows of a lattice do not line up in the same lanes
_BLANK_CRC = zlib.crc32(bytes(8 * _LANES))  # of the lanes of an array too short to fill them


def checksum(array: Array) -> int:
    """Tells whether an array was changed by accident or by hand. It is 0 for all zeros."""
    raw = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    whole = len(raw) - len(raw) % (8 * _LANES)
    rest, start = raw[whole:].tobytes(), _BLANK_CRC
    if whole:
        lanes = np.add.reduce(raw[:whole].view(np.uint64).reshape(-1, _LANES))
        rest, start = lanes.tobytes() + rest, 0
    return 0 if rest == bytes(len(rest)) else zlib.crc32(rest, start) + 1


def digest(*arrays: Array) -> str:
    """Slower, but safe as a key. Saved cages hold one, so it must stay the same."""
    return hashlib.blake2b(b"".join(a.tobytes() for a in arrays), digest_size=12).hexdigest()
