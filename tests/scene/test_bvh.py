import random

import pytest

from tests.harness.scenes import load


def scattered(count):
    """Small triangles in a room with a large floor."""
    chance = random.Random(count)
    centres = [[chance.uniform(0, 100) for _ in range(3)] for _ in range(count)]
    small = [[[x + chance.random() for x in centre] for _ in range(3)] for centre in centres]
    return [*small, [[0, 0, 0], [200, 0, 0], [0, 0, 200]]]


SHAPES = {
    "one": scattered(0),
    "few": scattered(200),
    "many": scattered(3000),
    "identical": [[[0, 0, 0], [1, 0, 0], [0, 1, 0]]] * 2000,
    "ever further apart": [[[1.04**n, 0, 0], [1.04**n, 1, 0], [1.04**n, 0, 1]] for n in range(2000)],
    "ever larger": [[[0, 0, 0], [2.0**n, 0, 0], [0, 2.0**n, 0]] for n in range(-50, 100)],
}


def walk(folder, triangles):
    """Each node as its box, its depth and its triangles' addresses. A box must hold what is below it."""
    text = "".join("".join(f"v {x} {y} {z}\n" for x, y, z in points) + "f -3 -2 -1\n" for points in triangles)
    words, floats, *_ = load(folder, {"scene.obj": text})
    nodes, waiting = [], [(0, 1)]
    while waiting:
        index, depth = waiting.pop()
        start = words[8] + 8 * index
        box, count, child = floats[start : start + 6], words[start + 6], words[start + 7]
        addresses = range(child, child + 11 * count, 11) if count < 2**31 else range(0)
        points = [address + offset for address in addresses for offset in (0, 3, 6)]
        if not addresses:
            waiting += [(child, depth + 1), (child + 1, depth + 1)]
            points = [words[8] + 8 * child + offset for offset in (0, 3, 8, 11)]
        assert all(
            box[axis] <= floats[point + axis] <= box[axis + 3] for point in points for axis in range(3)
        )
        nodes.append((box, depth, addresses))
    assert len(nodes) == words[21]
    assert sorted(address for *_, addresses in nodes for address in addresses) == list(
        range(words[28], words[28] + 11 * len(triangles), 11)
    )
    return nodes


@pytest.mark.parametrize("shape", SHAPES)
def test_every_triangle_is_in_one_leaf_of_a_shallow_tree(shape, tmp_path):
    assert max(depth for _, depth, _ in walk(tmp_path, SHAPES[shape])) < 32


def test_a_ray_meets_few_boxes_and_triangles(tmp_path):
    """The chance that a random ray meets a box is in proportion to the box's area."""

    def area(box):
        x, y, z = (box[axis + 3] - box[axis] for axis in range(3))
        return x * y + y * z + z * x

    nodes = walk(tmp_path, SHAPES["many"])
    assert sum(area(box) * max(len(addresses), 1) for box, _, addresses in nodes) < 25 * area(nodes[0][0])
