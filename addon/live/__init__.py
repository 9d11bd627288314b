"""Objects that keep their settings, and are rebuilt when those or the frame change."""
