"""Room for a point's label, against a search of every whole-numbered move."""

import itertools

from gridform.figure.clearing import shift_clear
from gridform.figure.rectangle import Rectangle
from hypothesis import given
from hypothesis import strategies as st

ROOM = Rectangle(0j, 8 + 8j)
corners = st.builds(complex, st.integers(-2, 8), st.integers(-2, 8))
sizes = st.builds(complex, st.integers(1, 6), st.integers(1, 6))
rectangles = st.builds(lambda low, size: Rectangle(low, low + size), corners, sizes)


def cells(rectangle, move=0):
    low, high = (corner + move for corner in rectangle)
    spans = range(int(low.real), int(high.real)), range(int(low.imag), int(high.imag))
    return set(itertools.product(*spans))


@given(rectangles, st.lists(rectangles, max_size=5))
def test_it_makes_the_least_move_that_clears_everything(label, taken):
    free = cells(ROOM).difference(*map(cells, taken))
    moves = itertools.starmap(complex, itertools.product(range(-8, 10), repeat=2))
    clear = [move for move in moves if cells(label, move) <= free]
    found = shift_clear(label, taken, ROOM)
    assert cells(label, found) <= (free if clear else cells(ROOM))
    assert all(abs(found) <= abs(move) + 1e-9 for move in clear)
