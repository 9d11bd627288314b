"""Evaluates a program on a lattice, doing as little of the work as it can."""

import math

import numpy as np

from ..arrays import Floats, row_blocks
from ..formula.program import Inputs, Program, Scalars
from .fast_sine import is_accurate, quicken, scalings

_KEPT_BYTES = 256 * 2**20
_LARGE = 2**16
_NO_SIZES = np.inf, 0.0


class Sampler:
    """Uses quick sines on a large lattice, unless their error could show."""

    def __init__(self, program: Program, coordinates: tuple[str, ...], u: Floats, v: Floats):
        quick = quicken(program, coordinates) if len(u) * len(v) >= _LARGE else None
        self._quick = quick and _Evaluator(quick, coordinates, u, v)
        self._exact = _Evaluator(program, coordinates, u, v)

    @property
    def nbytes(self) -> int:
        return self._exact.nbytes + (self._quick.nbytes if self._quick else 0)

    def sample(self, inputs: Scalars) -> list[Floats]:
        """For each output, float32 values that broadcast to (rows, columns)."""
        with np.errstate(all="ignore"):
            if self._quick:
                outputs = self._quick.run(inputs)
                if is_accurate(self._quick.program, self._quick.sizes, outputs):
                    return outputs
            return self._exact.run(inputs)


class _Evaluator:
    """There are three savings, and none of them changes a result.

    A term in one coordinate is worked out for one row or column. The rest is done in bands of rows
    that fit the processor's cache. And the terms that the last change of inputs left alone are
    kept, since the next frame or slider step will be the same kind of change.
    """

    def __init__(self, program: Program, coordinates: tuple[str, ...], u: Floats, v: Floats):
        self.program, self._shape = program, (len(v), len(u))
        self._axes = dict(zip(coordinates, (u[None, :], v[:, None]), strict=True))
        self._wide = {i for i in program.order if program.needs[i].issuperset(coordinates)}
        self._feeders = {a for i in self._wide for a in program.steps[i].arguments} - self._wide
        self._kept: dict[int, list[Floats]] = {}  # band by band
        self._last: Scalars | None = None
        self.sizes = dict.fromkeys(scalings(program), _NO_SIZES)
        """The least and greatest magnitude of each step that scales a quick sine."""

    @property
    def nbytes(self) -> int:
        return sum(band.nbytes for term in self._kept.values() for band in term)

    def run(self, inputs: Scalars) -> list[Floats]:
        program = self.program
        everything: Inputs = {**inputs, **self._axes}
        narrow: dict[int, Floats] = {}
        for index in program.order:
            if index not in self._wide:
                narrow[index] = program.take(index, narrow, everything)
        self.sizes |= {i: _widened(_NO_SIZES, narrow[i]) for i in self.sizes if i in narrow}
        values = narrow | self._sample_wide({i: narrow[i] for i in self._feeders}, inputs)
        return [np.asarray(values[output], np.float32) for output in program.outputs]

    def _sample_wide(self, feeders: dict[int, Floats], inputs: Scalars) -> dict[int, Floats]:
        program = self.program
        last, self._last = self._last or inputs, dict(inputs)
        changed = {n for n in program.inputs.intersection(inputs) if inputs[n] != last[n]}
        kept = {
            index: term
            for index, term in self._kept.items()
            if changed.isdisjoint(program.needs[index])
        }
        self._kept = kept
        results: dict[int, Floats] = {
            i: np.empty(self._shape, np.float32) for i in program.outputs if i in self._wide
        }
        order = program.leading_to(results, {*feeders, *kept})
        room = max(_KEPT_BYTES // (8 * math.prod(self._shape)) - len(kept), 0)
        keeping: dict[int, list[Floats]] = {
            i: [] for i in self._worth_keeping(order, changed)[:room]
        }
        sizes = {index: _NO_SIZES for index in order if index in self.sizes}

        for place, band in enumerate(row_blocks(*self._shape)):
            values = {index: _part(term, band) for index, term in feeders.items()}
            values |= {index: term[place] for index, term in kept.items()}
            for index in order:
                values[index] = program.take(index, values, inputs)
            for index, term in keeping.items():
                term.append(values[index])
            for index, array in results.items():
                array[band] = values[index]
            sizes = {index: _widened(size, values[index]) for index, size in sizes.items()}
        self._kept, self.sizes = kept | keeping, self.sizes | sizes
        return results

    def _worth_keeping(self, order: list[int], changed: set[str]) -> list[int]:
        """The steps that have not changed and are the last to have not."""
        program = self.program
        moving = {index for index in order if not changed.isdisjoint(program.needs[index])}
        used = {argument for index in moving for argument in program.steps[index].arguments}
        used.update(program.outputs if changed else ())
        return [index for index in order if index in used and index not in moving]


def _widened(sizes: tuple[float, float], values: Floats) -> tuple[float, float]:
    magnitudes, (least, most) = np.abs(values), sizes
    least = np.fmin.reduce(magnitudes, None, initial=least)
    return least, np.fmax.reduce(magnitudes, None, initial=most)


def _part(term: Floats, band: slice) -> Floats:
    """A number or a single row is shared by every band."""
    return term[band] if term.ndim and len(term) > 1 else term
