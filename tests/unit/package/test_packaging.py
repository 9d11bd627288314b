import os
import shutil
import subprocess
import sys
import tomllib

from gridform.cli.version import VERSION
from support.paths import ROOT


def test_the_manifest_and_the_pip_package_agree():
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert (manifest["id"], manifest["version"]) == (project["name"], VERSION)
    assert manifest["license"] == [f"SPDX:{project['license']}"]
    assert "bpy" in project["optional-dependencies"]


def test_pip_installs_a_package_whose_core_needs_no_blender(tmp_path):
    source, target = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    install = ["-m", "pip", "install", "--quiet", "--no-deps", "--target", target, source]
    subprocess.run([sys.executable, *install], check=True)

    def modules(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.py")}

    assert modules(target / "gridform") == modules(ROOT / "addon")
    assert (target / f"gridform-{VERSION}.dist-info").exists()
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
