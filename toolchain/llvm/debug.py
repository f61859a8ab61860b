"""Describes functions, scopes and variables from clang's metadata, as the front end does for C."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst
from toolchain.ir.debugging import Homes, number_arguments, sole_values, symbol_key
from toolchain.ir.module import Function, Symbol
from toolchain.ir.values import Value
from toolchain.llvm.debug_types import TypeEntries
from toolchain.llvm.metadata import Metadata, Node
from toolchain.support.debug_entries import LANGUAGE_C, LANGUAGE_CXX, Entry, entry, ordinal, to_lines
from toolchain.support.files import source_checksum

_DECLARATIONS = ("@llvm.dbg.declare", "#dbg_declare")
_LONGEST_DECLARATION = 500  # in tokens
_DEEPEST_SCOPE = 1000


class Body(NamedTuple):
    function: Function
    tokens: Sequence[str]
    values: Mapping[str, Value]  # by their tokens


class Describer:
    def __init__(self, metadata: Metadata) -> None:
        self._metadata = metadata
        self._unit = entry("compile_unit", language=LANGUAGE_C)
        self._types = TypeEntries(metadata, self._unit)
        self._homes = Homes()
        self._files: dict[str, None] = {}

    def describe(self, nodes: Mapping[Symbol, str], bodies: Sequence[Body]) -> list[str]:
        """`nodes` has each symbol's `!dbg`."""
        self._scopes: dict[str, Entry] = {}
        for body in bodies:
            if (node := self._metadata.node(nodes[body.function])).kind == "DISubprogram":
                self._function(body, nodes[body.function], node)
        for symbol, reference in nodes.items():
            variable = self._metadata.node(self._metadata.node(reference).word("var"))
            if variable.text("name"):
                made = self._declared("variable", variable, self._types.of(variable.word("type")))
                made.attributes |= symbol_key(symbol)
                if getattr(symbol, "readonly", False):
                    made.attributes["is_faithful"] = True
                self._scopes.get(variable.word("scope"), self._unit).children.append(made)
        self._types.finish()
        sources = [entry("source", decl_file=file, checksum=source_checksum(file)) for file in self._files]
        return to_lines([self._unit, *sources])

    def _declared(self, tag: str, node: Node, ctype: Entry | None) -> Entry:
        file = self._metadata.node(node.word("file")).text("filename")
        self._files[file] = None
        return entry(tag, name=node.text("name"), decl_file=file, decl_line=node.number("line"), type=ctype)

    def _function(self, body: Body, reference: str, node: Node) -> None:
        metadata, function = self._metadata, body.function
        if "C_plus_plus" in metadata.node(node.word("unit")).word("language"):
            self._unit.attributes["language"] = LANGUAGE_CXX
        result = next(iter(metadata.items(metadata.node(node.word("type")).word("types"))), "")
        made = self._scopes[reference] = self._declared("subprogram", node, self._types.of(result))
        made.attributes |= symbol_key(function)
        self._unit.children.append(made)
        number_arguments(function)
        for index, token in enumerate(body.tokens):
            if token == "!dbg":
                self._extend_blocks(body.tokens[index + 1])
            elif token in _DECLARATIONS:
                self._variable(body, _up_to_expression_end(body.tokens, index), made)

    def _variable(self, body: Body, words: list[str], subprogram: Entry) -> None:
        """Its address is the last name, and its node the first."""
        names = [word for word in words if word.startswith("%")]
        node = self._metadata.node(
            next((word for word in words if word[1:].isdecimal() and word[0] == "!"), "")
        )
        if not (names and node.text("name")) or node.text("name").startswith("__"):
            return
        ctype, address = self._types.of(node.word("type")), body.values.get(names[-1])
        params = dict(zip(body.function.args, body.function.signature.params, strict=True))
        # clang 14 names the pointer through which an object with a copy constructor is passed.
        pointer = address if isinstance(address, Argument) and not params[address].byval else None
        if pointer or "DW_OP_deref" in words:
            ctype = self._types.reference_to(ctype)
        made = self._declared("formal_parameter" if node.number("arg") else "variable", node, ctype)
        if pointer:
            made.attributes |= {"origin": pointer.origin, "size": pointer.type.size, "is_unchanged": True}
        elif {word for word in words if word.startswith("DW_OP_")} <= {"DW_OP_deref"}:
            made.attributes |= self._homes.of(body.function, address)
            if node.number("arg") and isinstance(address, Inst) and address.op is ops.ALLOCA:
                made.attributes |= _as_argument(address)
        (self._scope(node.word("scope")) or subprogram).children.append(made)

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
            self._scopes[reference] = entry("lexical_block", first=ordinal(start), last=0)
            parent.children.append(self._scopes[reference])
        return self._scopes.get(reference)

    def _extend_blocks(self, location: str) -> None:
        position, scope = self._metadata.position(location), self._metadata.node(location).word("scope")
        for _ in range(_DEEPEST_SCOPE):
            if not (position and (block := self._scope(scope)) and block.tag == "lexical_block"):
                break
            block.attributes["last"] = max(block.number("last"), ordinal(position))
            scope = self._metadata.node(scope).word("scope")


def _up_to_expression_end(tokens: Sequence[str], start: int) -> list[str]:
    words: list[str] = []
    for word in tokens[start : start + _LONGEST_DECLARATION]:
        if word == ")" and "!DIExpression" in words:
            return words
        words.append(word)
    return []


def _as_argument(slot: Inst) -> dict[str, int]:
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
    return facts | ({"is_unchanged": 1} if len(sole_values(slot) or ()) == len(arguments) else {})
