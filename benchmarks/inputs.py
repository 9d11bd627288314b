"""Made-up inputs that behave as real ones do."""

import dataclasses

import numpy as np
from bl_ext.user_default.gridform import api
from bl_ext.user_default.gridform.core.mesh.mesh_data import Faces


def mountains(side: int) -> np.ndarray:
    """From 0 to 1, and rough at every scale, so that it compresses as real ground does."""
    noise = np.fft.rfft2(np.random.default_rng(0).normal(size=(1024, 1024)))
    frequency = np.hypot(np.fft.fftfreq(1024)[:, None], np.fft.rfftfreq(1024)) + 1e-3
    heights = np.fft.irfft2(noise / frequency**2)
    heights = (heights - heights.min()) / np.ptp(heights)
    return np.pad(heights, (0, max(side - 1024, 0)), "wrap")[:side, :side]


def ready_arrays(settings: api.Generator) -> api.MeshData:
    """With every array made, so that only writing is left."""
    data = api.build(settings)
    names = "corner_verts", "face_starts", "uvs", "edges", "corner_edges"
    arrays = (getattr(data.topology, name) for name in names)
    return dataclasses.replace(data, topology=Faces(*arrays))
