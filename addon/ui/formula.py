"""Tools for formula."""

classes = ()
