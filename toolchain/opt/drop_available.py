"""Turns the copies of other objects' definitions, which were there to be inlined, into declarations."""

from toolchain.ir.module import Function, Module, Variable


def run(module: Module) -> bool:
    copies = [symbol for symbol in module.symbols.values() if symbol.linkage == "available"]
    for symbol in copies:
        symbol.linkage = "external"
        if isinstance(symbol, Function):
            symbol.blocks = []
            for arg in symbol.args:
                arg.users = {}
        elif isinstance(symbol, Variable):
            symbol.contents = None
    return bool(copies)
