"""Gridform as Blender sees it: the package that sits beside the manifest."""

import os

# The code is in addon/. Searching there gives each module one name, gridform.api for example,
# whether Blender installed it or pip did.
__path__ = [os.path.join(os.path.dirname(__file__), "addon")]

from .registration import register, unregister

__all__ = ["register", "unregister"]
