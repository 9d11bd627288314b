"""The surface f(x, y, z) = 0 as a mesh: found in a box of samples, then moved onto the surface."""
