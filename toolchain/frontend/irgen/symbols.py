"""The module's symbols: one for each name that the linker sees, each static object and each string."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

from toolchain.frontend.irgen import convention, data
from toolchain.frontend.sema.symbols import Function, Symbol, Variable
from toolchain.frontend.sema.typed import InitialValue, StringLiteral
from toolchain.frontend.sema.types import CONST, VOLATILE, FunctionType, RecordType
from toolchain.ir import module as ir
from toolchain.ir.builder import INTRINSIC_TYPES, Builder
from toolchain.ir.maths import ERRNO_READERS
from toolchain.ir.signature import signature
from toolchain.ir.strings import ONLY_READ
from toolchain.target.intrinsics import Intrinsic

_FUNCTION_ATTRIBUTES: set[ir.Attribute] = {*get_args(ir.Attribute)} - {"used"}


class Symbols:
    def __init__(self, module: ir.Module, statics: list[Symbol], makes_common: bool) -> None:
        self._module = module
        self._makes_common = makes_common
        # Labels and `__builtin_` names let several declarations mean one symbol. Its definition decides.
        self._definitions = {each.link_name: each for each in statics if each.linkage and each.is_emitted}
        self._made: dict[Symbol | tuple[bytes, int], ir.Symbol] = {}
        self._unfilled: list[tuple[ir.Variable, Sequence[InitialValue]]] = []
        self._taken = {each.link_name for each in statics if each.linkage}
        self._counts: Counter[str] = Counter()
        self.unfinished: list[tuple[ir.Variable, list[InitialValue]]] = []  # with their `StartupValue`s
        # Only then is a maths call more than its result, which would keep it from being moved or dropped.
        self.observes_errno = not module.options.fast_math and any(
            each.link_name in ERRNO_READERS and each.mentions for each in statics
        )

    def address_of(self, named: Symbol | StringLiteral) -> ir.Symbol:
        if isinstance(named, StringLiteral):
            key = named.data, named.type.alignment
            if key not in self._made:
                self._made[key] = self.constant(".str", len(named.data), key[1], [InitialValue(0, named)])
            return self._made[key]
        if named not in self._made:
            known = self._module.symbols.get(named.link_name) if named.linkage else None
            self._made[named] = known or self._make(
                self._definitions.get(named.link_name, named) if named.linkage else named
            )
        return self._made[named]

    def constant(self, name: str, size: int, alignment: int, pieces: Sequence[InitialValue]) -> ir.Variable:
        variable = ir.Variable(self.fresh_name(name), size, alignment, "internal")
        variable.readonly = True
        self._module.add(variable)
        self._unfilled.append((variable, pieces))
        return variable

    def fill_variables(self) -> None:
        """Last of all, and in a loop, since the contents of one may name more."""
        for variable, pieces in self._unfilled:
            variable.contents = data.contents(pieces, self.address_of)

    def fresh_name(self, stem: str) -> str:
        while (name := f"{stem}.{self._counts[stem]}") in self._taken:
            self._counts[stem] += 1
        self._taken.add(name)
        return name

    def _make(self, symbol: Symbol) -> ir.Symbol:
        name = symbol.link_name if symbol.linkage else self.fresh_name(symbol.name or ".literal")
        made: ir.Symbol
        if symbol.alias:
            made = ir.Alias(name, self.address_of(self._aliased(symbol)))
        elif isinstance(symbol, Variable):
            made = self._variable(name, symbol)
        elif isinstance(symbol, Function) and symbol.intrinsic:
            made = _wrapper(name, symbol.intrinsic)
        else:
            assert isinstance(symbol, Function)
            made = _function(name, symbol)
        made.linkage = self._linkage(symbol)
        made.position = symbol.at.position
        if "used" in symbol.attributes and symbol.is_emitted:
            made.attributes.add("used")
        self._module.add(made)
        return made

    def _aliased(self, symbol: Symbol) -> Symbol:
        while symbol.alias:
            symbol = self._definitions[symbol.alias]
        return symbol

    def _variable(self, name: str, symbol: Variable) -> ir.Variable:
        pieces = symbol.contents or []
        has_flexible_member = isinstance(symbol.type, RecordType) and symbol.type.has_flexible_member
        size = max(symbol.type.size, data.extent(pieces) if has_flexible_member else 0)
        variable = ir.Variable(name, size, symbol.alignment or symbol.type.alignment)
        variable.readonly = symbol.quals & (CONST | VOLATILE) == CONST
        variable.section = symbol.section
        if symbol.is_emitted:
            self._unfilled.append((variable, pieces))
        if (late := data.startup_values(pieces)) and _may_be_read(symbol):
            variable.readonly = False
            self.unfinished.append((variable, late))
        return variable

    def _linkage(self, symbol: Symbol) -> ir.Linkage:
        if isinstance(symbol, Function) and symbol.intrinsic:
            return "internal"
        if "weak" in symbol.attributes:
            return "weak"
        if not symbol.is_emitted:
            return "external"
        if symbol.linkage != "external":
            return "internal"
        if isinstance(symbol, Function):
            return "available" if symbol.is_inline and symbol.is_inline_only else "external"
        may_be_common = self._makes_common or "common" in symbol.attributes
        if may_be_common and not symbol.is_defined and "nocommon" not in symbol.attributes:
            return "common"
        return "external"


def _may_be_read(symbol: Variable) -> bool:
    is_private = bool(symbol.name) and symbol.linkage != "external"
    return not is_private or symbol.mentions > 0 or "used" in symbol.attributes


def _function(name: str, symbol: Function) -> ir.Function:
    ctype = symbol.type
    assert isinstance(ctype, FunctionType)
    passing = convention.of_definition(symbol) if symbol.body else convention.of_declaration(ctype)
    function = ir.Function(name, passing.signature)
    function.align = symbol.alignment or 1
    function.attributes |= {each for each in _FUNCTION_ATTRIBUTES if each in symbol.attributes}
    if name in ONLY_READ and symbol.library_name == name and not symbol.body:
        function.attributes.add("pure")
    if symbol.is_inline:
        function.attributes.add("inline")
    return function


def _wrapper(name: str, row: Intrinsic) -> ir.Function:
    """An intrinsic has no address, so a program that asks for one gets this function's."""
    params, results = (
        [INTRINSIC_TYPES[letter] for letter in letters] for letters in (row.params, row.result)
    )
    function = ir.Function(name, signature(tuple(params), *results))
    build = Builder(function.add_block())
    value = build.intrinsic(row, function.args)
    build.ret(*[value] * len(results))
    return function
