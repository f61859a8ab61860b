"""The deepest stack that a program certainly can reach, from its call graph and its functions' frames.

Recursion, indirect calls and frames of run-time size only add to that depth, so they are left out and listed.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from toolchain.objects.code import branch_target
from toolchain.objects.image import Encoded, Image, ImageSymbol, symbol_in
from toolchain.objects.object_file import Frame
from toolchain.target.instructions import BY_NAME, INSTRUCTIONS

_CALL, _INDIRECT_CALL = BY_NAME["brlid"].opcode, BY_NAME["brald"].opcode
_BRANCHES = frozenset(row.opcode for row in INSTRUCTIONS if row.unit == "BLT")
_NO_FRAME = Frame(0)


class StackUse(NamedTuple):
    depth: int  # in bytes
    chain: list[tuple[str, Frame]]  # the calls that reach it
    unbounded: list[tuple[str, str]]  # a function, and why the stack may go deeper there


class _Function:
    __slots__ = ("calls", "deepest", "depth", "frame", "is_open", "symbol")

    def __init__(self, symbol: ImageSymbol, frame: Frame) -> None:
        self.symbol = symbol
        self.frame = frame
        self.calls: dict[tuple[_Function, bool], None] | None = None  # with whether its frame is gone by then
        self.depth = frame.size
        self.deepest: tuple[_Function, bool] | None = None
        self.is_open = False


def stack_use(image: Image, frames: Mapping[int, Frame], known: Mapping[int, Sequence[int]]) -> StackUse:
    """Both tables are keyed by a function's address. `known` has all the targets of its indirect calls."""
    functions = [_Function(symbol, frames.get(symbol.address, _NO_FRAME)) for symbol in image.functions()]
    if not functions or functions[0].symbol.address:
        return StackUse(0, [], [])
    search = _Search(image.code, functions, known)
    search.run(functions[0])
    return StackUse(functions[0].depth, list(_chain(functions[0])), list(search.unbounded))


def _chain(function: _Function) -> Iterator[tuple[str, Frame]]:
    while function.deepest:
        callee, is_tail_call = function.deepest
        yield function.symbol.name, _NO_FRAME if is_tail_call else function.frame
        function = callee
    yield function.symbol.name, function.frame


class _Search:
    """Depth first, without recursion. A call to a function that is still open closes a cycle."""

    def __init__(
        self, code: Sequence[Encoded], functions: list[_Function], known: Mapping[int, Sequence[int]]
    ) -> None:
        self._code = code
        self._known = known
        self._functions = {function.symbol: function for function in functions}
        self._symbols = list(self._functions)
        self.unbounded: dict[tuple[str, str], None] = {}

    def run(self, root: _Function) -> None:
        path = [(root, self._open(root))]
        while path:
            function, calls = path[-1]
            for callee, _ in calls:
                if callee.calls is None:
                    path.append((callee, self._open(callee)))
                    break
            else:
                self._close(function)
                path.pop()

    def _open(self, function: _Function) -> Iterator[tuple[_Function, bool]]:
        name, start, size = function.symbol.name, function.symbol.address, function.symbol.size
        function.is_open = True
        function.calls = {}
        if function.frame.dynamic:
            self.unbounded[name, "has a frame of run-time size"] = None
        for encoded in [each for each in self._code[start : start + size] if each[0] in _BRANCHES]:
            is_indirect = encoded[0] == _INDIRECT_CALL
            if is_indirect and start not in self._known:
                self.unbounded[name, "makes an indirect call"] = None
                continue
            is_call = is_indirect or encoded[0] == _CALL
            for target in self._known[start] if is_indirect else [branch_target(encoded)]:
                if (callee := self._function_at(target)) and (is_call or callee is not function):
                    function.calls[callee, not is_call] = None
        return iter(function.calls)

    def _function_at(self, address: int | None) -> _Function | None:
        """There is no address for a computed branch, and 0 for a weak function that nothing defines."""
        symbol = symbol_in(self._symbols, address) if address else None
        return self._functions[symbol] if symbol else None

    def _close(self, function: _Function) -> None:
        for callee, is_tail_call in function.calls or ():
            depth = callee.depth + (0 if is_tail_call else function.frame.size)
            if callee.is_open:
                self.unbounded[callee.symbol.name, "is recursive"] = None
            elif depth > function.depth:
                function.depth, function.deepest = depth, (callee, is_tail_call)
        function.is_open = False
