"""How a setting is declared, and turned into a Blender property."""
