"""Finds room in a figure's picture for the labels of marked points."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Bools, Floats
from .rectangle import Rectangle


def shift_clear(label: Rectangle, taken: Sequence[Rectangle], room: Rectangle) -> complex:
    """The least move that leaves it in the `room` and off all that is `taken`.

    If there is no such place, it is only moved into the room.
    """
    barred = np.array([(a.low - label.high, a.high - label.low) for a in taken]).reshape(-1, 2)
    allowed = np.array([room.low - label.low, room.high - label.high])
    xs, meets_along_x = _moves(barred.real, allowed.real)
    ys, meets_along_y = _moves(barred.imag, allowed.imag)
    moves = (xs[:, None] + 1j * ys)[~(meets_along_x @ meets_along_y.T)]
    return complex(moves[abs(moves).argmin()]) if moves.size else label.shift_into(room)


def _moves(barred: Floats, allowed: Floats) -> tuple[Floats, Bools]:
    """The best along an axis is none, or ends at an edge. With the barred spans each is in."""
    moves = np.concatenate([[0], allowed, barred.ravel()])
    moves = moves[(allowed[0] <= moves) & (moves <= allowed[1])]
    return moves, (barred[:, 0] < moves[:, None]) & (moves[:, None] < barred[:, 1])
