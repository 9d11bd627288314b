"""Readers and writers of files. They import `core` alone, so they need no Blender."""
