"""Runs in Blender: install and enable the zip named last on the command line, as a user would."""

import sys

import bpy

bpy.ops.extensions.package_install_files(
    filepath=sys.argv[-1], repo="user_default", enable_on_install=True
)
if "bl_ext.user_default.gridform" not in bpy.context.preferences.addons:
    sys.exit("The extension was not enabled")
bpy.context.preferences.view.show_splash = False
bpy.ops.wm.save_userpref()
