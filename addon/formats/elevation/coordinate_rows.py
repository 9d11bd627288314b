"""A row of coordinates above a matrix, and the ways in which programs fill its corner."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Floats
from .axes import is_even, is_ordered
from .cells import TWO_NUMBERS, cell_value, is_text, split_row, trimmed


def without_outer_index(body: list[str], delimiter: str | None) -> list[str]:
    """pandas and R number the rows of a matrix even if it has a column of y: ",y,10,20,30"."""
    first, *cells = split_row(body[0], delimiter)
    if delimiter and not first.strip() and _are_coordinates(cells[1:]) and is_text(cells[0]):
        return [line.partition(delimiter)[2] for line in body]
    return body


def mend_first_row(body: list[str], delimiter: str | None, width: int) -> tuple[list[str], str]:
    """Gives a row of coordinates a corner that can be parsed. Returns its cells and `corner`."""
    cells = split_row(body[0], delimiter)
    if delimiter == "\t":
        cells = trimmed(cells, width)
    starts = [split_row(row, delimiter)[0] for row in body[1:20] if TWO_NUMBERS.search(row)]
    if len(cells) == width - 1 and _are_coordinates(cells) and _are_coordinates(starts):
        body[0] = f"nan{delimiter or ' '}{body[0]}"
        return ["nan", *cells], ""
    corner = cells[0]
    is_ordered_down = _are_coordinates(starts, is_ordered)  # even if a line of the grid is missing
    test = is_ordered if is_ordered_down else is_even
    if cell_value(corner) is not None or not _are_coordinates(cells[1:], test):
        return cells, ""
    body[0] = body[0].replace(corner, "nan", 1)  # as in "y/x, 10, 20, 30"
    # pandas may name that row in the corner, and the column in a row of its own.
    second = next((index for index in range(1, len(body)) if body[index].strip()), 0)
    below = trimmed(split_row(body[second], delimiter), 1)
    if len(below) == 1 and is_text(below[0]) and is_ordered_down:
        corner, body[second] = f"{below[0]}\\{corner}", ""
    return [next(iter(starts), ""), *cells[1:]], corner.strip().lower()  # labels or numbers


def _are_coordinates(cells: list[str], test: Callable[[Floats], bool] = is_even) -> bool:
    cells = trimmed(cells, len(cells) - 1)
    return len(cells) > 2 and test(np.array(list(map(cell_value, cells)), float))
