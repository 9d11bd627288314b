"""3MF files as a slicer reads them."""

import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

import manifold3d
import numpy as np


class Volume(NamedTuple):
    solid: manifold3d.Manifold
    color: str
    extruder: int

    @property
    def box(self):
        return np.reshape(self.solid.bounding_box(), (2, 3))


def closed_solid(corners):
    """Of (n, 3, 3) triangles, which must be watertight once their corners are welded."""
    points, indices = np.unique(np.float32(corners).reshape(-1, 3) + 0, axis=0, return_inverse=True)
    triangles = indices.reshape(-1, 3)
    sides = list(zip(triangles.ravel(), np.roll(triangles, 1, axis=1).ravel(), strict=True))
    assert len(set(sides)) == len(sides)
    assert set(sides) == {side[::-1] for side in sides}
    solid = manifold3d.Manifold(manifold3d.Mesh(points, triangles.astype(np.uint32)))
    assert solid.volume() > 0
    return solid


def read_3mf(path):
    """The volumes of its one object, by name."""
    with zipfile.ZipFile(path) as package:
        model = ElementTree.fromstring(package.read("3D/3dmodel.model"))
        config = ElementTree.fromstring(package.read("Metadata/Slic3r_PE_model.config"))
    assert model.get("unit") == "millimeter"
    assert len(model.findall(".//{*}object")) == len(model.findall(".//{*}item")) == 1
    points = np.array([[float(v.get(a)) for a in "xyz"] for v in model.findall(".//{*}vertex")])
    triangles, bases = model.findall(".//{*}triangle"), model.findall(".//{*}base")
    volumes, following = {}, 0
    for volume in config.iter("volume"):
        assert int(volume.get("firstid")) == following
        own = triangles[following : (following := int(volume.get("lastid")) + 1)]
        facts = {each.get("key"): each.get("value") for each in volume}
        (base,) = {bases[int(each.get("p1", 0))] for each in own}
        assert base.get("name") == facts["name"]
        solid = closed_solid(points[[[int(each.get(f"v{n}")) for n in "123"] for each in own]])
        volumes[facts["name"]] = Volume(solid, base.get("displaycolor"), int(facts["extruder"]))
    assert following == len(triangles)
    return volumes
