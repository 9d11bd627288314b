"""The check that keeps nameless fonts away from Blender, on files laid out by the OpenType spec."""

import struct
import zlib

import pytest
from gridform.core.errors import GridformError
from gridform.formats.sfnt import check_font


def name_table(name_id):
    text = ("Family" * 9).encode("utf-16-be")
    return struct.pack(">9H", 0, 1, 18, 3, 1, 0x409, name_id, len(text), 0) + text


def truetype(table, start=0):
    return struct.pack(">IH6x4s4xII", 0x10000, 1, b"name", start + 28, len(table)) + table


def collection(table):
    return struct.pack(">4sIII", b"ttcf", 0x10000, 1, 16) + truetype(table, 16)


def woff(table):
    packed = zlib.compress(table)
    return (
        struct.pack(">4s8xH30x4sIII4x", b"wOFF", 1, b"name", 64, len(packed), len(table)) + packed
    )


@pytest.mark.parametrize("wrap", [truetype, collection, woff])
def test_only_a_whole_font_with_a_family_name_passes(wrap, tmp_path):
    path, whole = tmp_path / "font.ttf", wrap(name_table(1))
    path.write_bytes(whole)
    check_font(path, pytest.fail)
    for damaged in (wrap(name_table(5)), *(whole[:size] for size in range(4, len(whole), 3))):
        path.write_bytes(damaged)
        with pytest.raises(GridformError, match=r"font\.ttf is cut off or damaged"):
            check_font(path, pytest.fail)
