"""Puts a scene into main memory, in simtrax's records."""

import struct

from toolchain.scene import bvh
from toolchain.scene.memory import NODE_WORDS, TRIANGLE_WORDS, Contents, Header
from toolchain.scene.model import Material, Scene, Triangle
from toolchain.scene.parameters import Parameters
from toolchain.scene.vectors import add
from toolchain.scene.view import camera_words

_NODE = struct.Struct("<6f2i")
_TRIANGLE = struct.Struct("<9f2i")
_BOX_MARGIN = (0.001,) * 3  # so that no box is flat
_INNER_NODE = -1
_NO_TEXTURE = -1
_NO_TABLE = 0xFFFFFFFF

_Nodes = list[tuple[bvh.Node, int]]  # each with the index of its first child


def place(scene: Scene, contents: Contents, parameters: Parameters) -> None:
    _place_materials(scene.materials, contents)
    nodes = _numbered(bvh.build(scene.triangles))
    _place_triangles(_place_nodes(nodes, scene.triangles, contents), contents)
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


def _place_nodes(nodes: _Nodes, triangles: list[Triangle], contents: Contents) -> list[Triangle]:
    """Return the triangles in the order of the leaves. They are to follow the nodes directly."""
    contents.add_ints([0] * (-contents.end % NODE_WORDS))
    first_triangle = contents.end + NODE_WORDS * len(nodes)
    ordered: list[Triangle] = []
    records = []
    for node, first_child in nodes:
        low, high = node.box[:3], add(node.box[3:], _BOX_MARGIN)
        if node.children:
            records.append(_NODE.pack(*low, *high, _INNER_NODE, first_child))
        else:
            records.append(_NODE.pack(*low, *high, node.size, first_triangle + TRIANGLE_WORDS * len(ordered)))
            ordered += [triangles[index] for index in node.triangles]
    contents[Header.BVH] = contents.add_bytes(b"".join(records))
    contents[Header.NODE_COUNT] = len(nodes)
    contents[Header.PARENTS] = contents.end  # an empty table
    return ordered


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


def _place_triangles(triangles: list[Triangle], contents: Contents) -> None:
    records = [
        _TRIANGLE.pack(*a.point, *b.point, *c.point, index, material)
        for index, (a, b, c, material) in enumerate(triangles)
    ]
    corners = [corner for triangle in triangles for corner in triangle[:3]]
    contents[Header.TRIANGLES] = contents.add_bytes(b"".join(records))
    contents[Header.TRIANGLE_COUNT] = len(triangles)
    contents[Header.TEXTURE_COORDINATES] = contents.add_floats(
        [number for corner in corners for number in corner.texture_coordinates]
    )
    contents[Header.NORMALS] = contents.add_floats([number for corner in corners for number in corner.normal])
