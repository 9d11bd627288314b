"""Makes the checkout importable as `gridform`, as pip would install it, and shares a fixture."""

import importlib.util
import sys

import pytest
from hypothesis import settings
from support.paths import ROOT

_spec = importlib.util.spec_from_file_location("gridform", ROOT / "addon" / "__init__.py")
sys.modules["gridform"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["gridform"])

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def read(tmp_path):
    """Reads text as an elevation file."""
    from gridform.formats.elevation import Request, read_elevation

    def read(text, name="ground.txt", **request):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_elevation(tmp_path / name, Request(**request))

    return read
