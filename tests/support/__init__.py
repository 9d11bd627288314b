"""Helpers that the test suites share. None uses Gridform to get its answers."""
