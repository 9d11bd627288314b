"""Tracks and outlines: GPX, KML, KMZ and GeoJSON."""

from ...core.lazy import lazy_submodules

__getattr__ = lazy_submodules(__name__)
