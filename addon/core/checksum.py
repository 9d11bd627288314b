"""Telling arrays apart: a checksum that runs at the speed of reading them, and a digest."""

import hashlib
import zlib

import numpy as np

from .arrays import Array

_LANES = 1021  # prime, so that the rows of a lattice do not line up in the same lanes


def checksum(array: Array) -> int:
    """Tells whether an array was changed by accident or by hand. It is 0 for all zeros."""
    raw = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    whole = len(raw) - len(raw) % (8 * _LANES)
    lanes = np.add.reduce(raw[:whole].view(np.uint64).reshape(-1, _LANES))
    folded = lanes.tobytes() + raw[whole:].tobytes()
    return 0 if folded == bytes(len(folded)) else zlib.crc32(folded) + 1


def digest(*arrays: Array) -> str:
    """Slower, but safe as a key. Saved cages hold one, so it must stay the same."""
    return hashlib.blake2b(b"".join(a.tobytes() for a in arrays), digest_size=12).hexdigest()
