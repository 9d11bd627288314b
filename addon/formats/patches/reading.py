"""Reads patch files. Their names say little, so the format is told from the content."""

import contextlib
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from ...core.arrays import Floats
from ...core.bezier.patches import MAX_DEGREE, Patches
from ...core.errors import GridformError
from .model import BEZ, BPT, HEIGHTS, NEWELL, Model, from_heights
from .numbers import Numbers, read_numbers

_Reader = Callable[[Numbers], Model]


def read_model(path: Path) -> Model:
    numbers = read_numbers(path)
    try:
        return _likely_reader(numbers)(numbers)
    except GridformError:
        # These two spell out their own length, so they are recognised however the lines are broken.
        for reader in (_read_heights, _read_bpt):
            with contextlib.suppress(GridformError):
                if not (model := reader(numbers)).warnings:
                    return model
        raise


def _likely_reader(numbers: Numbers) -> _Reader:
    """Each format has its own number of values on the line after the count."""
    start = _start(numbers)
    width = numbers.width(start)
    if start and (width == 6 or _is_unlit_matrix(numbers)):
        return _read_heights
    if start and 14 <= width <= 17:  # with room for a slip, which its reader will name
        return _read_newell
    if width == 2:
        return _read_bpt
    if width == 0:
        raise numbers.error(0, "the file ends before its first patch")
    if width % 3 == 0:
        return _read_bez
    if width == 4:
        return _read_rational_bez
    raise numbers.error(
        start, f"no .bpt, .bez, Newell or height-matrix file has a line of {width} numbers here"
    )


def _is_unlit_matrix(numbers: Numbers) -> bool:
    return numbers.values[0] == 0 and numbers.width(1) == 2 and numbers.width(3) > 3


def _start(numbers: Numbers) -> int:
    """1 if the file opens with a count, otherwise 0."""
    return int(numbers.width(0) == 1 or numbers.width(0) == len(numbers))


def _check_count(numbers: Numbers, found: int) -> tuple[str, ...]:
    if not _start(numbers) or (stated := numbers.whole(0, "the number of patches", 0)) == found:
        return ()
    return (numbers.at(0, f"the patch count is {stated}, but the file holds {found}"),)


def _read_bpt(numbers: Numbers) -> Model:
    """A count, then for each patch two degrees and its points."""
    nets: list[Floats] = []
    index = start = _start(numbers)
    width = 4 if numbers.width(start + 2) == 4 else 3
    extra = 0 if _counts_points(numbers, width) else 1
    while index < len(numbers) or not nets:
        patch = f"patch {len(nets) + 1}"
        if numbers.width(start) == 2 != numbers.width(index):
            raise numbers.error(index, f"{patch} should start here, with its two degrees")
        rows, columns = (
            numbers.whole(index + k, f"a degree of {patch}", 2 - extra, MAX_DEGREE) + extra
            for k in (0, 1)
        )
        points = numbers.table(index + 2, rows * columns, width, patch, f"a point of {patch}")
        nets.append(points.reshape(rows, columns, width))
        index += 2 + points.size
        if len(nets) == 1 and _repeats_to_the_end(numbers, start, index - start):
            alike = numbers.values[start:].reshape(-1, index - start)[:, 2:]
            patches = Patches.of(alike.reshape(-1, rows, columns, width))
            return Model(patches, BPT, warnings=_check_count(numbers, len(patches)))
    return Model(Patches.of(nets), BPT, warnings=_check_count(numbers, len(nets)))


def _repeats_to_the_end(numbers: Numbers, start: int, length: int) -> bool:
    """Whether every patch has the degrees and line breaks of the first, so all read as one."""
    if (len(numbers) - start) % length:
        return False
    degrees = numbers.values[start:].reshape(-1, length)[:, :2]
    breaks = (np.diff(numbers.lines, prepend=0) > 0)[start:].reshape(-1, length)
    return bool((degrees == degrees[0]).all() and (breaks == breaks[0]).all())


