"""Tools for export."""

classes = ()
