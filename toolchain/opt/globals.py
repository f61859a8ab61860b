"""Finds the internal variables that are never written, which become constants, or never read."""

from toolchain.analysis.addresses import split_offset, uses_through
from toolchain.analysis.calls import symbols_used_by
from toolchain.edit.rewiring import erase_with_operands
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function, Module, Symbol, Variable, symbols_in
from toolchain.ir.values import Const, Value


class _Uses:
    def __init__(self) -> None:
        self.writes: list[Inst] = []
        self.is_read = False
        self.is_exposed = False  # its address goes somewhere, or an access is volatile


def run(module: Module) -> bool:
    uses: dict[Symbol, _Uses] = {
        each: _Uses()
        for each in module.variables
        if each.linkage == "internal" and not each.readonly and "used" not in each.attributes
    }
    if not uses:
        return False
    for symbol in module.symbols.values():
        if isinstance(symbol, Function):
            _scan(symbol, uses)
        else:
            _expose(list(symbols_used_by(symbol)), uses)
    changed = False
    for variable, use in uses.items():
        assert isinstance(variable, Variable)
        if not use.is_exposed and not use.writes:
            variable.readonly = changed = True
        elif not use.is_exposed and not use.is_read:
            for write in use.writes:
                erase_with_operands(write)
            changed = True
    return changed


def _scan(function: Function, uses: dict[Symbol, _Uses]) -> None:
    for inst in function.instructions():
        for arg in inst.args:
            if arg.users is None and type(arg) is not Const:
                base = split_offset(arg)[0]
                if isinstance(base, Variable) and base in uses:
                    _follow(inst, arg, uses[base])
                else:
                    _expose([arg], uses)


def _expose(values: list[Value], uses: dict[Symbol, _Uses]) -> None:
    for symbol in symbols_in(values):
        if symbol in uses:
            uses[symbol].is_exposed = True


def _follow(first: Inst, address: Value, uses: _Uses) -> None:
    for user, pointer, _ in uses_through(first) if first.op is ops.PTRADD else [(first, address, 0)]:
        op = user.op
        if (
            op not in ops.MEMORY_ACCESSES
            or user.is_volatile
            or (op in ops.STORES and user.args[1] is pointer)
        ):
            uses.is_exposed = True
        elif op in ops.LOADS or user.args[1] is pointer:
            uses.is_read = True
            if op not in ops.LOADS and user.args[0] is pointer:
                uses.writes.append(user)
        else:
            uses.writes.append(user)
