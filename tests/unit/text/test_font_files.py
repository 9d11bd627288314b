"""Each kind of font file, whole and damaged, and the folder that keeps unpacked ones."""

import io

import numpy as np
import pytest
from fontTools.ttLib import TTCollection, TTFont
from gridform.core.errors import GridformError
from gridform.core.text.font_stack import FontStack
from gridform.core.text.shaping import line_polygons
from gridform.formats.font_files import FontFile
from support.made_fonts import made_font

TRIANGLE = np.array([(0.1, 0), (0.5, 0), (0.1, 0.7)])
each_kind = pytest.mark.parametrize("kind", ["ttf", "ttc", "woff", "woff2"])


def write(path, corners=TRIANGLE, without=None):
    font = TTFont(io.BytesIO(made_font({"A": ([corners[:, None]], 0.6)})))
    if without:
        del font[without]
    if path.suffix == ".ttc":
        (collection := TTCollection()).fonts = [font, font]
        collection.save(path)
    else:
        font.flavor = None if path.suffix == ".ttf" else path.suffix[1:]
        font.save(path)
    return path


def corners_of(path, cache):
    (polygon,) = line_polygons("A", FontStack(FontFile(path, cache)))
    return np.array(sorted(polygon.tolist()))


@each_kind
def test_each_kind_gives_the_outline(kind, tmp_path):
    found = corners_of(write(tmp_path / f"a.{kind}"), tmp_path / "cache")
    assert found == pytest.approx(TRIANGLE[[0, 2, 1]], abs=1e-4)


@each_kind
def test_a_font_that_is_cut_off_is_refused_by_name(kind, tmp_path):
    whole = write(path := tmp_path / f"a.{kind}").read_bytes()
    for size in range(0, len(whole) // 2 if kind == "ttc" else len(whole) - 4, 7):
        path.write_bytes(whole[:size])
        with pytest.raises(GridformError, match=rf"a\.{kind}: .*(cut off|not a TrueType)"):
            FontFile(path, tmp_path / "cache").read()


@pytest.mark.parametrize(("table", "cause"), [("cmap", "no cmap table"), ("glyf", "no outlines")])
def test_a_font_that_lacks_a_table_is_refused(table, cause, tmp_path):
    with pytest.raises(GridformError, match=cause):
        FontFile(write(tmp_path / "a.ttf", without=table), tmp_path).read()


def test_a_web_font_is_unpacked_once_and_again_when_it_or_the_copy_changes(tmp_path):
    path, cache = write(tmp_path / "a.woff2"), tmp_path / "cache"
    unpacked = FontFile(path, cache).read().data
    (kept,) = cache.iterdir()
    kept.write_bytes(unpacked + b"kept")
    assert FontFile(path, cache).read().data == unpacked + b"kept"
    for damaged in unpacked[:100], bytes(len(unpacked)):
        kept.write_bytes(damaged)
        assert FontFile(path, cache).read().data == unpacked
    write(path, TRIANGLE * 1.234)
    assert corners_of(path, cache).max() == pytest.approx(0.7 * 1.234, abs=1e-4)
    assert len(list(cache.iterdir())) == 1


def test_a_folder_that_cannot_be_written_costs_only_time(tmp_path):
    (blocked := tmp_path / "file").touch()
    assert len(corners_of(write(tmp_path / "a.woff"), blocked / "cache")) == 3
