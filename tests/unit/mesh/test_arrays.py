"""What numpy lacks, against its slower way of doing the same."""

import tracemalloc

import numpy as np
import pytest
from gridform.core import cache
from gridform.core.arrays import empty, extremes


@pytest.mark.parametrize("count", [1, 511, 512, 513, 5000])
@pytest.mark.parametrize("order", ["C", "F"])
def test_extremes_are_those_of_each_column(count, order):
    rows = np.asarray(np.random.default_rng(count).normal(size=(count, 3)), np.float32, order)
    assert (extremes(rows) == [rows.min(axis=0), rows.max(axis=0)]).all()


@pytest.mark.parametrize("place", [0, 4999])
def test_extremes_do_not_hide_a_nan(place):
    rows = np.zeros((5000, 3))
    rows[place, 1] = np.nan
    assert np.isnan(extremes(rows)).tolist() == [[False, True, False]] * 2


MEGABYTES = (2**18, 3), np.float32


def address(array):
    return array.__array_interface__["data"][0]


def test_a_large_array_takes_the_memory_of_one_that_is_gone():
    first = empty(*MEGABYTES)
    place = address(first)
    del first
    others = [np.empty(2**22, np.uint8) for _ in range(4)]  # the allocator might reuse it too
    assert place not in map(address, others)
    second = empty([2**19 - 7], np.complex64)
    assert (address(second), second.shape, second.flags.writeable) == (place, (2**19 - 7,), True)


@pytest.mark.parametrize(
    "view",
    [lambda a: a, lambda a: a[5:, 1], lambda a: a.T[::-1], lambda a: a.ravel()[2:].view("i4").data],
)
def test_memory_is_not_used_again_while_any_view_of_it_lives(view):
    array = empty(*MEGABYTES)
    array[:] = 7
    kept = view(array)
    before = np.array(kept)
    del array
    for other in [empty(*MEGABYTES) for _ in range(6)]:
        other[:] = 0
    assert np.array_equal(kept, before)


def test_little_spare_memory_is_kept_and_none_once_the_cache_is_cleared():
    cache.clear()
    tracemalloc.start()
    try:
        arrays = [empty([size * 2**18], np.uint8) for size in range(1, 40) for _ in range(4)]
        del arrays
        assert tracemalloc.get_traced_memory()[0] < 46 * 2**20
        cache.clear()
        assert tracemalloc.get_traced_memory()[0] < 2**20
    finally:
        tracemalloc.stop()
