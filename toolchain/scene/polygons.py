"""Splits a polygon into triangles: a convex one as a fan, as simtrax does, and any other by clipping ears."""

from collections.abc import Sequence

from toolchain.scene.model import ORIGIN, Vector
from toolchain.scene.vectors import add, cross, subtract

MAX_CONCAVE_CORNERS = 2000

_Point = tuple[float, float]


def triangulate(points: Sequence[Vector]) -> list[tuple[int, int, int]]:
    """Indices into `points`. Raises ValueError past the limit."""
    flat = _flatten(points)
    if all(_turn(flat[index - 2], flat[index - 1], flat[index]) >= 0 for index in range(len(flat))):
        return _fan(list(range(len(flat))))
    if len(flat) > MAX_CONCAVE_CORNERS:
        raise ValueError(f"this face is concave, and past the limit of {MAX_CONCAVE_CORNERS} corners")
    return _clip_ears(flat)


def _flatten(points: Sequence[Vector]) -> list[_Point]:
    """Drop the coordinate along which the polygon faces, so that it runs anticlockwise."""
    normal = ORIGIN
    for index in range(2, len(points)):
        normal = add(
            normal, cross(subtract(points[index - 1], points[0]), subtract(points[index], points[0]))
        )
    facing = max(range(3), key=lambda axis: abs(normal[axis]))
    x, y = (facing - 2, facing - 1) if normal[facing] > 0 else (facing - 1, facing - 2)
    return [(point[x], point[y]) for point in points]


def _clip_ears(flat: list[_Point]) -> list[tuple[int, int, int]]:
    ring = list(range(len(flat)))
    dents = [flat[i - 1] for i in ring if _turn(flat[i - 2], flat[i - 1], flat[i]) <= 0]
    triangles = []
    place = failures = 0
    # A polygon that crosses itself may run out of ears.
    while failures < len(ring) > 3:
        place %= len(ring)
        ear = ring[place], ring[(place + 1) % len(ring)], ring[(place + 2) % len(ring)]
        if _is_ear(flat[ear[0]], flat[ear[1]], flat[ear[2]], dents):
            triangles.append(ear)
            ring.remove(ear[1])
            failures = 0
        else:
            place, failures = place + 1, failures + 1
    return triangles + _fan(ring)


def _is_ear(a: _Point, b: _Point, c: _Point, dents: list[_Point]) -> bool:
    return _turn(a, b, c) > 0 and not any(
        _turn(c, a, dent) >= 0 and _turn(a, b, dent) >= 0 and _turn(b, c, dent) >= 0 and dent not in (a, b, c)
        for dent in dents
    )


def _fan(ring: list[int]) -> list[tuple[int, int, int]]:
    return [(ring[0], ring[index - 1], ring[index]) for index in range(2, len(ring))]


def _turn(a: _Point, b: _Point, c: _Point) -> float:
    """Positive to the left."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
