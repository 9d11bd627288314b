"""The command line: `blender -c gridform ...`, or `gridform ...` with the bpy wheel."""

import importlib.util
import sys

from ..core.errors import GridformError


def main(arguments: list[str] | None = None) -> int:
    """Returns the exit code. It replaces whatever .blend is open with an empty one."""
    try:
        if "bpy" not in sys.modules and not importlib.util.find_spec("bpy"):
            raise GridformError(
                "Blender is missing. Run pip install bpy, "
                "or install the extension and run blender -c gridform"
            )
        from .command import run
        from .interruption import interruptible

        with interruptible():
            run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        print("gridform: interrupted", file=sys.stderr)
        return 130  # as a shell reports Ctrl-C
    except GridformError as error:
        print("gridform: error:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except SystemExit:  # argparse has printed the help
        pass
    return 0
