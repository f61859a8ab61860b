"""Lets stack slots whose lifetimes do not overlap be one slot. Only a front end knows the lifetimes.

Afterwards they are one object to every pass, so no motion of code can make them clash.
"""

from collections.abc import Mapping

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Argument, Inst, Slot
from toolchain.ir.module import Function
from toolchain.ir.types import PTR
from toolchain.ir.values import Value

# A small slot will probably become registers, which sharing with one that stays in memory would prevent.
LARGE_SLOT = 128


def share_slots(lifetimes: Mapping[Inst, int]) -> None:
    """An `alloca`'s lifetime has a bit for each moment at which it is alive. The largest are placed first."""
    shareable = [slot for slot in lifetimes if slot.is_placed and _stays_in_memory(slot)]
    busy: dict[Inst, int] = {}
    for slot in sorted(shareable, key=lambda slot: -slot.allocation.size):
        lifetime = lifetimes[slot]
        host = next((each for each in busy if not busy[each] & lifetime), slot)
        busy[host] = busy.get(host, 0) | lifetime
        if host is not slot:
            host.attr = host.allocation.with_room_for(slot.allocation)
            slot.replace_with(host)


def keep_address(function: Function, build: Builder, address: Value) -> None:
    """Store a variable's address where a debugger can find it. The optimiser drops the store."""
    build.store(Builder.before(function.entry.terminator).emit(ops.ALLOCA, PTR, attr=Slot(PTR.size)), address)


def slot_keeping(function: Function, argument: Argument) -> Value | None:
    """The one that it is stored in before the first line starts."""
    stores = (user for user in argument.users if user.op is ops.STORE and user.args[1] is argument)
    return next((each.args[0] for each in stores if each.position in (None, function.position)), None)


def _stays_in_memory(slot: Inst) -> bool:
    if slot.allocation.size >= LARGE_SLOT:
        return True
    callees = [user.args[0] for user in slot.users if user.op is ops.CALL]
    return any(isinstance(each, Function) and _is_never_inlined(each) for each in callees)


def _is_never_inlined(function: Function) -> bool:
    return not function.is_defined or "noinline" in function.attributes
