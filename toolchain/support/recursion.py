"""Room on Python's stack, for readers that recurse as deep as their input is nested."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deep_recursion(frames: int) -> Iterator[None]:
    """Allow that many more frames. They cost no machine stack while only Python functions call each other."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(usual + frames)
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)
