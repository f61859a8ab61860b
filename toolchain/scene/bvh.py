"""Builds a bounding volume hierarchy in linear time, apart from one sort.

Triangles are gathered into a bounded number of clusters along a Morton curve, and the clusters are arranged
by the surface area heuristic, as in Pantaleoni and Luebke, "HLBVH". In a small scene, and for the largest
triangles of any, a cluster is one triangle.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import accumulate
from typing import NamedTuple

from attrs import define, field

from toolchain.scene.model import Triangle

MAX_DEPTH = 30  # below the root; programs walk the tree with a stack of 32 entries

_CLUSTERS = 1024
_LARGE_TRIANGLES = 256
_MORTON_LEAF = 2
_LARGEST_LEAF = 6
_NODE_COST = 1.0  # of testing two boxes, where testing a triangle costs 1
_GRID_BITS = 20

Box = tuple[float, ...]  # the least x, y and z, then the greatest


class Node(NamedTuple):
    box: Box
    size: int  # in triangles
    children: tuple["Node", ...] = ()
    triangles: Sequence[int] = ()  # a leaf's


@define(order=True)
class _Split:
    """Of clusters along an axis. The least is the best."""

    cost: float
    imbalance: int
    middle: int = field(order=False)
    ordered: list[Node] = field(order=False)


def build(triangles: Sequence[Triangle]) -> Node:
    boxes = [_box_of(triangle) for triangle in triangles]
    indices = range(len(boxes))
    mean_size = len(boxes) // _CLUSTERS
    cluster_depth = mean_size.bit_length() + 2
    if len(boxes) <= _CLUSTERS + _LARGE_TRIANGLES:
        clusters = _singletons(boxes, indices)
    else:
        large = nlargest(_LARGE_TRIANGLES, indices, key=lambda index: _area(boxes[index]))
        small = sorted(set(indices) - set(large))
        clusters = _singletons(boxes, large)
        clusters += _Curve(boxes, small).clusters(mean_size + 1, cluster_depth)
    return _arrange(clusters, MAX_DEPTH - cluster_depth)


def _singletons(boxes: list[Box], indices: Sequence[int]) -> list[Node]:
    return [Node(boxes[index], 1, triangles=[index]) for index in indices]


class _Curve:
    """Triangles in the order of their centres' Morton codes."""

    def __init__(self, boxes: list[Box], members: list[int]) -> None:
        codes = _morton_codes([boxes[index] for index in members])
        order = sorted(range(len(members)), key=codes.__getitem__)
        self._codes = [codes[place] for place in order]
        self._members = [members[place] for place in order]
        self._boxes = [boxes[index] for index in self._members]

    def clusters(self, size: int, depth: int) -> Iterator[Node]:
        spans = [(0, len(self._codes))]
        while spans:
            start, end = spans.pop()
            if end - start <= size:
                yield self._tree(start, end, depth)
            else:
                middle = self._split(start, end)
                spans += [(middle, end), (start, middle)]

    def _tree(self, start: int, end: int, depth: int) -> Node:
        size = end - start
        if size <= _MORTON_LEAF:
            return Node(_join(self._boxes[start], self._boxes[end - 1]), size, (), self._members[start:end])
        middle = self._split(start, end) if size <= 1 << depth else (start + end) // 2
        return _parent(self._tree(start, middle, depth - 1), self._tree(middle, end, depth - 1))

    def _split(self, start: int, end: int) -> int:
        """At the highest bit in which the codes differ."""
        last = self._codes[end - 1]
        bit = (self._codes[start] ^ last).bit_length() - 1
        return (start + end) // 2 if bit < 0 else bisect_left(self._codes, last >> bit << bit, start, end)


def _morton_codes(boxes: list[Box]) -> list[int]:
    centres = [[box[axis] + box[axis + 3] for box in boxes] for axis in range(3)]
    lows = [min(along) for along in centres]
    extent = max(max(along) - low for along, low in zip(centres, lows, strict=True))
    cells = ((1 << _GRID_BITS) - 1) / extent if extent else 0.0
    half = _GRID_BITS // 2
    spread = [int(f"{value:b}", 8) for value in range(1 << half)]  # with two zeros after each bit
    codes = [0] * len(boxes)
    for along, low in zip(centres, lows, strict=True):
        places = [divmod(int((centre - low) * cells), 1 << half) for centre in along]
        codes = [
            code << 1 | spread[upper] << 3 * half | spread[lower]
            for code, (upper, lower) in zip(codes, places, strict=True)
        ]
    return codes


def _arrange(clusters: list[Node], depth: int) -> Node:
    if len(clusters) == 1:
        return clusters[0]
    split = min(_best_split(clusters, axis) for axis in range(3))
    ordered, middle = split.ordered, split.middle
    size = sum(cluster.size for cluster in clusters)
    if size <= _LARGEST_LEAF and not any(cluster.children for cluster in clusters):
        box = _growing_boxes(clusters)[-1]
        if size * _area(box) <= split.cost + _NODE_COST * _area(box):
            return Node(box, size, triangles=[index for cluster in clusters for index in cluster.triangles])
    if max(middle, len(ordered) - middle) > 1 << depth - 1:
        middle = len(ordered) // 2
    return _parent(_arrange(ordered[:middle], depth - 1), _arrange(ordered[middle:], depth - 1))


def _best_split(clusters: list[Node], axis: int) -> _Split:
    ordered = sorted(clusters, key=lambda cluster: cluster.box[axis] + cluster.box[axis + 3])
    before, after = _growing_costs(ordered[:-1]), _growing_costs(ordered[:0:-1])
    count = len(ordered)
    costs = [left + right for left, right in zip(before, reversed(after), strict=True)]
    cost, imbalance, middle = min((cost, abs(count - 2 * n), n) for n, cost in enumerate(costs, 1))
    return _Split(cost, imbalance, middle, ordered)


def _growing_costs(nodes: list[Node]) -> list[float]:
    sizes = accumulate(node.size for node in nodes)
    return [size * _area(box) for size, box in zip(sizes, _growing_boxes(nodes), strict=True)]


def _growing_boxes(nodes: list[Node]) -> list[Box]:
    return list(accumulate((node.box for node in nodes), _join))


def _parent(left: Node, right: Node) -> Node:
    return Node(_join(left.box, right.box), left.size + right.size, (left, right))


def _box_of(triangle: Triangle) -> Box:
    points = triangle.a.point, triangle.b.point, triangle.c.point
    return *map(min, *points), *map(max, *points)


def _join(a: Box, b: Box) -> Box:
    # Written out, since this is the builder's inner loop and calls of min and max would triple its time.
    return (
        a[0] if a[0] < b[0] else b[0],
        a[1] if a[1] < b[1] else b[1],
        a[2] if a[2] < b[2] else b[2],
        a[3] if a[3] > b[3] else b[3],
        a[4] if a[4] > b[4] else b[4],
        a[5] if a[5] > b[5] else b[5],
    )


def _area(box: Box) -> float:
    x, y, z = box[3] - box[0], box[4] - box[1], box[5] - box[2]
    return x * y + y * z + z * x
