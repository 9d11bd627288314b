"""Where the checkout and the optional folder of real files are."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("GRIDFORM_DATA") or ROOT.parent / "shared" / "data")

needs_data = pytest.mark.skipif(
    not DATA.is_dir(), reason="the folder of real files is absent: set GRIDFORM_DATA"
)
