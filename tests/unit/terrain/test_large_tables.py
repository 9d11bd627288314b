"""A table that is too large is refused from a glance, with its true size."""

import numpy as np
import pytest
from gridform.core.errors import GridformError
from gridform.formats.elevation import tables
from gridform.formats.elevation.reading import read_elevation
from gridform.formats.elevation.request import Request
from support.elevations import hills, points, rows_of

HEIGHTS = hills(60, 90)
POINTS = points(HEIGHTS)
IS_LAND = (
    np.hypot(*(np.indices(HEIGHTS.shape) - [[[44.5]], [[29.5]]]) / [[[45]], [[30]]]) < 1
).flat
NUMBERED = np.column_stack([np.arange(90), HEIGHTS])
TABLES = {
    "points": rows_of(POINTS),
    "points by column": rows_of(POINTS[np.argsort(POINTS[:, 0], kind="stable")]),
    "shuffled points": rows_of(np.random.default_rng(0).permutation(POINTS)),
    "named points": "\ufeffz;y;x\r\n" + rows_of(POINTS[:, ::-1], ";").replace("\n", "\r\n"),
    "numbered points": rows_of(np.column_stack([np.arange(len(POINTS)), POINTS]), ","),
    "island": rows_of(POINTS[IS_LAND]),
    "matrix": rows_of(HEIGHTS, ","),
    "matrix with blank lines": "Höhen\n\n" + rows_of(HEIGHTS).replace("\n", "\n\n"),
    "pandas": "," + rows_of([np.arange(60)], ",") + rows_of(NUMBERED, ","),
}


@pytest.fixture(autouse=True)
def small_glance(monkeypatch):
    monkeypatch.setattr(tables, "BLOCK_CHARACTERS", 4000)
    monkeypatch.setattr(tables, "_LARGE_BYTES", 16_000)


@pytest.mark.parametrize("form", TABLES)
def test_the_size_is_offered_before_the_table_is_read(tmp_path, form):
    (path := tmp_path / "ground.txt").write_bytes(TABLES[form].encode())
    events = []
    request = Request(on_size=lambda *size: events.append(size), progress=events.append)
    assert read_elevation(path, request).heights.shape == (90, 60)
    assert events[0] == (60, 90)


@pytest.mark.parametrize("line", [3, 2710, 5400])
def test_a_bad_number_in_the_glance_keeps_its_line(tmp_path, line):
    lines = TABLES["points"].splitlines()
    lines[line - 1] += "o"
    (path := tmp_path / "ground.txt").write_text("\n".join(lines))
    with pytest.raises(GridformError, match=f"line {line:,}: .* is not a number"):
        read_elevation(path)
