"""A function's named values and blocks, any of which may be used before it is defined."""

from toolchain.ir.code import Block, Local
from toolchain.ir.values import Value, undef
from toolchain.llvm.scanner import ReadError, text_of
from toolchain.llvm.types import Type


class Names:
    def __init__(self) -> None:
        self._values: dict[str, list[Value]] = {}
        self._blocks: dict[str, Block] = {}
        self._placed: set[str] = set()
        self._forward: dict[str, list[Local]] = {}  # what stands in for values that are not yet defined
        self._next_number = 0

    def use(self, token: str, type_: Type) -> list[Value]:
        name = text_of(token)
        leaves = self._values.get(name)
        if leaves is None:
            leaves = [*self._forward.setdefault(name, [Local(leaf) for _, leaf in type_.leaves])]
        if [leaf.type for leaf in leaves] != [leaf for _, leaf in type_.leaves]:
            raise ReadError(f"'{token}' does not have the type '{type_.name}'")
        return leaves

    def define(self, token: str | None, leaves: list[Value]) -> None:
        name = self._name(token)
        if name in self._values:
            raise ReadError(f"'%{name}' is defined twice")
        if name in self._forward and [each.type for each in self._forward[name]] != [
            each.type for each in leaves
        ]:
            raise ReadError(f"'%{name}' was used earlier with another type")
        self._values[name] = leaves

    def block(self, token: str) -> Block:
        if token[0] != "%":
            raise ReadError(f"expected a label, found '{token}'")
        return self._blocks.setdefault(text_of(token), Block())

    def place_block(self, token: str | None) -> Block:
        name = self._name(token)
        if name in self._placed:
            raise ReadError(f"the label '%{name}' is defined twice")
        self._placed.add(name)
        return self._blocks.setdefault(name, Block())

    def resolve(self) -> None:
        """At the end of the function, put each value in the place of its stand-in."""
        for name in (*self._blocks, *self._forward):
            if name not in (self._values if name in self._forward else self._placed):
                raise ReadError(f"'%{name}' is used in this function but not defined")
        meanings: dict[Value, Value] = {}
        for name, stand_ins in self._forward.items():
            meanings.update(zip(stand_ins, self._values[name], strict=True))
        for stand_in in (each for stand_ins in self._forward.values() for each in stand_ins):
            # A cast that does nothing makes one name mean another's stand-in; in dead code, even its own.
            chain: dict[Value, None] = {}
            value: Value = stand_in
            while value in meanings and value not in chain:
                chain[value] = None
                value = meanings[value]
            value = undef(value.type) if value in chain else value
            meanings.update(dict.fromkeys(chain, value))
            stand_in.replace_uses(value)

    def _name(self, token: str | None) -> str:
        """Whatever has no name takes the next number."""
        name = str(self._next_number) if token is None else text_of(token)
        if name.isdecimal() and len(name) < 10:
            self._next_number = int(name) + 1
        return name
