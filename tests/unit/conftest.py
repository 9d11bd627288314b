"""Makes the checkout importable as `gridform`, as pip would install it."""

import importlib.util
import sys

from hypothesis import settings
from support.paths import ROOT

_spec = importlib.util.spec_from_file_location("gridform", ROOT / "addon" / "__init__.py")
sys.modules["gridform"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["gridform"])

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
