"""`@record` makes a mutable attrs class that is equal only to itself, and costs nothing until it is used.

A short compilation makes instances of only some of the classes that it imports, and attrs takes longer to
write a class's methods than Python takes to load a module.
"""

from threading import Lock
from typing import TYPE_CHECKING

from attrs import define

_unfinished: set[type] = set()
_lock = Lock()

if TYPE_CHECKING:
    from attrs import define as record  # the name by which mypy knows an attrs class
else:

    def record(cls: type) -> type:
        def first_init(self: object, *args: object, **kwargs: object) -> None:
            _finish(cls)
            cls.__init__(self, *args, **kwargs)

        _unfinished.add(cls)
        cls.__init__ = first_init
        return cls


__all__ = ["record"]


def _finish(cls: type) -> None:
    with _lock:
        for each in reversed(cls.__mro__):
            if each in _unfinished:
                _unfinished.remove(each)
                define(each, init=True, eq=False, repr=False, slots=False)
