"""Under -g, describes a file's functions, scopes and variables. `ir/debugging.py` says how they are found."""

from collections.abc import Iterator, Mapping

from toolchain.frontend.irgen import convention
from toolchain.frontend.irgen.debug_types import TypeEntries
from toolchain.frontend.irgen.symbols import Symbols
from toolchain.frontend.sema import typed
from toolchain.frontend.sema.symbols import Enumerator, Function, Scope, Symbol, Typedef, Unit, Variable
from toolchain.frontend.sema.types import CONST, FunctionType, Type
from toolchain.ir import module as ir
from toolchain.ir.code import Inst
from toolchain.ir.debugging import (
    Homes,
    if_unused,
    initial_value,
    mark_variables,
    number_arguments,
    sole_values,
    successor,
    symbol_key,
    unchanging_variables,
)
from toolchain.ir.values import Const, Value
from toolchain.support.debug_entries import LANGUAGE_C, Entry, entry, ordinal, to_lines
from toolchain.support.files import source_checksum

_Node = typed.Expr | typed.Statement


class Describer:
    def __init__(self, module: ir.Module, symbols: Symbols) -> None:
        self._symbols = symbols
        self._unit = entry("compile_unit", language=LANGUAGE_C)
        self._types = TypeEntries(self._unit)
        self._files: dict[str, None] = {}
        self._homes = Homes()
        self._unchanging = unchanging_variables(module)

    def describe(self, unit: Unit, addresses: Mapping[Function, Mapping[Variable, Value]]) -> list[str]:
        """`addresses` has those of each function's automatic variables."""
        self._describe_names(unit.scope, self._unit)
        for function, own in addresses.items():
            self._addresses = own
            self._unit.children.append(self._function(function))
        self._types.finish()
        sources = [entry("source", decl_file=file, checksum=source_checksum(file)) for file in self._files]
        return to_lines([self._unit, *sources])

    def _declared(self, tag: str, symbol: Symbol, ctype: Type) -> Entry:
        file, line, *_ = symbol.at.position
        self._files[file] = None
        described = self._types.of(ctype, symbol.quals)
        made = entry(tag, name=symbol.name, decl_file=file, decl_line=line, type=described)
        if symbol.linkage == "external":
            made.attributes["external"] = True
        return made

    def _describe_names(self, scope: Scope, parent: Entry) -> None:
        for name, meaning in scope.names.items():
            match meaning:
                case Typedef(declared=(ctype, quals, _)) if getattr(ctype, "name", "") != name:
                    parent.children.append(entry("typedef", name=name, type=self._types.of(ctype, quals)))
                case Enumerator():
                    self._types.add_enumerator(meaning.enum, name, meaning.value)
                case Variable(storage="static") if meaning.is_emitted:
                    parent.children.append(self._static(meaning))
                case Variable(storage="auto" | "register") if parent is not self._unit:
                    parent.children.append(self._automatic(meaning))

    def _static(self, variable: Variable) -> Entry:
        made = self._declared("variable", variable, variable.type)
        symbol = self._symbols.address_of(variable)
        made.attributes |= symbol_key(symbol)
        if (value := initial_value(symbol)) and not self._symbols.unfinished:
            made.attributes["initial"] = value
        if variable.quals & CONST or symbol in self._unchanging:
            made.attributes["is_faithful"] = True
        else:
            made.attributes["is_marked"] = True
        return made

    def _function(self, symbol: Function) -> Entry:
        assert isinstance(symbol.type, FunctionType) and symbol.body and symbol.body.scope
        function = self._symbols.address_of(symbol)
        assert isinstance(function, ir.Function)
        made = self._declared("subprogram", symbol, symbol.type.result)
        made.attributes |= symbol_key(function)
        number_arguments(function)
        self._parameters = dict(zip(symbol.parameters, convention.of_definition(symbol).spans, strict=True))
        self._current = function
        self._is_promoted = symbol.old_style_parameters is not None
        self._homes_by_number: list[Value | None] = []
        self._describe_names(symbol.body.scope, made)
        self._describe_blocks(symbol.body, made)
        for array, size in self._types.take_variable_lengths():
            address = successor(self._addresses.get(size))
            made.children.append(Entry("bound", {"of": array, **self._homes.of(function, address)}))
        if function.module.options.opt_level != "0" or "always_inline" in function.attributes:
            mark_variables(function, made, self._homes_by_number)
        return made

    def _automatic(self, variable: Variable) -> Entry:
        span, address = self._parameters.get(variable), successor(self._addresses.get(variable))
        made = self._declared("formal_parameter" if span else "variable", variable, variable.type)
        made.attributes |= self._homes.of(self._current, address) | if_unused(address, variable.type.size)
        made.attributes["number"] = len(self._homes_by_number)
        self._homes_by_number.append(address)
        stored = sole_values(address) if isinstance(address, Inst) else None
        arguments = self._current.args[span] if span else []
        if arguments and not self._is_promoted and not variable.type.runtime_size:
            made.attributes |= {"origin": arguments[0].origin, "size": variable.type.size}
            if stored and len(stored) == len(arguments):
                made.attributes["is_unchanged"] = True
        elif not span and stored and len(stored) == 1 and variable.type.is_scalar:
            value = stored[0]
            if isinstance(value, Const) and value.type.size == variable.type.size:
                made.attributes |= {"only_value": value.bits, "size": variable.type.size}
        return made

    def _describe_blocks(self, body: typed.Block, function: Entry) -> None:
        """A block reaches from its start to the last thing in it. Its code is what has such a position."""
        file = body.at.position.file
        seen: set[_Node] = set()

        def last_in(node: _Node, parent: Entry) -> int:
            own = parent
            position = node.at.position
            last = ordinal(position) if position.file == file else 0
            if isinstance(node, typed.Block) and node.scope and node.scope.names and node is not body:
                own = entry("lexical_block", first=last)
                self._describe_names(node.scope, own)
                parent.children.append(own)
            for part in _parts(node):
                if part not in seen:
                    seen.add(part)
                    last = max(last, last_in(part, own))
            if own is not parent:
                own.attributes["last"] = last
            return last

        last_in(body, function)


def _parts(node: _Node) -> Iterator[_Node]:
    """But for labels, since a jump names one that may be anywhere."""
    pending = [*vars(node).values()][::-1]
    while pending:
        part = pending.pop()
        if isinstance(part, list | tuple):
            pending += reversed(part)
        elif isinstance(part, _Node) and not isinstance(part, typed.Label):
            yield part
