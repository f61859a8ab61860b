"""The camera and the light: from their files, or chosen to show the model."""

import math
from array import array

from toolchain.scene.model import Triangle, Vector, View, Warn
from toolchain.scene.text import TextFile, words_of
from toolchain.scene.vectors import add, cross, scale, unit

_FROM_FRONT_RIGHT_ABOVE = unit((0.25, 0.3, 1.0))
_DISTANCE = 2.5  # of the picture plane, whose shorter side is 2


def read_view(path: str, warn: Warn) -> View:
    file = TextFile(path, warn)
    numbers = _numbers(file, 15, "eye, gaze and up, then aperture, left, right, bottom, top and distance")
    view = View(numbers[0:3], numbers[3:6], numbers[6:9], *numbers[9:15])
    if not any(cross(view.up, view.gaze)):
        raise file.error("the gaze and the up vector must not be zero or parallel")
    if view.left == view.right or view.bottom == view.top or not view.distance:
        raise file.error("the picture plane must have a width, a height and a distance")
    return view


def read_light(path: str, warn: Warn) -> Vector:
    return _numbers(TextFile(path, warn), 3, "the light's position")


def view_of(triangles: list[Triangle], aspect: float) -> View:
    """One in which the model's bounding sphere fills the picture."""
    points = [corner.point for triangle in triangles for corner in triangle[:3]]
    axes = list(zip(*points, strict=True))
    low, high = tuple(map(min, axes)), tuple(map(max, axes))
    radius = math.dist(low, high) / 2 or 1.0
    centre = scale(add(low, high), 0.5)
    eye = add(centre, scale(_FROM_FRONT_RIGHT_ABOVE, radius * math.hypot(_DISTANCE, 1)))
    right, top = max(aspect, 1.0), max(1 / aspect, 1.0)
    gaze = scale(_FROM_FRONT_RIGHT_ABOVE, -1)
    return View(tuple(array("f", eye)), gaze, (0.0, 1.0, 0.0), 0.0, -right, right, -top, top, _DISTANCE)


def camera_words(view: View, far: float) -> list[float]:
    gaze = unit(view.gaze)
    backward = scale(gaze, -1)
    u = unit(cross(unit(view.up), backward))
    v = unit(cross(backward, u))
    width, height = view.right - view.left, view.top - view.bottom
    below_left = add(add(view.eye, scale(u, view.left)), scale(v, view.bottom))
    corner = add(below_left, scale(gaze, view.distance))
    vectors = (
        *(view.eye, corner, scale(u, width), scale(v, height), gaze),
        *(scale(u, 1 / view.distance), scale(v, height / width / view.distance), u, v),
    )
    window = (view.aperture, view.left, view.right, view.bottom, view.top, view.distance, far)
    return [*(number for vector in vectors for number in vector), *window]


def _numbers(file: TextFile, count: int, meaning: str) -> tuple[float, ...]:
    """simtrax reads no further than it needs, and some files have notes after their numbers."""
    numbers: tuple[float, ...] = ()
    for line in file.lines():
        words = words_of(line)
        wanted = count - len(numbers)
        numbers += file.numbers(words[:wanted])
        if len(words) > wanted:
            file.warn(f"ignoring what follows the first {count} numbers")
            break
    if len(numbers) < count:
        raise file.error(f"expected {count} numbers ({meaning}), but found {len(numbers)}")
    return numbers
