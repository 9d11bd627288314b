"""Plain, slow measurements of a mesh, from `MeshData` or from Blender."""

from collections import Counter
from typing import NamedTuple

import numpy as np


class Shape(NamedTuple):
    points: np.ndarray
    faces: list

    @classmethod
    def of(cls, mesh):
        if hasattr(mesh, "polygons"):
            points = np.array([vertex.co[:] for vertex in mesh.vertices])
            return cls(points, [tuple(face.vertices) for face in mesh.polygons])
        corners, starts = mesh.topology.corner_verts.tolist(), mesh.topology.face_starts.tolist()
        ends = [*starts[1:], len(corners)]
        faces = [tuple(corners[start:end]) for start, end in zip(starts, ends, strict=False)]
        return cls(np.asarray(mesh.positions, np.float32).astype(float), faces)

    def directed_edges(self):
        return Counter((face[i - 1], face[i]) for face in self.faces for i in range(len(face)))

    def open_edges(self):
        edges = self.directed_edges()
        return [(a, b) for a, b in edges if (b, a) not in edges]

    def is_wound_consistently(self):
        return set(self.directed_edges().values()) == {1}

    def is_closed_manifold(self):
        """Every edge has two faces that run it in opposite directions."""
        return self.is_wound_consistently() and not self.open_edges()

    def loose_vertex_count(self):
        return len(self.points) - len({vertex for face in self.faces for vertex in face})

    def triangles(self):
        """(n, 3) fans, which are right for convex faces."""
        return np.array([(f[0], f[i], f[i + 1]) for f in self.faces for i in range(1, len(f) - 1)])

    def face_normals(self):
        """(faces, 3), each as long as the area of its face."""
        rings = (self.points[list(face)] for face in self.faces)
        return np.array([np.cross(ring, np.roll(ring, -1, 0)).sum(0) / 2 for ring in rings])

    def volume(self):
        """Negative if the faces point inward."""
        return float(np.linalg.det(self.points[self.triangles()]).sum() / 6)

    def welded(self):
        """As it comes back from STL: triangles, with equal points merged."""
        points, index = np.unique(self.points + 0.0, axis=0, return_inverse=True)
        return Shape(points, list(map(tuple, index.ravel()[self.triangles()].tolist())))
