"""The `gridform` command of a pip install, where nothing has enabled the add-on."""

import sys

from .cli import command

try:
    from . import registration
except ModuleNotFoundError as error:
    if error.name != "bpy":
        raise
    sys.exit(
        "gridform: error: Blender is missing. Run pip install bpy, "
        "or install the extension and run blender -c gridform"
    )


def main(arguments: list[str] | None = None) -> int:
    registration.register()
    return command.main(sys.argv[1:] if arguments is None else arguments)


if __name__ == "__main__":
    sys.exit(main())
