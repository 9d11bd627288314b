"""Evaluates a program on a lattice, doing as little of the work as it can."""

import numpy as np

from ..arrays import Floats, row_blocks
from ..formula.program import Inputs, Program, Scalars
from ..latest import Latest
from .fast_sine import is_accurate, quicken, scalings

_KEPT_BYTES = 256 * 2**20
_LARGE = 2**16
_FEW_STEPS = 4  # of arithmetic, which fit the cache in wider bands and so need fewer calls
_NO_SIZES = np.inf, 0.0


class Sampler:
    """Uses quick sines on a large lattice, unless their error could show."""

    def __init__(self, program: Program, coordinates: tuple[str, ...], u: Floats, v: Floats):
        self._program, self._lattice = program, (coordinates, u, v)
        self._exact, self._quick = _Evaluator(program, *self._lattice), Latest[_Evaluator]()
        self._quickened = Latest[Program | None]()
        self._last: Scalars = {}
        self._changing: set[str] = set()

    @property
    def nbytes(self) -> int:
        return self._exact.nbytes + self._quick.nbytes

    def sample(self, inputs: Scalars) -> list[Floats]:
        """For each output, float32 values that broadcast to (rows, columns)."""
        self._changing = _changed(self._last, inputs) or self._changing
        self._last = dict(inputs)
        with np.errstate(all="ignore"):
            if quick := self._quick_evaluator():
                outputs = quick.run(inputs, self._changing)
                if is_accurate(quick.program, quick.sizes, outputs):
                    return outputs
            return self._exact.run(inputs, self._changing)

    def _quick_evaluator(self) -> "_Evaluator | None":
        coordinates, u, v = self._lattice
        if len(u) * len(v) < _LARGE:
            return None
        program = self._quickened.get(
            self._changing, lambda: quicken(self._program, coordinates, self._changing)
        )
        if not program:
            return None
        return self._quick.get(program, lambda: _Evaluator(program, *self._lattice))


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
        self._kept: dict[int, Floats] = {}
        self._last: Scalars = {}
        self.sizes = dict.fromkeys(scalings(program), _NO_SIZES)
        """The least and greatest magnitude of each step that scales a quick sine."""

    @property
    def nbytes(self) -> int:
        return sum(term.nbytes for term in self._kept.values())

    def run(self, inputs: Scalars, changing: set[str]) -> list[Floats]:
        program = self.program
        everything: Inputs = {**inputs, **self._axes}
        narrow: dict[int, Floats] = {}
        for index in program.order:
            if index not in self._wide:
                narrow[index] = program.take(index, narrow, everything)
        self.sizes |= {i: _widened(_NO_SIZES, narrow[i]) for i in self.sizes if i in narrow}
        feeders = {index: narrow[index] for index in self._feeders}
        values = narrow | self._sample_wide(feeders, inputs, changing & program.inputs)
        return [np.asarray(values[output], np.float32) for output in program.outputs]

    def _sample_wide(
        self, feeders: dict[int, Floats], inputs: Scalars, changing: set[str]
    ) -> dict[int, Floats]:
        program, changed = self.program, _changed(self._last, inputs)
        self._last, (rows, columns) = dict(inputs), self._shape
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
        room = max(_KEPT_BYTES // (8 * rows * columns) - len(kept), 0)
        keeping: dict[int, list[Floats]] = {
            i: [] for i in self._worth_keeping(order, changing)[:room]
        }
        sizes = {index: _NO_SIZES for index in order if index in self.sizes}
        # A number or a single row is the same for every band.
        shared = {i: term for i, term in feeders.items() if not term.ndim or len(term) == 1}
        by_row = feeders.keys() - shared.keys()
        last_needed = self._last_needed(order, {*results, *keeping, *sizes})
        # These are rounded to float32 as they are made, which only the result may see.
        used = {argument for index in order for argument in program.steps[index].arguments}
        direct = {
            i
            for i in results.keys() & set(order) - used - {*keeping, *sizes}
            if program.can_fill(i)
        }

        is_light = len(order) <= _FEW_STEPS and all(map(program.can_fill, order))
        for band in row_blocks(rows, max(columns // 4, 1) if is_light else columns):
            values = shared | {index: feeders[index][band] for index in by_row}
            values |= {index: term[band] for index, term in kept.items()}
            for index in order:
                out = results[index][band] if index in direct else None
                values[index] = program.take(index, values, inputs, out)
                for spent in last_needed[index]:  # its memory is still in the cache, for the next
                    del values[spent]
            for index, term in keeping.items():
                term.append(values[index])
            for index in results.keys() - direct:
                results[index][band] = values[index]
            sizes = {index: _widened(size, values[index]) for index, size in sizes.items()}
        self._kept = kept | {index: np.concatenate(keeping.pop(index)) for index in [*keeping]}
        self.sizes |= sizes
        return results

    def _last_needed(self, order: list[int], wanted: set[int]) -> dict[int, list[int]]:
        """For each step, the arguments that no later one needs, unless they are `wanted`."""
        users = {each: index for index in order for each in self.program.steps[index].arguments}
        found: dict[int, list[int]] = {index: [] for index in order}
        for argument in users.keys() - wanted:
            found[users[argument]].append(argument)
        return found

    def _worth_keeping(self, order: list[int], changed: set[str]) -> list[int]:
        """The steps that have not changed and are the last to have not."""
        program = self.program
        moving = {index for index in order if not changed.isdisjoint(program.needs[index])}
        used = {argument for index in moving for argument in program.steps[index].arguments}
        used.update(program.outputs if changed else ())
        return [index for index in order if index in used and index not in moving]


def _changed(last: Scalars, inputs: Scalars) -> set[str]:
    return {name for name, value in last.items() if inputs.get(name) != value}


def _widened(sizes: tuple[float, float], values: Floats) -> tuple[float, float]:
    magnitudes, (least, most) = np.abs(values), sizes
    least = np.fmin.reduce(magnitudes, None, initial=least)
    return np.float64(least), np.float64(np.fmax.reduce(magnitudes, None, initial=most))
