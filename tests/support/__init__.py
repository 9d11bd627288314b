"""Helpers that the test suites share. None of them uses Gridform to get its answers."""