def _counts_points(numbers: Numbers, width: int) -> bool:
    """Whether a .bpt file says "4 4" for a bicubic patch, as some do, and not "3 3"."""
    start = _start(numbers)
    end = start + 2 + width * int(numbers.values[start : start + 2].prod())
    if end == len(numbers):  # with a higher count, it is more likely a file cut off
        return not start or numbers.values[0] == 1
    return end > start + 2 and numbers.width(end) == 2 and numbers.width(end + 2) % width == 0


def _read_bez(numbers: Numbers) -> Model:
    """A count, then 16 points for each patch."""
    start = _start(numbers)
    count = -((start - len(numbers)) // 48)
    points = numbers.table(start, 16 * count, 3, f"patch {count}", "a point")
    return Model(
        Patches.of(points.reshape(-1, 4, 4, 3)), BEZ, warnings=_check_count(numbers, count)
    )


def _read_rational_bez(numbers: Numbers) -> Model:
    """A line of `x y z w` for each point. The count or empty lines tell how many a patch has."""
    start = _start(numbers)
    points = numbers.table(start, -((start - len(numbers)) // 4), 4, "a point", "a point")
    gaps = np.flatnonzero(np.diff(numbers.lines[start::4]) > 1) + 1
    blocks = set(np.diff(gaps, prepend=0, append=len(points)).tolist())
    if len(gaps) and len(blocks) == 1 and min(blocks) >= 9:
        each = blocks.pop()
    else:
        each = len(points) / numbers.whole(0, "the number of patches", 1) if start else 16
    side = math.isqrt(int(each))
    if side**2 != each or not 2 <= side <= MAX_DEGREE + 1 or len(points) % each:
        raise numbers.error(
            start,
            f"{len(points)} points do not make rational patches of one square size. "
            "Start the file with the number of patches, or put an empty line after each",
        )
    patches = Patches.of(points.reshape(-1, side, side, 4))
    return Model(patches, BEZ, warnings=_check_count(numbers, len(patches)))


def _read_newell(numbers: Numbers) -> Model:
    """A count, a line of 16 point numbers for each patch, another count, and the points."""
    widths = np.unique(numbers.lines, return_counts=True)[1]
    end = 1 + int(np.append(widths.repeat(widths)[1:] <= 3, True).argmax())
    count = -((1 - end) // 16)
    indices = numbers.table(1, count, 16, f"patch {count}", "a patch").ravel()
    if numbers.width(end) > 1:
        raise numbers.error(end, "the number of points should be here, alone on its line")
    total = numbers.whole(end, "the number of points", 1)
    points = numbers.table(end + 1, total, 3, f"its {total} points", "a point")
    _check_end(numbers, end + 1 + points.size, f"the {total} points")
    first = 0 if indices.min() == 0 and indices.max() < total else 1
    for index in np.flatnonzero((indices % 1 > 0) | (indices < first) | (indices > total))[:1]:
        numbers.whole(1 + index, "a point number", 1, total)
    nets = points[indices.astype(int) - first].reshape(-1, 4, 4, 3)
    return Model(Patches.of(nets), NEWELL, warnings=_check_count(numbers, count))


def _read_heights(numbers: Numbers) -> Model:
    """A count, six numbers for each light, the numbers of rows and columns, and the heights."""
    count = numbers.whole(0, "the number of lights", 0)
    lights = numbers.table(1, count, 6, f"its {count} lights", "a light")
    index = 1 + lights.size
    rows = numbers.whole(index, "the number of rows", 4)
    columns = numbers.whole(index + 1, "the number of columns", 4)
    if rows % 4 or columns % 4:
        raise numbers.error(index, f"rows and columns must be multiples of 4, not {rows} {columns}")
    heights = numbers.values[index + 2 :]
    if len(heights) != rows * columns:  # lines may be broken anywhere, but a short one is a clue
        numbers.table(index + 2, rows, columns, f"its {rows} rows of heights", "a row")
        _check_end(numbers, index + 2 + rows * columns, f"the {rows} rows of heights")
    return Model(from_heights(heights.reshape(rows, columns)), HEIGHTS, lights)


def _check_end(numbers: Numbers, end: int, what: str) -> None:
    if end < len(numbers):
        raise numbers.error(end, f"more numbers follow {what} that the file announces")
