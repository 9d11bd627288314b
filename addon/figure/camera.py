"""The camera and light of a figure. What the user has changed stays as it is."""

from typing import Any

from ..live.schema import FIGURE_VIEW, STUDIO
from . import studio


def set_up_studio(scene: Any, root: Any, parts: list[Any]) -> None:
    collection = root.users_collection[0]
    cameras = (obj for obj in (scene.camera, *scene.objects) if obj and FIGURE_VIEW in obj)
    if camera := next((obj for obj in cameras if obj.get(STUDIO) == root), None):
        scene.camera, is_ours = camera, _is_as_framed(camera)
    else:
        camera, is_ours = studio.add_camera(scene, collection), True
        camera[STUDIO] = root
    if is_ours:
        studio.frame(scene, studio.world_points(parts))
        camera[FIGURE_VIEW] = _view(camera)
    if not studio.find_sun():
        studio.add_sun(scene, collection)
    if not studio.is_plain(scene.world):
        studio.use_plain_world(scene)


def _view(camera: Any) -> list[float]:
    return [*camera.location, *camera.rotation_euler, camera.data.lens]


def _is_as_framed(camera: Any) -> bool:
    is_led = camera.parent or camera.constraints or camera.animation_data
    return not is_led and list(camera[FIGURE_VIEW]) == _view(camera)
