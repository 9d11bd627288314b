"""Makes the checkout importable as `gridform`, as pip would install it, and shares a fixture."""

import contextlib
import importlib.util
import sys

import numpy as np
import pytest
from hypothesis import settings
from support.paths import ROOT
from support.windows_integers import windows_integers

_spec = importlib.util.spec_from_file_location("gridform", ROOT / "addon" / "__init__.py")
sys.modules["gridform"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["gridform"])

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    if np.__version__.startswith("1."):  # most who run numpy 1 are on Windows
        stack = contextlib.ExitStack()
        stack.enter_context(windows_integers("gridform"))
        config.add_cleanup(stack.close)


@pytest.fixture
def read(tmp_path):
    """Reads text as an elevation file."""
    from gridform.formats.elevation.reading import read_elevation
    from gridform.formats.elevation.request import Request

    def read(text, name="ground.txt", **request):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_elevation(tmp_path / name, Request(**request))

    return read
