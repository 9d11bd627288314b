"""Degrees to mesh coordinates and back."""

import numpy as np
from gridform.core.axes import Axis
from gridform.core.terrain.georeference import Georeference


def placed(crs, x, y):
    return Georeference.of(crs, (Axis("x", *x), Axis("y", *y), Axis("z")))


def test_utm_has_its_central_meridian_at_500_km():
    utm = placed("EPSG:32619", (1000, 400_000), (1000, 0))
    x, y = utm.to_mesh(np.array([-69, -69]), np.array([0, 45]))
    # The meridian arc to 45° is 4,984.944 km.
    assert np.allclose([x, y], [[100, 100], [0, 0.9996 * 4984.944]], atol=1e-3)


def test_longitudes_run_on_across_the_180th_meridian():
    fiji = placed("EPSG:4326", (1, 180), (1, -17))
    assert np.allclose(fiji.to_mesh([179, -179], [-17, -16]), [[-1, 1], [0, 1]])


def test_a_place_that_the_map_cannot_show_spoils_no_other():
    x, _ = placed("+proj=ortho +datum=WGS84", (1, 0), (1, 0)).to_mesh([0, 170], [0, 0])
    assert np.allclose(x, [0, np.nan], equal_nan=True)
