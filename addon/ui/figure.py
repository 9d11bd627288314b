"""Tools for figure."""

classes = ()
