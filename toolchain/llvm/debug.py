"""Describes functions, scopes and variables from clang's metadata, as the front end does for C."""

import re
from collections.abc import Mapping, Sequence

from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst
from toolchain.ir.debugging import Homes, if_unused, number_arguments, sole_values, symbol_key
from toolchain.ir.marks import Formula
from toolchain.ir.module import Function, Symbol
from toolchain.ir.slots import slot_keeping
from toolchain.llvm.debug_marks import fragment_of, mark_from_records, value_of
from toolchain.llvm.debug_records import Located, Record, events_of
from toolchain.llvm.debug_types import TypeEntries
from toolchain.llvm.function import Body
from toolchain.llvm.metadata import Metadata, Node
from toolchain.llvm.operands import OperandReader
from toolchain.support.debug_entries import (
    LANGUAGE_C,
    LANGUAGE_CXX,
    Attribute,
    Entry,
    entry,
    ordinal,
    to_lines,
)
from toolchain.support.files import source_checksum

_DEEPEST_SCOPE = 1000


class Describer:
    def __init__(
        self, operands: OperandReader, metadata: Metadata, is_optimised: bool, will_be_optimised: bool
    ) -> None:
        """The first is what LLVM has done, and the second what we will do."""
        self._operands = operands
        self._metadata = metadata
        self._is_optimised = is_optimised
        self._needs_marks = is_optimised or will_be_optimised
        self._unit = entry("compile_unit", language=LANGUAGE_C, is_optimised=is_optimised)
        self._types = TypeEntries(metadata, self._unit)
        self._homes = Homes()
        self._files: dict[str, None] = {}
        self._scopes: dict[str, Entry] = {}
        self._variables: dict[str, Entry] = {}
        self._numbers: dict[str, int] = {}
        self._globals: dict[str, Symbol | None] = {}

    def describe(self, nodes: Mapping[Symbol, str], bodies: Sequence[Body]) -> list[str]:
        """`nodes` has each symbol's `!dbg`."""
        for body in bodies:
            if made := self._subprogram(nodes[body[0]]):
                self._function(body, made)
        self._globals |= {reference: symbol for symbol, reference in nodes.items()}
        for reference, symbol in self._globals.items():
            self._global(self._metadata.node(reference), symbol)
        self._types.finish()
        for counted, reference in self._types.counted:
            if count := self._variables.get(reference):
                count.attributes["of"] = counted
        sources = [entry("source", decl_file=file, checksum=source_checksum(file)) for file in self._files]
        return to_lines([self._unit, *sources])

    def _declared(self, tag: str, node: Node, ctype: Entry | None) -> Entry:
        file = self._metadata.node(node.word("file")).text("filename")
        self._files[file] = None
        return entry(tag, name=node.text("name"), decl_file=file, decl_line=node.number("line"), type=ctype)

    def _global(self, node: Node, symbol: Symbol | None) -> None:
        """LLVM may have dropped its symbol, or have left in it only a part or a flag."""
        variable = self._metadata.node(node.word("var"))
        if variable.text("name"):
            made = self._declared("variable", variable, self._types.of(variable.word("type")))
            if symbol and not any(word.startswith("DW_OP_") for word in node.words):
                made.attributes |= symbol_key(symbol)
                if getattr(symbol, "readonly", False):
                    made.attributes["is_faithful"] = True
            elif digits := _constant_in(node, self._types.size_of(variable.word("type"))):
                made.attributes |= {"symbol": node.word("var"), "initial": digits, "is_faithful": True}
            made.attributes["description"] = self._qualified(variable)
            self._scopes.get(variable.word("scope"), self._unit).children.append(made)

    def _qualified(self, variable: Node) -> str:
        """As `geometry::Box::count`, without any anonymous namespace."""
        declaration = self._metadata.node(variable.word("declaration"))
        names, scope = [variable.text("name")], (declaration if declaration.kind else variable).word("scope")
        for _ in range(_DEEPEST_SCOPE):
            if (node := self._metadata.node(scope)).kind not in ("DINamespace", "DICompositeType"):
                break
            names.append(node.text("name"))
            scope = node.word("scope")
        return "::".join(filter(None, reversed(names)))

    def _subprogram(self, reference: str) -> Entry | None:
        metadata = self._metadata
        if reference not in self._scopes and (node := metadata.node(reference)).kind == "DISubprogram":
            unit = metadata.node(node.word("unit"))
            if "C_plus_plus" in unit.word("language"):
                self._unit.attributes["language"] = LANGUAGE_CXX
            self._globals = self._globals or dict.fromkeys(metadata.items(unit.word("globals")))
            result = next(iter(metadata.items(metadata.node(node.word("type")).word("types"))), "")
            made = self._scopes[reference] = self._declared("subprogram", node, self._types.of(result))
            made.attributes["symbol"] = node.symbol
            self._unit.children.append(made)
            for each in metadata.items(node.word("retainedNodes")):
                self._variable(each)
        return self._scopes.get(reference)

    def _function(self, body: Body, made: Entry) -> None:
        function = body[0]
        made.attributes |= symbol_key(function)
        number_arguments(function)
        events = events_of(body, self._operands, self._metadata)
        every = [event for block in events.values() for event in block]
        for location in dict.fromkeys(each.location for each in every if isinstance(each, Located)):
            for each in self._metadata.inlined_at(location):
                self._extend_blocks(each)
        received: dict[str, list[Record]] = {}
        for record in (each for each in every if isinstance(each, Record)):
            variable = self._variable(record.variable)
            if variable and not self._metadata.node(record.location).word("inlinedAt"):
                if record.kind == "declare":
                    self._declare(function, variable, record)
                elif variable.tag == "formal_parameter":
                    received.setdefault(record.variable, []).append(record)
        for reference, records in received.items():
            size = self._types.size_of(self._metadata.node(reference).word("type"))
            self._variables[reference].attributes |= _as_received(records, size, function)
        if self._needs_marks or "always_inline" in function.attributes:
            mark_from_records(function, events, self._metadata, self._numbers, self._is_optimised)

    def _variable(self, reference: str) -> Entry | None:
        """What counts a variable-length array is no variable of the user's."""
        node = self._metadata.node(reference)
        name, is_count = node.text("name"), node.text("name").startswith("__vla_expr")
        is_wanted = node.kind == "DILocalVariable" and name and (is_count or not name.startswith("__"))
        scope = self._scope(self._metadata.subprogram(reference) if is_count else node.word("scope"))
        if is_wanted and scope and reference not in self._variables:
            tag = "bound" if is_count else "formal_parameter" if node.number("arg") else "variable"
            made = self._variables[reference] = self._declared(tag, node, self._types.of(node.word("type")))
            made.attributes["number"] = self._numbers[reference] = len(self._numbers)
            scope.children.append(made)
        return self._variables.get(reference)

    def _declare(self, function: Function, variable: Entry, record: Record) -> None:
        address = record.value
        params = dict(zip(function.args, function.signature.params, strict=True))
        # clang 14 names the pointer through which an object with a copy constructor is passed.
        pointer = address if isinstance(address, Argument) and not params[address].byval else None
        if pointer or record.expression == ["DW_OP_deref"]:
            variable.attributes["type"] = self._types.reference_to(variable.type)
            self._numbers.pop(record.variable, None)
        if pointer:
            variable.attributes |= {"origin": pointer.origin, "size": pointer.type.size, "is_unchanged": True}
            variable.attributes |= self._homes.of(function, slot_keeping(function, pointer))
        elif record.expression in ([], ["DW_OP_deref"]):
            variable.attributes |= self._homes.of(function, address)
            if isinstance(address, Inst) and address.op is ops.ALLOCA:
                variable.attributes |= if_unused(address, address.allocation.size)
                if variable.tag == "formal_parameter":
                    variable.attributes |= _as_argument(address, not self._is_optimised)
            elif isinstance(address, Argument):
                variable.attributes |= {"origin": address.origin, "size": params[address].byval}

    def _scope(self, reference: str, depth: int = 0) -> Entry | None:
        node = self._metadata.node(reference)
        if (
            reference not in self._scopes
            and node.kind.startswith("DILexicalBlock")
            and depth < _DEEPEST_SCOPE
        ):
            parent, start = self._scope(node.word("scope"), depth + 1), self._metadata.position(reference)
            if not (parent and start):
                return parent
            if reference not in self._scopes:  # as one of its function's variables may just have put it
                self._scopes[reference] = entry("lexical_block", first=ordinal(start), last=0)
                parent.children.append(self._scopes[reference])
        return self._subprogram(reference)

    def _extend_blocks(self, location: str) -> None:
        position, scope = self._metadata.position(location), self._metadata.node(location).word("scope")
        for _ in range(_DEEPEST_SCOPE):
            if not (position and (block := self._scope(scope)) and block.tag == "lexical_block"):
                break
            block.attributes["last"] = max(block.number("last"), ordinal(position))
            scope = self._metadata.node(scope).word("scope")


