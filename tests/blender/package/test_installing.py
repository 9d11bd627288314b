"""The built zip, a zip of a clone, the pip package, and enabling and disabling."""

import importlib.metadata
import os
import shutil
import zipfile

import addon_utils
import bpy
from _bpy_internal.extensions.wheel_manager import wheel_list_deduplicate_as_skip_set
from support.paths import ROOT
from support.releases import each_platform
from support.scenes import executable, run_blender

from tools.build import build
from tools.manifest import VERSION, bundled_libraries
from tools.release import release
from tools.wheels import PLATFORMS, wheels_for

ADDON = "bl_ext.user_default.gridform"
ADD_A_GRID = "import bpy; bpy.ops.gridform.add_grid(); assert bpy.context.object.gridform.kind"


def assert_succeeds(*arguments, **options):
    result = run_blender(*arguments, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Traceback" not in result.stdout + result.stderr


def bundled_modules():
    """The top-level modules of the listed libraries, as Blender has unpacked them."""
    modules = set()
    for library in bundled_libraries():
        package = importlib.metadata.distribution(library.name)
        assert package.version == library.version
        assert package.locate_file("").is_relative_to(bpy.utils.user_resource("EXTENSIONS"))
        tops = {file.parts[0] for file in package.files if file.suffix in {".py", ".so", ".pyd"}}
        modules |= {top.partition(".")[0] for top in tops if not top.endswith((".libs", ".data"))}
    return sorted(modules)


@each_platform
def test_blender_validates_the_release(platform, tmp_path):
    path = release(PLATFORMS[platform], tmp_path)
    assert_succeeds("--command", "extension", "validate", path)
    path.unlink()


@each_platform
def test_a_blender_that_ignores_python_tags_takes_the_wheels_for_its_own(platform, tmp_path):
    """Early releases of 4.2 choose among all wheels whose names end in their own processor."""
    target = PLATFORMS[platform]
    with zipfile.ZipFile(path := release(target, tmp_path)) as archive:
        ends = "-any.whl", f"_{target.tags[0].rpartition('_')[2]}.whl"
        names = {name for name in archive.namelist() if name.endswith(ends)}
        taken = names - wheel_list_deduplicate_as_skip_set([("gridform", list(names))])
        contents = {archive.read(name) for name in taken}
    path.unlink()
    assert contents == {wheel.read_bytes() for wheel in wheels_for(target, "3.11")}


def test_this_machines_zip_installs_and_its_libraries_load(tmp_path):
    (home := tmp_path / "home").mkdir()
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(home)}
    archive = build(tmp_path)
    assert archive.name == f"gridform-{VERSION}.zip"
    assert_succeeds("--python", ROOT / "tools" / "install.py", "--", archive, env=environment)
    check = f"for name in {bundled_modules()}: assert {str(home)!r} in __import__(name).__file__"
    assert_succeeds("--python-expr", check, env=environment)
    shutil.rmtree(tmp_path)


def test_the_zip_holds_what_blenders_own_builder_would(tmp_path):
    ours, theirs = build(tmp_path), tmp_path / "theirs.zip"
    assert_succeeds("-c", "extension", "build", "--source-dir", ROOT, "--output-filepath", theirs)
    with zipfile.ZipFile(ours) as our_zip, zipfile.ZipFile(theirs) as their_zip:
        files = {name for name in their_zip.namelist() if not name.endswith(("/", "py.typed"))}
        wheels = {name for name in {*our_zip.namelist(), *files} if name.startswith("wheels/")}
        assert set(our_zip.namelist()) - wheels == files - wheels


def test_a_zip_of_a_plain_clone_installs(tmp_path):
    untracked = shutil.ignore_patterns(".*", "__pycache__", "wheels", "dist", "build")
    shutil.copytree(ROOT, tmp_path / "gridform-main", ignore=untracked)
    archive = shutil.make_archive(tmp_path / "clone", "zip", tmp_path, "gridform-main")
    (home := tmp_path / "home").mkdir()
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(home)}
    assert_succeeds("--python", ROOT / "tools" / "install.py", "--", archive, env=environment)
    assert_succeeds("--python-expr", ADD_A_GRID, env=environment)


