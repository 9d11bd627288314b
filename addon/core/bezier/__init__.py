"""Bezier patches: `Patches` are welded into a `Network`, whose points are sampled into a mesh."""
