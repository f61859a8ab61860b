"""What main memory tells a program about its run."""

from typing import NamedTuple

from attrs import frozen


class Records(NamedTuple):
    """simtrax's other forms of the BVH and the triangles, each named after its flag."""

    pack_split_axis: bool = False
    store_parent_pointers: bool = False
    triangles_store_edges: bool = False
    subtree_size: int = 0  # in words


@frozen
class Parameters:
    width: int
    height: int
    ray_depth: int
    samples: int
    epsilon: float
    background: tuple[float, float, float]
    far: float
    threads: int  # in each core
    cores: int  # behind each L2
    memory_words: int
    records: Records
