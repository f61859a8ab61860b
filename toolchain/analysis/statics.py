"""Where the addresses of a module's internal variables go."""

from attrs import field

from toolchain.analysis.addresses import CHOICES, split_offset
from toolchain.analysis.calls import parameters_given, symbols_used_by
from toolchain.ir import ops
from toolchain.ir.code import Inst, Local
from toolchain.ir.module import Function, Module, Variable, symbols_in
from toolchain.ir.values import Const, Value
from toolchain.support.records import record

_MOST_STEPS_IN_CALLEES = 500  # for each variable


@record
class Uses:
    writes: list[Inst] = field(factory=list)
    is_read: bool = False
    is_mixed: bool = False  # a pointer to it may point elsewhere at other times
    is_passed: bool = False  # to a function, whose uses are counted here too
    is_exposed: bool = False  # its address goes where it cannot be followed, or an access is volatile

    @property
    def is_confined(self) -> bool:
        return not self.is_passed and not self.is_exposed


def uses_of_statics(module: Module) -> dict[Variable, Uses]:
    """Of those that can be written, and that only this module's code can name."""
    mentions: dict[Value, list[tuple[Inst, Value]]] = {
        each: []
        for each in module.variables
        if each.linkage == "internal" and not (each.readonly or each.section or "used" in each.attributes)
    }
    if not mentions:
        return {}
    exposed: set[Value] = set()
    for symbol in module.symbols.values():
        if not isinstance(symbol, Function):
            exposed.update(symbols_used_by(symbol))
            continue
        for inst in symbol.instructions():
            for arg in inst.args:
                if arg.users is None and type(arg) is not Const:
                    if (base := split_offset(arg)[0]) in mentions:
                        mentions[base].append((inst, arg))
                    else:
                        exposed.update(symbols_in([arg]))
    return {
        each: Uses(is_exposed=True) if each in exposed else _follow(mentions[each])
        for each in module.variables
        if each in mentions
    }


def _follow(pending: list[tuple[Inst, Value]]) -> Uses:
    """From users of the address, through every pointer that may hold it."""
    uses = Uses()
    seen: set[Local] = set()
    steps = 0
    while pending and not uses.is_exposed:
        for derived in _note(*pending.pop(), uses):
            if derived not in seen:
                seen.add(derived)
                pending += [(user, derived) for user in derived.users]
                steps += len(derived.users) * uses.is_passed
        uses.is_exposed |= steps > _MOST_STEPS_IN_CALLEES
    return uses


def _note(user: Inst, pointer: Value, uses: Uses) -> list[Local]:
    """Account for one use. Returns the pointers that it hands the address to."""
    op, args = user.op, user.args
    if op is ops.PTRADD or op in CHOICES:
        uses.is_mixed |= op in CHOICES
        return [user]
    if params := parameters_given(user, pointer):
        uses.is_passed = uses.is_mixed = True
        return [*params]
    if op in ops.MEMORY_ACCESSES and not user.is_volatile and not (op in ops.STORES and args[1] is pointer):
        uses.is_read |= op in ops.LOADS or args[1] is pointer
        if op not in ops.LOADS and args[0] is pointer:
            uses.writes.append(user)
    elif op.shape != "int-compare":
        uses.is_exposed = True
    return []
