"""Runs in Blender's interface: the scenario named on the command line, with a scratch folder."""

import pkgutil
import sys
from pathlib import Path

sys.path += [str(folder) for folder in Path(__file__).parents[:2]]

from driver import run

run(pkgutil.resolve_name(f"scenarios.{sys.argv[-2]}"), Path(sys.argv[-1]))
