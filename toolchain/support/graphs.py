"""Walking a graph of any depth."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Node = TypeVar("Node")


def postorder(roots: Iterable[Node], successors: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """All that the roots reach, each after its successors but for those on the way to it."""
    order = []
    seen: set[Node] = set()
    path: list[Node] = []
    choices = [iter(roots)]
    while choices:
        for node in choices[-1]:
            if node not in seen:
                seen.add(node)
                path.append(node)
                choices.append(iter(successors(node)))
                break
        else:
            choices.pop()
            if path:
                order.append(path.pop())
    return order
