"""What numpy lacks, against its slower way of doing the same."""

import numpy as np
import pytest
from gridform.core.arrays import extremes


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
