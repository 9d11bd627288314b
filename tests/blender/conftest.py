"""Every test runs in real Blender, on the installed zip, in an empty scene."""

import bpy
import pytest
from support.cages import add_square


@pytest.fixture(autouse=True)
def empty_scene():
    bpy.ops.wm.read_homefile(use_empty=True)
    yield
    for mesh in bpy.data.meshes[:]:
        if not mesh.is_editmode:
            assert not mesh.copy().validate(verbose=True), f"{mesh.name} is not a valid mesh"


@pytest.fixture
def square(tmp_path):
    """A flat Bezier surface with its cage."""
    return add_square(tmp_path)
