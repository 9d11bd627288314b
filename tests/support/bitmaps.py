"""Bitmaps written as text, and plain, slow counts of what is in them."""

import numpy as np


def bitmap(*rows):
    """From the bottom row up, as a stencil is, though it is written from the top."""
    return np.array([[mark == "#" for mark in row] for row in reversed(rows)])


def _islands(mask, steps):
    left, count = set(map(tuple, np.argwhere(mask).tolist())), 0
    while left:
        count, reached = count + 1, [left.pop()]
        for row, column in reached:
            neighbours = {(row + down, column + along) for down, along in steps} & left
            left -= neighbours
            reached.extend(neighbours)
    return count


def piece_count(pixels):
    """Pixels that meet at a corner are one piece."""
    return _islands(pixels, [(down, along) for down in (-1, 0, 1) for along in (-1, 0, 1)])


def counter_count(pixels):
    return _islands(~np.pad(pixels, 1), [(0, 1), (1, 0), (0, -1), (-1, 0)]) - 1
