"""The platforms whose zips are tested."""

import pytest

from tools.wheels import platforms_under_test

each_platform = pytest.mark.parametrize("platform", [each.name for each in platforms_under_test()])
