"""Puts a scene into main memory, in simtrax's records."""

import struct

from toolchain.scene import bvh
from toolchain.scene.memory import NODE_WORDS, TRIANGLE_WORDS, Contents, Header
from toolchain.scene.model import Material, Scene, Triangle
from toolchain.scene.parameters import Parameters, Records
from toolchain.scene.vectors import add, subtract
from toolchain.scene.view import camera_words
from toolchain.support.diagnostics import ToolError

_NODE = struct.Struct("<6fIi")
_TRIANGLE = struct.Struct("<9f2i")
_BOX_MARGIN = (0.001,) * 3  # so that no box is flat
_INNER_NODE = 0xFFFFFFFF
_TREELET_NODE_WORDS = NODE_WORDS + 2
_MAX_TREELETS = 1 << 15  # a leaf's count must not turn negative
_NO_TEXTURE = -1
_NO_TABLE = 0xFFFFFFFF

_Nodes = list[tuple[bvh.Node, int]]  # each with the index of its first child


def place(scene: Scene, contents: Contents, parameters: Parameters) -> None:
    _place_materials(scene.materials, contents)
    nodes = _numbered(bvh.build(scene.triangles))
    _place_nodes(nodes, parameters.records, contents)
    in_order = [scene.triangles[index] for node, _ in nodes for index in node.triangles]
    _place_triangles(in_order, parameters.records, contents)
    _place_node_tables(nodes, contents)
    contents[Header.CAMERA] = contents.add_floats(camera_words(scene.view, parameters.far))
    contents[Header.BACKGROUND] = contents.add_floats(parameters.background)
    contents[Header.LIGHT] = contents.add_floats(scene.light)


def _place_materials(materials: list[Material], contents: Contents) -> None:
    contents[Header.MATERIALS] = contents.end
    contents[Header.MATERIAL_COUNT] = len(materials)
    uses = []
    for material in materials:
        contents.add_ints([material.illumination])
        contents.add_floats(number for colour in material.colours for number in colour)
        for texture, transform in material.maps:
            uses.append((contents.add_ints([_NO_TEXTURE]), texture))
            contents.add_floats(transform)
    addresses: dict[int, int] = {}  # by a texture's identity
    for word, texture in uses:
        if texture:
            if id(texture) not in addresses:
                addresses[id(texture)] = contents.add_ints([texture.height, texture.width, texture.channels])
                contents.add_widened(texture.samples)
            contents[word] = addresses[id(texture)]


def _place_nodes(nodes: _Nodes, form: Records, contents: Contents) -> None:
    """The triangles are to follow directly, in the order of the leaves."""
    contents.add_ints([0] * (-contents.end % NODE_WORDS))
    parents = _parents(nodes) if form.store_parent_pointers or form.subtree_size else []
    table = parents if form.store_parent_pointers else []
    node_words = _TREELET_NODE_WORDS if form.subtree_size else NODE_WORDS
    next_triangle = contents.end + node_words * len(nodes) + len(table)
    treelets = _Treelets(nodes, form.subtree_size, contents) if form.subtree_size else None
    records = []
    for index, (node, child) in enumerate(nodes):
        if node.children:
            count = _split_axis(node) << 8 | _INNER_NODE & 255 if form.pack_split_axis else _INNER_NODE
        else:
            count = node.size | (treelets.of_triangles[index] << 16 if treelets else 0)
            child, next_triangle = next_triangle, next_triangle + TRIANGLE_WORDS * node.size
        records.append(_NODE.pack(*node.box[:3], *add(node.box[3:], _BOX_MARGIN), count, child))
        if treelets:
            records.append(struct.pack("<2i", parents[index], treelets.of_node(index)))
    contents[Header.BVH] = contents.add_bytes(b"".join(records))
    contents[Header.NODE_COUNT] = len(nodes)
    contents[Header.PARENTS] = contents.add_ints(table)


class _Treelets:
    """Runs of nodes, and then runs of leaves' triangles, each of about `words`. Siblings stay together."""

    def __init__(self, nodes: _Nodes, words: int, contents: Contents) -> None:
        self._pairs = max(1, words // (2 * _TREELET_NODE_WORDS))
        number = contents[Header.NODE_TREELET_COUNT] = self.of_node(len(nodes) - 1) + 1
        self.of_triangles: dict[int, int] = {}  # by leaf
        used = 0
        for index, (node, _) in enumerate(nodes):
            if size := TRIANGLE_WORDS * len(node.triangles):
                if used and used + size > words:
                    number, used = number + 1, 0
                self.of_triangles[index] = number
                used += size
        if number >= _MAX_TREELETS:
            raise ToolError(f"subtrees of {words} words are past the limit of {_MAX_TREELETS} in this scene")
        contents[Header.TREELET_COUNT] = number + 1

    def of_node(self, index: int) -> int:
        return max(index - 1, 0) // 2 // self._pairs


def _parents(nodes: _Nodes) -> list[int]:
    parents = [-1] * len(nodes)
    for index, (node, first_child) in enumerate(nodes):
        if node.children:
            parents[first_child] = parents[first_child + 1] = index
    return parents


def _split_axis(node: bvh.Node) -> int:
    """That along which the second child lies furthest beyond the first."""
    first, second = (child.box for child in node.children)
    return max(range(3), key=lambda axis: second[axis] + second[axis + 3] - first[axis] - first[axis + 3])


def _place_node_tables(nodes: _Nodes, contents: Contents) -> None:
    """What simtrax keeps for programs that rebuild the tree."""
    sizes = [1] * len(nodes)
    for index, (node, first_child) in reversed(list(enumerate(nodes))):
        if node.children:
            sizes[index] += sizes[first_child] + sizes[first_child + 1]
    contents[Header.NODE_COSTS] = contents.add_floats(len(node.triangles) for node, _ in nodes)
    contents[Header.SUBTREE_SIZES] = contents.add_ints(sizes)
    contents[Header.ROTATION_FLAGS] = contents.add_ints([0] * len(nodes))
    contents[Header.SECOND_BVH] = contents[Header.TREELET_NUMBERS] = _NO_TABLE


def _numbered(root: bvh.Node) -> _Nodes:
    """Depth first, so that a subtree shares cache lines."""
    nodes, waiting = [(root, 0)], [0]
    while waiting:
        index = waiting.pop()
        node = nodes[index][0]
        if node.children:
            nodes[index] = (node, len(nodes))
            waiting += [len(nodes) + 1, len(nodes)]
            nodes += [(child, 0) for child in node.children]
    return nodes


def _place_triangles(triangles: list[Triangle], form: Records, contents: Contents) -> None:
    records = []
    for index, (a, b, c, material) in enumerate(triangles):
        first, last = a.point, c.point
        if form.triangles_store_edges:
            first, last = subtract(first, b.point), subtract(last, b.point)
        records.append(_TRIANGLE.pack(*first, *b.point, *last, index, material))
    corners = [corner for triangle in triangles for corner in triangle[:3]]
    contents[Header.TRIANGLES] = contents.add_bytes(b"".join(records))
    contents[Header.TRIANGLE_COUNT] = len(triangles)
    contents[Header.TEXTURE_COORDINATES] = contents.add_floats(
        [number for corner in corners for number in corner.texture_coordinates]
    )
    contents[Header.NORMALS] = contents.add_floats([number for corner in corners for number in corner.normal])
