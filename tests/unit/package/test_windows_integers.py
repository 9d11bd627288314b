"""Sizes that overflow the 32-bit default integer of numpy 1 on Windows."""

import importlib.util
import sys
from unittest import mock

import gridform
import numpy as np
import pytest
from support.windows_integers import rewritten, windows_integers


@pytest.fixture
def on_windows():
    """Imports a second copy of one of the add-on's modules, which has Windows' integers."""
    with mock.patch.dict(sys.modules), windows_integers("windows"):
        sys.modules["windows"] = importlib.util.module_from_spec(gridform.__spec__)
        yield lambda name: importlib.import_module(f"windows.{name}")


@pytest.mark.parametrize(
    ("expression", "bits"),
    [
        ("np.arange(3)", 32),
        ("np.array([1, 2])", 32),
        ("np.full(2, 7)", 32),
        ("np.indices((2, 2))", 32),
        ("np.zeros(2, int)", 32),
        ("np.zeros(2, dtype=np.int_)", 32),
        ("np.ones(2).astype(int)", 32),
        ("np.ones(2, bool).cumsum()", 32),
        ("np.ones(2, np.int16).sum()", 32),
        ("np.ones(2, bool) * 5", 32),
        ("np.ones(2, np.int32) + (1, 2)", 32),
        ("np.where(np.ones(2, bool), 1, 2)", 32),
        ("np.arange(np.int32(7) % 4 // 1)", 32),
        ("np.maximum(2, 3)", 32),
        ("np.array([2**31])", 64),
        ("np.arange(3, dtype=np.int64) * 2", 64),
        ("np.full(2, 7, np.int64)", 64),
        ("np.ones(2, np.int16).sum(dtype=np.int64)", 64),
        ("np.ones(2, np.uint32) + np.arange(2)", 64),
        ("np.flatnonzero([1, 1]).cumsum()", 64),
    ],
)
def test_the_imitation_has_the_types_of_windows(expression, bits):
    names = {"np": np}
    exec(rewritten(f"result = {expression}"), names)  # noqa: S102
    assert names["result"].dtype == f"int{bits}"


def test_nodes_cover_a_long_strip(on_windows):
    columns = on_windows("core.terrain.adaptive.nodes").Nodes.over((17, 50_000), 256).columns
    assert np.array_equal(np.unique(columns), np.arange(50_000))


def test_a_wide_raw_file_keeps_its_byte_order(on_windows, tmp_path):
    y, x = np.indices((63, 2049))
    heights = (30_000 + 9000 * np.sin(x / 50) * np.cos(y / 40)).astype(np.uint16)
    raw = on_windows("formats.elevation.raw")
    for order in "<>":
        heights.astype(f"{order}u2").tofile(path := tmp_path / "wide.raw")
        read = raw.read_raw(path, raw.Request(raw_width=2049)).heights
        assert np.array_equal(np.rint(read * 65535), heights)
