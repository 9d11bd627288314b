"""One Blender makes the same meshes on numpy 2, on numpy 1, and on numpy 1 as Windows has it."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support.large_cases import CASES, write_inputs

from tools.blender import probe
from tools.fetch import NUMPY1_SUITE, fetch
from tools.run import installed

NAMES = [f"{kind}-{name}" for kind, cases in CASES.items() for name in cases]
SOURCES = {"1": "numpy1", "2": NUMPY1_SUITE}
SCRIPT = Path(__file__).with_name("save_meshes.py")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The folder of meshes for each numpy."""
    inputs = tmp_path_factory.mktemp("meshes")
    write_inputs(inputs)
    blenders = {major: probe(str(fetch(source))) for major, source in SOURCES.items()}
    folders = {}
    with installed(blenders["2"]) as environment:
        for major, platform in ("2", "linux"), ("1", "linux"), ("1", "windows"):
            folders[major, platform] = folder = inputs / f"{major}-{platform}"
            folder.mkdir()
            command = blenders[major].command(SCRIPT, str(folder), major, platform)
            subprocess.run(command, cwd=inputs, env=environment, check=True, timeout=900)
    yield folders
    shutil.rmtree(inputs)  # hundreds of megabytes


@pytest.mark.parametrize("platform", ["linux", "windows"])
@pytest.mark.parametrize("name", NAMES)
def test_numpy_1_makes_the_mesh_that_numpy_2_does(saved, name, platform):
    with (
        np.load(saved["2", "linux"] / f"{name}.npz") as expected,
        np.load(saved["1", platform] / f"{name}.npz") as found,
    ):
        assert len(expected["positions"]) ** 2 > 2**31, "The case is too small to overflow"
        assert found.files == expected.files
        for part, values in expected.items():
            if values.dtype.kind == "f":
                rounding = 2e-6 * np.abs(values).max(initial=0)
                np.testing.assert_allclose(found[part], values, 0, rounding, err_msg=part)
            else:
                np.testing.assert_array_equal(found[part], values, err_msg=part)