def test_the_pip_package_enables_itself(tmp_path):
    shutil.copytree(ROOT / "addon", tmp_path / "gridform")
    script = f"import sys; sys.path.append({str(tmp_path)!r}); from gridform import api; "
    assert_succeeds("--factory-startup", "--python-expr", script + ADD_A_GRID)


def test_the_pip_package_knows_its_version(tmp_path):
    shutil.copytree(ROOT / "addon", tmp_path / "gridform")
    (info := tmp_path / "gridform-7.8.dist-info").mkdir()
    (info / "METADATA").write_text("Name: gridform\nVersion: 7.8\n")
    script = f"import sys; sys.path.append({str(tmp_path)!r}); from gridform.__main__ import main; "
    result = run_blender("--factory-startup", "--python-expr", script + "main(['--version'])")
    assert "Gridform 7.8\n" in result.stdout


def test_it_can_be_enabled_after_a_script_has_imported_it():
    script = f"""
import addon_utils, bpy
addon_utils.disable({ADDON!r})
from {ADDON} import api
assert bpy.ops.preferences.addon_enable(module={ADDON!r}) == {{"FINISHED"}}
"""
    assert_succeeds("--python-expr", script + ADD_A_GRID)


def test_enabling_does_not_import_numpy():
    check = f"import sys; assert {ADDON!r} in sys.modules and 'numpy' not in sys.modules"
    assert_succeeds("--python-expr", check)


def test_enabling_imports_no_bundled_library():
    """Blender's own start imports some of them, so they are forgotten before it is enabled anew."""
    executable()  # beside the bpy wheel, pip has installed some of them too
    libraries = bundled_modules()
    script = f"""
import addon_utils, sys
addon_utils.disable({ADDON!r})
for name in list(sys.modules):
    if name.startswith({ADDON!r}) or name.partition(".")[0] in {libraries}:
        del sys.modules[name]
assert addon_utils.enable({ADDON!r})
assert not (loaded := sys.modules.keys() & {libraries}), loaded
"""
    assert_succeeds("--python-expr", script)


def traces():
    """Everything of Gridform's that Blender holds."""
    handlers = [getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers)]
    functions = [function for each in handlers if isinstance(each, list) for function in each]
    for name in dir(bpy.types):
        draw = getattr(getattr(bpy.types, name), "draw", None)
        functions += getattr(draw, "_draw_funcs", [])
    found = [function.__name__ for function in functions if function.__module__.startswith(ADDON)]
    found += [name for name in dir(bpy.types) if "gridform" in name.lower()]
    found += [
        cls.__name__ for cls in (bpy.types.Object, bpy.types.Mesh) if hasattr(cls, "gridform")
    ]
    return sorted(found + dir(bpy.ops.gridform))


def test_disabling_leaves_nothing_and_enabling_again_works():
    bpy.ops.gridform.add_grid(style="QUADS")
    enabled = traces()
    addon_utils.disable(ADDON)
    try:
        assert traces() == []
    finally:
        addon_utils.enable(ADDON)
    assert traces() == enabled
    assert len(enabled) > 20
    bpy.context.object.gridform.grid.cells = 2, 2
    assert len(bpy.context.object.data.polygons) == 4


def test_enabling_it_in_an_open_file_starts_the_animation():
    bpy.ops.gridform.add_height_field(formula="t", resolution=(2, 2))
    addon_utils.disable(ADDON)
    bpy.context.view_layer.update()
    addon_utils.enable(ADDON)
    bpy.context.scene.frame_set(48)
    assert bpy.context.object.data.vertices[0].co.z == 2
