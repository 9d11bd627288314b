"""RAW height maps: their size, byte order and type of sample."""

import numpy as np
import pytest
from gridform.core.errors import GridformError
from support.elevations import assert_matches, hills
from support.paths import DATA, needs_data

HILLS = hills(64, 64)
UNSIGNED = {
    "metres": HILLS,
    "stretched bytes": HILLS // 4 * 257,
    "plain": HILLS // 200,
    "flat": HILLS * 0,
    "noise": HILLS * 7919 % 65536,
    "mask": (HILLS > 500) * 65535,
    "white no-data": np.where(HILLS > 500, 65535, HILLS),
    "ramp": np.rint(np.tile(np.linspace(0, 65535, 64), (64, 1))),
}


@pytest.fixture
def raw(read):
    return lambda samples, dtype, **request: read(
        samples.astype(dtype).tobytes(), "a.raw", **request
    )


@needs_data
def test_a_file_from_unity(read):
    name = "elevation/raw/unity_513.raw"
    assert_matches(read((DATA / name).read_bytes(), "a.raw").heights, name)


@pytest.mark.parametrize("order", "<>")
def test_either_byte_order(raw, order):
    samples = hills(33, 33) * 61
    np.testing.assert_allclose(raw(samples, f"{order}u2").heights, samples / 65535, rtol=1e-7)
    swapped = raw(samples, f"{order}u2", byte_order="BIG" if order == "<" else "LITTLE")
    np.testing.assert_allclose(swapped.heights * 65535, samples.astype("u2").byteswap(), rtol=1e-6)


@pytest.mark.parametrize("samples", UNSIGNED.values(), ids=UNSIGNED)
def test_unsigned_samples_need_no_setting(raw, samples):
    np.testing.assert_allclose(raw(samples, "<u2").heights, samples / 65535, rtol=1e-6)


@pytest.mark.parametrize(
    ("samples", "dtype", "setting", "white"),
    [
        (HILLS - 400, "<i2", "INT16", 1),
        (HILLS - 400, ">i2", "INT16", 1),
        (np.where(HILLS > 650, -32768, HILLS), ">i2", "INT16", 1),
        (np.where(HILLS > 650, -9999, HILLS), "<i2", "INT16", 1),
        (np.where(HILLS > 500, 60_000, 2000) + HILLS, "<u2", "UINT16", 65535),
        (HILLS // 4, "u1", "UINT8", 255),
        (HILLS + 0.25, "<f4", "FLOAT32", 1),
    ],
)
def test_other_samples_need_the_setting(raw, samples, dtype, setting, white):
    with pytest.raises(GridformError, match="Sample Type"):
        raw(samples, dtype)
    elevation = raw(samples, dtype, sample_type=setting)
    np.testing.assert_allclose(elevation.heights, samples / white, rtol=1e-6)
    assert elevation.is_brightness == (white > 1)


def test_a_given_width(raw):
    np.testing.assert_allclose(raw(hills(), "<u2", raw_width=7).heights, hills() / 65535, rtol=1e-7)
