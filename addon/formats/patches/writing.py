"""Writes patch files, with as many digits as it takes to read the same numbers back."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...core.arrays import Array
from ...core.errors import GridformError
from ..files import replacing
from .model import BEZ, BPT, HEIGHTS, NEWELL, Model, to_heights


def write_model(path: Path, model: Model) -> tuple[str, ...]:
    """As .bpt or .bez if `path` says so, otherwise in the model's own format. Returns warnings."""
    suffix = path.suffix.lower()
    form, warnings = suffix if suffix in (BPT, BEZ) else model.form or BPT, []
    if reason := _misfit(model, form):
        if form == suffix:
            raise GridformError(f"{reason}. Export to a .bpt file")
        form = BPT
        warnings.append(f"{reason}, so {path.name} is in the .bpt format")
    with replacing(path) as draft:
        draft.write_text("\n".join(_WRITERS[form](model)) + "\n", "utf-8", newline="\n")
    return tuple(warnings)


def suffix_for(model: Model) -> str:
    """The file extension that keeps the model's own format, if that can still hold it."""
    if not model.form or _misfit(model, model.form):
        return BPT
    return model.form if model.form in (BPT, BEZ) else ".txt"


def _misfit(model: Model, form: str) -> str:
    """Why `form` cannot hold the model. Empty if it can."""
    sizes = model.patches.sizes
    if form != BPT and model.patches.weights is not None:
        if form != BEZ:
            return f"A {form} file holds no weights"
        is_square = (sizes == sizes[0, 0]).all()
        return "" if is_square else f"A {form} file holds only rational patches of one square size"
    if form != BPT and (sizes != 4).any():
        return f"A {form} file holds only patches of 4 x 4 points"
    if form == HEIGHTS and to_heights(model.patches) is None:
        return "A height matrix cannot hold points that were moved sideways"
    return ""


def _lines(rows: Array, separator: str = " ") -> Iterator[str]:
    return (separator.join(map(repr, row)) for row in rows.tolist())


def _point_lines(net: Array) -> Iterator[str]:
    if net.shape[2] == 3:
        return _lines(net.reshape(-1, 3))
    # Dividing by a weight and multiplying again can change the 16th digit.
    return (" ".join(f"{number:.15g}" for number in row) for row in net.reshape(-1, 4).tolist())


def _bpt(model: Model) -> Iterator[str]:
    yield str(len(model.patches))
    for net in model.patches.nets():
        yield f"{net.shape[0] - 1} {net.shape[1] - 1}"
        yield from _point_lines(net)


def _bez(model: Model) -> Iterator[str]:
    yield str(len(model.patches))
    for net in model.patches.nets():
        yield from _lines(net.reshape(4, 12)) if net.shape[2] == 3 else _point_lines(net)
        yield ""


def _newell(model: Model) -> Iterator[str]:
    points, indices = np.unique(model.patches.points, axis=0, return_inverse=True)
    yield str(len(model.patches))
    yield from _lines(indices.reshape(-1, 16) + 1, ",")
    yield str(len(points))
    yield from _lines(points, ",")


def _heights(model: Model) -> Iterator[str]:
    heights = np.asarray(to_heights(model.patches))
    yield str(len(model.lights))
    yield from _lines(model.lights)
    yield f"{heights.shape[0]} {heights.shape[1]}"
    yield from _lines(heights)


_WRITERS = {BPT: _bpt, BEZ: _bez, NEWELL: _newell, HEIGHTS: _heights}
