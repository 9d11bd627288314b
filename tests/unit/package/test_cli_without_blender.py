import subprocess
import sys

from support.paths import ROOT


def test_a_missing_bpy_gets_one_line():
    start = "import sys; from addon.__main__ import main; sys.exit(main())"
    command = [sys.executable, "-S", "-c", start, "grid", "-o", "a.stl"]  # -S: no packages at all
    result = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "pip install bpy" in result.stderr
