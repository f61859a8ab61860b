"""What main memory tells a program about its run."""

from attrs import frozen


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
