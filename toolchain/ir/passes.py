"""The rows of a pipeline. Each `run` returns True if it changed anything."""

from collections.abc import Callable
from typing import NamedTuple

from toolchain.ir.module import Function, Module


class Pass(NamedTuple):
    """Runs on each function that has a body."""

    name: str
    run: Callable[[Function], bool]
    summary: str


class ModulePass(NamedTuple):
    name: str
    run: Callable[[Module], bool]
    summary: str
