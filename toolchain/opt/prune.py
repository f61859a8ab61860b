"""Drops the symbols that nothing needs."""

from toolchain.analysis.calls import symbols_used_by
from toolchain.ir.module import Module, Symbol

_DROPPABLE = ("internal", "linkonce", "available")


def run(module: Module) -> bool:
    roots = [symbol for symbol in module.symbols.values() if _is_root(symbol)]
    if len(roots) == len(module.symbols):
        return False
    pending = [*roots, *(hook.function for hook in module.hooks)]
    needed = set(pending)
    while pending:
        for symbol in symbols_used_by(pending.pop()):
            if symbol not in needed:
                needed.add(symbol)
                pending.append(symbol)
    if len(needed) == len(module.symbols):
        return False
    module.symbols = {name: symbol for name, symbol in module.symbols.items() if symbol in needed}
    return True


def _is_root(symbol: Symbol) -> bool:
    return "used" in symbol.attributes or (symbol.is_defined and symbol.linkage not in _DROPPABLE)
