"""The platforms whose zips are tested. Only CI downloads the wheels of all."""

import os

import pytest

from tools.wheels import PLATFORMS, this_platform

each_platform = pytest.mark.parametrize(
    "platform", PLATFORMS if os.environ.get("CI") else [this_platform().name]
)
