"""Under -g, notes the virtual registers and the source's stores, before `rewrite` hides which they are."""

from toolchain.backend.mir.code import FIRST_VIRTUAL, MFunction, MInst, StackObject
from toolchain.backend.mir.notes import Tracking, object_at, slot_of
from toolchain.backend.mir.pseudo import ENTER
from toolchain.ir import ops


def run(code: MFunction) -> bool:
    tracking = code.tracking
    assert tracking
    tracking.homes = dict(zip(code.blocks, tracking.blocks, strict=True))
    for block in code.blocks:
        phis = [(code.places[phi.dest], phi.dest) for phi in block.phis]
        tracking.at_entry[block] = [(at, name) for at, name in phis if isinstance(at, int | StackObject)]
        for inst in block.insts:
            tracking.results[inst] = list(inst.defs)
            if inst.op is ENTER:
                tracking.at_entry[block] += zip(inst.fixed_defs, inst.defs, strict=True)
            elif inst.op is code.machine.roles.move and inst.uses[0] >= FIRST_VIRTUAL:
                tracking.aliases[inst.defs[0]] = tracking.aliases.get(inst.uses[0], inst.uses[0])
            elif inst.op.writes == "local":
                _note_store(code, tracking, inst)
    return False


def _note_store(code: MFunction, tracking: Tracking, inst: MInst) -> None:
    origin = tracking.origin_of(inst)
    if origin and origin.inst.op in ops.STORES:
        tracking.stores[inst] = origin.number, object_at(code, origin.inst.args[0])
    elif not origin and (slot := slot_of(inst)):  # of an argument, on entry
        tracking.stores[inst] = -1, slot
