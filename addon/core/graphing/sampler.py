"""Evaluates a program on a lattice, doing as little of the work as it can."""

import itertools
from collections.abc import Mapping

import numpy as np

from ..arrays import Floats, blocks
from ..formula.program import Inputs, Program
from .waves import is_accurate, quicken, scalings

_BLOCK = 2**15  # samples at a time, so that the intermediates stay in the processor's cache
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

    def sample(self, inputs: Mapping[str, float]) -> list[Floats]:
        """For each output, float32 values that broadcast to (rows, columns)."""
        with np.errstate(all="ignore"):
            if self._quick:
                outputs = self._quick.run(inputs)
                if is_accurate(self._quick.program, self._quick.sizes, outputs):
                    return outputs
            return self._exact.run(inputs)


class _Evaluator:
    """There are three savings, and none of them changes a result.

    A term in one coordinate is worked out for one row or column. Where all of those are
    symmetric, as x^2 is, half of the lattice is mirrored. And the terms that the last change of
    inputs left alone are kept, since the next frame or slider step will be the same kind of change.
    """

    def __init__(self, program: Program, coordinates: tuple[str, ...], u: Floats, v: Floats):
        self.program, self._shape = program, (len(v), len(u))
        self._axes = dict(zip(coordinates, (u[None, :], v[:, None]), strict=True))
        self._wide = {i for i in program.order if program.needs[i].issuperset(coordinates)}
        self._feeders = {a for i in self._wide for a in program.steps[i].arguments} - self._wide
        self._kept: dict[int, Floats] = {}
        self._last: Mapping[str, float] | None = None
        self.sizes = dict.fromkeys(scalings(program), _NO_SIZES)
        """The least and greatest magnitude of each step that scales a quick sine."""

    @property
    def nbytes(self) -> int:
        return sum(term.nbytes for term in self._kept.values())

    def run(self, inputs: Mapping[str, float]) -> list[Floats]:
        program = self.program
        everything: Inputs = {**inputs, **self._axes}
        narrow: dict[int, Floats] = {}
        for index in program.order:
            if index not in self._wide:
                narrow[index] = program.take(index, narrow, everything)
        self.sizes |= {i: _widened(_NO_SIZES, narrow[i]) for i in self.sizes if i in narrow}
        values = narrow | self._sample_wide({i: narrow[i] for i in self._feeders}, inputs)
        return [np.asarray(values[output], np.float32) for output in program.outputs]

    def _sample_wide(
        self, feeders: dict[int, Floats], inputs: Mapping[str, float]
    ) -> dict[int, Floats]:
        program = self.program
        rows, columns = (self._length_to_sample(feeders, axis) for axis in (0, 1))
        last, self._last = self._last or inputs, dict(inputs)
        changed = {n for n in program.inputs.intersection(inputs) if inputs[n] != last[n]}
        kept = {
            index: term
            for index, term in self._kept.items()
            if changed.isdisjoint(program.needs[index]) and term.shape == (rows, columns)
        }
        self._kept, known = kept, feeders | kept
        results: dict[int, Floats] = {
            i: np.empty(self._shape, np.float32) for i in program.outputs if i in self._wide
        }
        order = program.leading_to(results, known)
        room = max(_KEPT_BYTES // (8 * rows * columns) - len(kept), 0)
        keeping: dict[int, Floats] = {}
        worth_keeping = self._worth_keeping(order, changed)[:room]
        sizes = {index: _NO_SIZES for index in order if index in self.sizes}

        for block in blocks(rows, max(_BLOCK // columns, 1)):
            values = {index: _part(term, block, columns) for index, term in known.items()}
            for index in order:
                values[index] = program.take(index, values, inputs)
            if not block.start:
                keeping = {i: np.empty((rows, columns), values[i].dtype) for i in worth_keeping}
            for index, array in itertools.chain(keeping.items(), results.items()):
                array[block, :columns] = values[index]
            sizes = {index: _widened(size, values[index]) for index, size in sizes.items()}
        self._kept, self.sizes = kept | keeping, self.sizes | sizes
        for array in results.values():
            array[:rows, columns:] = array[:rows, : array.shape[1] - columns][:, ::-1]
            array[rows:] = array[: len(array) - rows][::-1]
        return results

    def _length_to_sample(self, feeders: dict[int, Floats], axis: int) -> int:
        terms = (term for term in feeders.values() if term.ndim)
        is_symmetric = all(np.array_equal(term, np.flip(term, axis)) for term in terms)
        return (self._shape[axis] + 1) // 2 if is_symmetric else self._shape[axis]

    def _worth_keeping(self, order: list[int], changed: set[str]) -> list[int]:
        """The steps that have not changed and are the last to have not."""
        program = self.program
        moving = {index for index in order if not changed.isdisjoint(program.needs[index])}
        used = {argument for index in moving for argument in program.steps[index].arguments}
        used.update(program.outputs if changed else ())
        return [index for index in order if index in used and index not in moving]


def _widened(sizes: tuple[float, float], values: Floats) -> tuple[float, float]:
    magnitudes, (least, most) = np.abs(values), sizes
    return np.fmin.reduce(magnitudes, None, initial=least), np.fmax.reduce(
        magnitudes, None, initial=most
    )


def _part(term: Floats, rows: slice, columns: int) -> Floats:
    return term[rows if len(term) > 1 else slice(None), :columns] if term.ndim else term
