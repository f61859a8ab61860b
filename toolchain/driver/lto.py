"""Link-time optimisation: joining the modules that `-flto` objects carry, as the linker would their code."""

from collections.abc import Collection, Sequence

from toolchain.ir import ops
from toolchain.ir.module import Alias, Function, Module, Options, Symbol, Variable
from toolchain.ir.values import Constant, ConstExpr, VectorConst, const_expr, vector_const
from toolchain.legalize.table import ROUTINES
from toolchain.support.diagnostics import ToolError

_LEVELS = "01s23"
_STRENGTH = {"available": 1, "weak": 2, "linkonce": 2, "common": 3, "external": 4}


def merge(modules: Sequence[Module], needed: Collection[str]) -> Module:
    """One module with the symbols of several. A definition whose name is not `needed` becomes internal."""
    merged = Module(modules[0].source_name, _common_options([module.options for module in modules]))
    merged.required = list(dict.fromkeys(name for module in modules for name in module.required))
    merged.debug = [line for module in modules for line in module.debug]
    winners = _resolve(modules)
    replacements: dict[Constant, Constant] = {}
    private: list[Symbol] = []
    for module in modules:
        aliased = {symbol.target for symbol in module.symbols.values() if isinstance(symbol, Alias)}
        for symbol in module.symbols.values():
            if symbol.linkage == "internal":
                private.append(symbol)
            elif winners[symbol.name] is not symbol:
                replacements[symbol] = winners[symbol.name]
                if symbol in aliased:  # an alias keeps naming the definition that lost
                    private.append(symbol)
    for symbol in winners.values():
        merged.add(symbol)
    called_late = _called_late(modules)
    _add_private(merged, private, called_late)
    kept = {*needed, *merged.required, *called_late}
    for symbol in merged.symbols.values():
        _redirect(symbol, replacements)
        if symbol.is_defined and symbol.linkage != "available" and not _is_among(symbol.name, kept):
            symbol.linkage = "internal"
    for hook in (hook for module in modules for hook in module.hooks):
        function = replacements.get(hook.function, hook.function)
        assert isinstance(function, Symbol)
        merged.hooks.append(hook._replace(function=function))
    return merged


def _common_options(options: list[Options]) -> Options:
    return options[0]._replace(
        opt_level=max((each.opt_level for each in options), key=_LEVELS.index),
        debug=any(each.debug for each in options),
        fast_math=all(each.fast_math for each in options),
        unrolls=all(each.unrolls for each in options),
        lto=False,
    )


def _resolve(modules: Sequence[Module]) -> dict[str, Symbol]:
    """For each global name, its strongest definition, or else a declaration."""
    winners: dict[str, Symbol] = {}
    homes: dict[str, Module] = {}
    for module in modules:
        for name, symbol in module.symbols.items():
            if symbol.linkage == "internal":
                continue
            earlier = winners.get(name)
            if earlier and all(each.is_defined and each.linkage == "external" for each in (earlier, symbol)):
                sources = f"{homes[name].source_name} and {module.source_name}"
                raise ToolError(f"duplicate symbol '{name}': defined in {sources}", symbol.position)
            if earlier is None or _strength(symbol) > _strength(earlier):
                winners[name], homes[name] = symbol, module
    return winners


def _strength(symbol: Symbol) -> tuple[int, int]:
    if not symbol.is_defined:
        return 0, symbol.linkage != "weak"
    common_size = symbol.size if isinstance(symbol, Variable) and symbol.linkage == "common" else 0
    return _STRENGTH[symbol.linkage], common_size


def _called_late(modules: Sequence[Module]) -> set[str]:
    """The library functions that legalization may call, though nothing names them yet."""
    insts = (inst for module in modules for function in module.functions for inst in function.instructions())
    maths = {inst.function_name for inst in insts if inst.op is ops.MATH}
    return {*ROUTINES.values(), *maths, *(f"{name}f" for name in maths)}


def _is_among(name: str, names: Collection[str]) -> bool:
    """The runtime's routines always count, since legalization makes up their names."""
    return name in names or name.startswith("__")


def _add_private(merged: Module, symbols: list[Symbol], called_late: Collection[str]) -> None:
    """Under names that neither clash nor would catch another file's call of the library."""
    suffixes: dict[str, int] = {}
    for symbol in symbols:
        stem = symbol.name
        while symbol.name in merged.symbols or (symbol.name == stem and _is_among(stem, called_late)):
            suffixes[stem] = suffixes.get(stem, 0) + 1
            symbol.name = f"{stem}.{suffixes[stem]}"
        symbol.linkage = "internal"
        merged.add(symbol)


def _redirect(symbol: Symbol, replacements: dict[Constant, Constant]) -> None:
    if isinstance(symbol, Function):
        for inst in symbol.instructions():
            for index, arg in enumerate(inst.args):
                if isinstance(arg, Constant):
                    inst.args[index] = _replaced(arg, replacements)
    elif isinstance(symbol, Variable) and symbol.contents:
        symbol.contents = [
            (offset, piece if isinstance(piece, bytes) else _replaced(piece, replacements))
            for offset, piece in symbol.contents
        ]


def _replaced(value: Constant, replacements: dict[Constant, Constant]) -> Constant:
    """Also records the expressions that it rebuilds, innermost first."""
    pending = [value]
    while pending:
        whole = pending[-1]
        if whole in replacements or not isinstance(whole, (ConstExpr, VectorConst)):
            pending.pop()
            continue
        parts = whole.args if isinstance(whole, ConstExpr) else whole.lanes
        waiting = [
            each for each in parts if isinstance(each, (ConstExpr, VectorConst)) and each not in replacements
        ]
        if waiting:
            pending += waiting
            continue
        parts = tuple(replacements.get(each, each) for each in parts)
        rebuilt = (
            const_expr(whole.op, whole.type, parts) if isinstance(whole, ConstExpr) else vector_const(parts)
        )
        replacements[whole] = rebuilt
    return replacements.get(value, value)
