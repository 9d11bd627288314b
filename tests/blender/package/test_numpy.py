"""Which numpy these tests run on, and that no generator escapes tests/numpy_versions."""

import os

import numpy as np
import pytest
from bl_ext.user_default.gridform.generators import GENERATORS
from support.large_cases import CASES
from support.scenes import run_blender


def test_numpy_is_the_one_asked_for():
    if not (major := os.environ.get("GRIDFORM_NUMPY")):
        pytest.skip("GRIDFORM_NUMPY names no major version")
    assert np.__version__.split(".")[0] == major


def test_a_blender_that_a_test_starts_has_the_same_numpy():
    result = run_blender("--python-expr", "import numpy; print('numpy', numpy.__version__)")
    assert f"numpy {np.__version__}" in result.stdout.splitlines()


@pytest.mark.parametrize("kind", GENERATORS)
def test_every_generator_is_compared_between_numpys(kind):
    assert CASES.get(kind), "Add it to tests/support/large_cases.py"
