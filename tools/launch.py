"""Runs in Blender: start a script or `-m module` with its own arguments, as `python` would."""

import os
import runpy
import sys

import bpy

search_path, target, *arguments = sys.argv[sys.argv.index("--") + 1 :]
sys.path += search_path.split(os.pathsep)  # last, so that Blender's own numpy is the one tested
if not bpy.app.binary_path:  # the bpy wheel starts from factory settings
    bpy.ops.preferences.addon_enable(module="bl_ext.user_default.gridform")

if target == "-m":
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__")
else:
    sys.argv = [target, *arguments]
    runpy.run_path(target, run_name="__main__")
