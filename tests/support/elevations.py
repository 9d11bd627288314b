"""Small elevation files written from known heights, and the answers for the real ones."""

import json
import random
import struct
import zlib

import numpy as np
import pytest

from .paths import DATA

_ANSWERS = DATA / "expected.json"
EXPECTED = json.loads(_ANSWERS.read_text()) if _ANSWERS.is_file() else {}
WITHOUT_FACES = ("float64.asc", "one_cell.asc", "starting_with_nan.asc")


def hills(columns=7, rows=5):
    """Whole heights from 100 to 900 with no symmetry. Row 0 is north."""
    x, y = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
    return np.rint(450 + 250 * np.sin(5 * x + 1) * np.cos(3 * y) + 120 * x * y + 60 * y)


def rows_of(heights, separator=" "):
    return "".join(separator.join(f"{value:.12g}" for value in row) + "\n" for row in heights)


def esri(heights, x=500_000, y=4_000_000, cell=30, extra=""):
    rows, columns = heights.shape
    header = f"ncols {columns}\nnrows {rows}\nxllcorner {x}\nyllcorner {y}\ncellsize {cell}\n"
    return header + extra + rows_of(heights)


def points(heights, x=500_015, y=4_000_015, cell=30):
    """(n, 3), row by row from the north."""
    row, column = np.indices(heights.shape).reshape(2, -1)
    return np.column_stack([x + cell * column, y + cell * row[::-1], heights.ravel()])


def png(samples, bits=16):
    """From (rows, columns) or (rows, columns, channels) integers."""

    def chunk(kind, data):
        checksum = struct.pack(">I", zlib.crc32(kind + data))
        return struct.pack(">I", len(data)) + kind + data + checksum

    rows, columns, channels = np.atleast_3d(samples).shape
    header = struct.pack(">IIBB3x", columns, rows, bits, {1: 0, 2: 4, 3: 2, 4: 6}[channels])
    lines = b"".join(b"\0" + row.tobytes() for row in samples.astype(f">u{bits // 8}"))
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(lines)), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def exr(heights, channel):
    """One channel of uncompressed floats, as the OpenEXR file layout describes."""
    rows, columns = heights.shape
    window = struct.pack("<4i", 0, 0, columns - 1, rows - 1)
    attributes = {
        "channels\0chlist": channel.encode() + struct.pack("<xi4xiix", 2, 1, 1),
        "compression\0compression": b"\0",
        "dataWindow\0box2i": window,
        "displayWindow\0box2i": window,
        "lineOrder\0lineOrder": b"\0",
        "pixelAspectRatio\0float": struct.pack("<f", 1),
        "screenWindowCenter\0v2f": bytes(8),
        "screenWindowWidth\0float": struct.pack("<f", 1),
    }
    fields = (name.encode() + struct.pack("<xi", len(v)) + v for name, v in attributes.items())
    header = b"v/1\1\2\0\0\0" + b"".join(fields) + b"\0"
    lines = [struct.pack(f"<ii{columns}f", y, 4 * columns, *row) for y, row in enumerate(heights)]
    offsets = len(header) + 8 * rows + len(lines[0]) * np.arange(rows)
    return header + offsets.astype("<u8").tobytes() + b"".join(lines)


def tile_colors(heights, encoding):
    """(rows, columns, 3) bytes, by the formulas that Mapbox and Mapzen publish."""
    number = (heights + 10000) * 10 if encoding == "TERRAIN_RGB" else (heights + 32768) * 256
    return np.rint(number).astype(int)[..., None] // [65536, 256, 1] % 256


def write_geotiff(path, samples, *, keys=None, corner=(500_000, 4_000_150), cell=30, **options):
    """`keys` maps GeoKey numbers to codes, `numbers` to floats, and `tags` maps tags to text."""
    import tifffile

    keys = {1024: 1, 3072: 32633, 3076: 9001} if keys is None else keys
    directory = [1, 1, 0, len(keys), *(n for key in sorted(keys) for n in (key, 0, 1, keys[key]))]
    tags = [(code, "s", 0, text) for code, text in options.pop("tags", {}).items()]
    if citation := options.pop("citation", None):
        directory[3] += 1
        directory += [options.pop("citation_key", 1026), 34737, len(citation) + 1, 0]
        tags.append((34737, "s", 0, f"{citation}|"))
    if numbers := options.pop("numbers", None):
        directory[3] += len(numbers)
        directory += [n for at, key in enumerate(numbers) for n in (key, 34736, 1, at)]
        tags.append((34736, "d", len(numbers), tuple(numbers.values())))
    tags.append((34735, "H", len(directory), directory))
    if matrix := options.pop("matrix", None):
        tags.append((34264, "d", 16, matrix))
    else:
        tags += [(33550, "d", 3, (cell, cell, 0)), (33922, "d", 6, (0, 0, 0, *corner, 0))]
    tifffile.imwrite(path, samples, extratags=tags, **options)
    return path


def damaged(data, count):
    """Copies that are cut off, or have a few bytes changed, dropped or repeated."""
    chance = random.Random(len(data))
    for _ in range(count):
        yield data[: chance.randrange(len(data))]
        copy = bytearray(data)
        for _ in range(chance.randint(1, 4)):
            at, other = chance.randrange(len(copy)), chance.randrange(len(copy))
            choices = b"", bytes([chance.randrange(256)]), copy[other : other + 1], copy[other:][:9]
            copy[at : at + 1] = chance.choice(choices)
        yield bytes(copy)


def assert_matches(heights, name):
    """`heights` are in the file's own unit, with row 0 north."""
    answer = EXPECTED[name] | EXPECTED[name].get("if_sentinel_is_nodata", {})
    heights = heights.astype(float) * answer.get("full_scale", 65535 if "raw" in name else 1)
    assert heights.shape == (answer["rows"], answer["cols"])
    assert np.isnan(heights).sum() == answer["nodata_count"]
    found = {"min": np.nanmin(heights), "max": np.nanmax(heights), "mean": np.nanmean(heights)}
    found |= dict(zip(("nw", "ne", "sw", "se"), heights[[0, -1]][:, [0, -1]].flat, strict=True))
    for key, value in found.items():
        wanted = np.nan if answer[key] in (None, answer.get("sentinel")) else answer[key]
        assert value == pytest.approx(wanted, rel=3e-7, abs=1e-9, nan_ok=True), key


def pixels(colors):
    """As Blender gives an 8-bit picture."""
    rgba = np.ones((*colors.shape[:2], 4), np.float32)
    rgba[..., : colors.shape[2]] = colors / 255
    return rgba[::-1]


# As ArcGIS writes them.
GEOGCS = (
    'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],'
    'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]'
)


def projected(name, unit, metres, projection="Transverse_Mercator"):
    origin = 'PARAMETER["False_Easting",0.0],PARAMETER["Central_Meridian",0.0]'
    return f'PROJCS["{name}",{GEOGCS},PROJECTION["{projection}"],{origin},UNIT["{unit}",{metres}]]'
