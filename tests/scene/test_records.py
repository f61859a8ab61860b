"""simtrax's other forms of the BVH and the triangles, on a row of triangles along y."""

import pytest

from toolchain.scene.layout import lay_out
from toolchain.scene.load import load_scene
from toolchain.scene.memory import Header
from toolchain.scene.parameters import Records
from toolchain.sim.settings import Settings

TRIANGLES = 20


@pytest.fixture
def laid_out(tmp_path):
    faces = (f"v 0 {9 * n} 0\nv 2 {9 * n} 0\nv 0 {9 * n + 1} 0\nf -3 -2 -1\n" for n in range(TRIANGLES))
    (tmp_path / "row.obj").write_text("".join(faces))
    scene = load_scene(str(tmp_path / "row.obj"))
    return lambda **records: lay_out(
        Settings(width=2, height=2, records=Records(**records)).parameters, scene
    )


def nodes(memory, size=8):
    start, count = memory.words[Header.BVH], memory.words[Header.NODE_COUNT]
    return [
        memory.words[start + size * index : start + size * (index + 1)].tolist() for index in range(count)
    ]


def test_split_axes_and_edges(laid_out):
    memory = laid_out(pack_split_axis=True, triangles_store_edges=True)
    assert memory.words[38] == 1 and {node[6] for node in nodes(memory)} == {255 + 256, 1}
    first = memory.words[Header.TRIANGLES]
    assert memory.floats[first : first + 9].tolist() == [-2, 0, 0, 2, 0, 0, -2, 1, 0]


def test_parents_and_subtrees(laid_out):
    memory = laid_out(store_parent_pointers=True, subtree_size=40)
    words, tree = memory.words, nodes(memory, size=10)
    assert words[words[32] : words[32] + len(tree)].tolist() == [node[8] for node in tree]
    triangles = []
    for index, (*_, count, child, _, subtree) in enumerate(tree):
        assert subtree < words[37]
        if count >> 31:
            assert tree[child][8:] == tree[child + 1][8:] and tree[child][8] == index
        else:
            assert words[37] <= count >> 16 < words[34]
            triangles += [words[child + 11 * each + 9] for each in range(count & 255)]
    assert triangles == list(range(TRIANGLES)) and words[37] > 1
