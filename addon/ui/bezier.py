"""Tools for bezier."""

classes = ()
