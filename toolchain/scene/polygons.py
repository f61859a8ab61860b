"""Splits a polygon into triangles: a convex one as a fan, as simtrax does, and any other by clipping ears."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence

from toolchain.scene.model import ORIGIN, Vector
from toolchain.scene.vectors import add, cross, subtract

MAX_CONCAVE_CORNERS = 2000

_Point = tuple[float, float]


def triangulate(points: Sequence[Vector]) -> list[tuple[int, int, int]]:
    """Indices into `points`. Raises ValueError past the limit."""
    flat = _flatten(points)
    # A corner that repeats its neighbour would hide which way the outline turns there.
    ring = [index for index in range(len(flat)) if flat[index] != flat[index - 1]]
    outline = [flat[index] for index in ring]
    if len(ring) < 3 or all(turn >= 0 for turn in _turns(outline)):
        return _fan(list(range(len(flat))))
    if len(flat) > MAX_CONCAVE_CORNERS:
        raise ValueError(f"this face is concave, and past the limit of {MAX_CONCAVE_CORNERS} corners")
    return [(ring[a], ring[b], ring[c]) for a, b, c in _clip_ears(outline)]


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


def _clip_ears(outline: list[_Point]) -> list[tuple[int, int, int]]:
    """A corner that is no ear is tried again only when it gets a new neighbour, so the time is quadratic."""
    count = len(outline)
    before = {corner: (corner - 1) % count for corner in range(count)}
    after = {corner: (corner + 1) % count for corner in range(count)}
    reflex = sorted(point for point, turn in zip(outline, _turns(outline), strict=True) if turn <= 0)
    untried = deque(range(count))
    triangles = []
    while untried and len(after) > 3:
        tip = untried.popleft()
        if tip in after and _is_ear(outline[before[tip]], outline[tip], outline[after[tip]], reflex):
            left, right = before.pop(tip), after.pop(tip)
            after[left], before[right] = right, left
            triangles.append((left, tip, right))
            untried += (left, right)
    return triangles + _fan(list(after))  # a polygon that crosses itself may run out of ears


def _is_ear(a: _Point, b: _Point, c: _Point, reflex: list[_Point]) -> bool:
    """`reflex` has, in order, the only corners that can be inside it."""
    if _turn(a, b, c) <= 0:
        return False
    bottom, _, top = sorted((a[1], b[1], c[1]))
    alongside = reflex[bisect_left(reflex, min(a, b, c)) : bisect_right(reflex, max(a, b, c))]
    near = (point for point in alongside if bottom <= point[1] <= top and point not in (a, b, c))
    return not any(_turn(c, a, p) >= 0 and _turn(a, b, p) >= 0 and _turn(b, c, p) >= 0 for p in near)


def _turns(outline: list[_Point]) -> list[float]:
    following = outline[1:] + outline[:1]
    return [_turn(outline[index - 1], outline[index], following[index]) for index in range(len(outline))]


def _fan(ring: list[int]) -> list[tuple[int, int, int]]:
    return [(ring[0], ring[index - 1], ring[index]) for index in range(2, len(ring))]


def _turn(a: _Point, b: _Point, c: _Point) -> float:
    """Positive to the left."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
