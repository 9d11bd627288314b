import email
import importlib.metadata
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging import tags
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name, parse_wheel_filename
from support.paths import ROOT
from support.releases import each_platform

from tools.manifest import VERSION, bundled_libraries
from tools.release import release
from tools.wheels import PLATFORMS, this_platform

_lines = (ROOT / "requirements" / "libraries.txt").read_text("utf-8").splitlines()
LISTED = [Requirement(text) for line in _lines if (text := line.partition("#")[0].strip())]
BUNDLED = {canonicalize_name(each.name): each for each in LISTED if each.name != "numpy"}
# sys.platform, platform.system(), platform.machine(), and the wheels that such a machine loads
SYSTEMS = {
    "windows-x64": ("win32", "Windows", "AMD64", ["win_amd64"]),
    "macos-arm64": ("darwin", "Darwin", "arm64", [*tags.mac_platforms((14, 0), "arm64")]),
    "macos-x64": ("darwin", "Darwin", "x86_64", [*tags.mac_platforms((15, 0), "x86_64")]),
} | {
    name: ("linux", "Linux", machine, [f"manylinux_2_{glibc}_{machine}" for glibc in range(5, 29)])
    for name, machine in [("linux-x64", "x86_64"), ("linux-arm64", "aarch64")]
}
NUMPY_OF_PYTHON = {(3, 11): ["1.24.3", "1.26.4"], (3, 13): ["2.2.4"], (3, 14): ["2.3.5"]}


def metadata_of(archive, path):
    with archive.open(path) as file, zipfile.ZipFile(file) as wheel:
        [name] = (name for name in wheel.namelist() if name.endswith(".dist-info/METADATA"))
        return email.message_from_bytes(wheel.read(name))


def assert_serves(wheels, platform, python):
    """`wheels`, a file name to its metadata, hold every library and all that each one needs."""
    sys_platform, system, machine, loads = SYSTEMS[platform]
    version = "{}.{}".format(*python)
    supported = {*tags.cpython_tags(python, [f"cp3{python[1]}"], loads)}
    supported |= {*tags.compatible_tags(python, platforms=loads)}
    usable = {
        canonicalize_name(metadata["Name"]): metadata
        for name, metadata in wheels.items()
        if parse_wheel_filename(name)[3] & supported
    }
    assert usable.keys() == BUNDLED.keys(), version
    versions = {name: [metadata["Version"]] for name, metadata in usable.items()}
    versions["numpy"] = NUMPY_OF_PYTHON[python]
    environment = {
        "sys_platform": sys_platform,
        "platform_system": system,
        "platform_machine": machine,
        "os_name": "nt" if system == "Windows" else "posix",
        "python_version": version,
        "python_full_version": f"{version}.0",
    }
    needs = list(LISTED)
    for metadata in usable.values():
        assert version in SpecifierSet(metadata.get("Requires-Python", ""))
        needs += map(Requirement, metadata.get_all("Requires-Dist", []))
    for need in needs:
        if not need.marker or need.marker.evaluate(environment):
            have = versions.get(canonicalize_name(need.name))
            assert have, f"requirements/libraries.txt lacks {need}"
            assert all(each in need.specifier for each in have), f"{need} on Python {version}"


@each_platform
def test_a_release_holds_every_wheel_for_every_python(platform, tmp_path):
    path = release(PLATFORMS[platform], tmp_path)
    assert path.stat().st_size < 200e6
    with zipfile.ZipFile(path) as archive:
        manifest = tomllib.loads(archive.read("blender_manifest.toml").decode())
        paths = sorted(name for name in archive.namelist() if name.endswith(".whl"))
        wheels = {name.removeprefix("wheels/"): metadata_of(archive, name) for name in paths}
    path.unlink()
    assert manifest["platforms"] == [platform]
    assert manifest["wheels"] == [f"./{name}" for name in paths]
    for each in BUNDLED.values():
        assert any(credit.endswith(f"({each.name})") for credit in manifest["copyright"])
    for python in (3, 11), (3, 13), *[(3, 14)] * platform.startswith("linux"):
        assert_serves(wheels, platform, python)


def test_there_is_a_release_for_each_system():
    assert PLATFORMS.keys() == SYSTEMS.keys()


@pytest.mark.parametrize("platform", SYSTEMS)
def test_each_system_builds_its_own_zip(platform, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: SYSTEMS[platform][1])
    monkeypatch.setattr("platform.machine", lambda: SYSTEMS[platform][2])
    assert this_platform().name == platform


def test_a_release_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("tools.release.MAX_BYTES", 1000)
    with pytest.raises(SystemExit, match="The limit is"):
        release(this_platform(), tmp_path)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("line", ["six==1.17.0", "six==1.17.0; os_name == 'nt'  # 2010 B, MIT"])
def test_a_library_with_no_credit_or_with_a_marker_is_refused(line, tmp_path):
    (path := tmp_path / "libraries.txt").write_text(line)
    with pytest.raises(SystemExit, match="name==version"):
        bundled_libraries(path)


def test_the_manifest_and_the_pip_package_agree():
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert (manifest["id"], manifest["version"]) == (project["name"], VERSION)
    assert manifest["license"] == [f"SPDX:{project['license']}"]
    assert "bpy" in project["optional-dependencies"]


def test_pip_installs_a_package_whose_core_needs_no_blender(tmp_path):
    source, target = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT,
        source,
        ignore=shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "*.egg-info"),
    )
    install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", target, source]
    subprocess.run([sys.executable, *install], check=True)

    def modules(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.py")}

    assert modules(target / "gridform") == modules(ROOT / "addon")
    assert (target / f"gridform-{VERSION}.dist-info").exists()
    [package] = importlib.metadata.distributions(path=[str(target)])
    assert {each for each in map(Requirement, package.requires) if not each.marker} == set(LISTED)
    assert (target / "gridform" / "py.typed").exists()
    script = "from gridform.core.mesh.lattice import Lattice; print(Lattice(3, 3).face_count)"
    environment = {**os.environ, "PYTHONPATH": str(target)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=tmp_path)
    assert output.strip() == b"4"


def test_a_missing_blender_is_an_error_that_says_what_to_do():
    command = [sys.executable, "-m", "tools.run", "examples/demo.py"]
    environment = {**os.environ, "BLENDER": "no-such-blender"}
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert result.returncode != 0
    assert "Set BLENDER to a Blender executable" in result.stderr