def _constant_in(node: Node, size: int) -> str:
    """In hexadecimal: that of a global that has no symbol, because every use has its value."""
    found = re.search(r"\( DW_OP_constu , (\d{1,20}) , DW_OP_stack_value \)", " ".join(node.words))
    return (int(found[1]) % 2**64).to_bytes(8, "little")[:size].hex() if found and size <= 8 else ""


def _as_received(records: Sequence[Record], size: int, function: Function) -> dict[str, Attribute]:
    """A parameter's first records name the arguments that it came in. A static function may lose some."""
    first = {fragment_of(each)[0] // 8: value_of(each) for each in reversed(records)}
    origins, covered = set(), 0
    for offset, value in first.items():
        while isinstance(value, Inst | Formula) and _is_cast(value):
            value = value.args[0]
        if isinstance(value, Argument) and offset % 4 == 0:
            origins.add(value.origin - offset // 4)
            covered += value.type.size
    is_whole = covered >= size or function.linkage != "internal"
    return {"origin": origins.pop(), "size": size} if len(origins) == 1 and is_whole and size else {}


def _is_cast(value: Inst | Formula) -> bool:
    return str(value.op) in ("bitcast", "trunc", "zext", "inttoptr", "ptrtoint")


def _as_argument(slot: Inst, is_as_written: bool) -> dict[str, int]:
    """clang stores a parameter into its slot, whole or word by word."""
    addresses = [slot, *(user for user in slot.users if user.op is ops.PTRADD)]
    stores = [
        user
        for address in addresses
        for user in address.users
        if user.op is ops.STORE and user.args[0] is address
    ]
    arguments = [store.args[1] for store in stores if isinstance(store.args[1], Argument)]
    origins = [each.origin for each in arguments if isinstance(each, Argument)]
    if not origins or sum(each.type.size for each in arguments) != slot.allocation.size:
        return {}
    facts = {"origin": min(origins), "size": slot.allocation.size}
    is_unchanged = is_as_written and len(sole_values(slot) or ()) == len(arguments)
    return facts | ({"is_unchanged": 1} if is_unchanged else {})
