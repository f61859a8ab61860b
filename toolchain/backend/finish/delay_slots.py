"""Fills delay slots: with an instruction from before the branch, or else with a likely one from after it.

A branch that has a slotless twin needs none, nor does a plain jump, which that twin can do too.
"""

from toolchain.backend.finish.hazards import needs_loads_read
from toolchain.backend.finish.reordering import Footprint
from toolchain.backend.finish.slot_hoisting import REACH, best_hoist
from toolchain.backend.mir.code import MBlock, MFunction, MInst, add_immediates
from toolchain.backend.mir.effects import IMMOVABLE, PURE, READS_LOCAL, WRITES_LOCAL
from toolchain.backend.mir.liveness import live_in
from toolchain.backend.mir.pseudo import ASM, CALL, JUMP, TAIL_CALL, TRANSFERS
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine
from toolchain.target.registers import LINK, mask_of


def run(function: MFunction) -> bool:
    live = live_in(function)
    _fill_call_slots(function)
    _fill_branch_slots(function, live)
    return True


def _fill_call_slots(function: MFunction) -> None:
    """Leaves each call followed by its slot."""
    nop = function.machine.roles.nop
    for block in function.blocks:
        if CALL not in [inst.op for inst in block.insts]:
            continue
        done: list[MInst] = []
        since_call: list[MInst] = []
        for inst in block.insts:
            if inst.op is CALL:
                index = _last_movable(nop, since_call, _read_at_issue(inst) | 1 << LINK, 1 << LINK)
                slot = MInst(nop, position=inst.position) if index is None else since_call.pop(index)
                slot.effect = IMMOVABLE
                done += [*since_call, inst, slot]
                since_call = []
            else:
                since_call.append(inst)
        block.insts = done + since_call


def _fill_branch_slots(function: MFunction, live: dict[MBlock, int]) -> None:
    filler = _Filler(function, live)
    for block in sorted(function.blocks, key=lambda block: -block.frequency):
        end = block.end.op
        if not block.slot and end.is_branch and end is not JUMP and not end.slotless_twin:
            filler.fill(block)
    function.blocks = [part for block in function.blocks for part in filler.parts(block)]


class _Filler:
    def __init__(self, function: MFunction, live: dict[MBlock, int]) -> None:
        self._function = function
        self._machine = function.machine
        self._live = live
        self._entries = {block: len(preds) for block, preds in function.predecessors().items()}
        self._rests: dict[MBlock, MBlock] = {}  # of the blocks that were split after their first instruction

    def parts(self, block: MBlock) -> list[MBlock]:
        parts = [block]
        while parts[-1] in self._rests:
            parts.append(self._rests[parts[-1]])
        return parts

    def fill(self, block: MBlock) -> None:
        block = self.parts(block)[-1]
        insts = block.insts
        index = _last_movable(self._machine.roles.nop, insts, _read_at_issue(block.end), 0)
        # An instruction that only covers a stall gains nothing in the slot.
        is_poor = index is None or (block.is_conditional and _covers_a_stall(self._machine, block, index))
        if index is None and block.is_conditional:
            block.slot = _access_past_its_step(self._machine, insts, _read_at_issue(block.end))
        if block.slot or (is_poor and block.is_conditional and self._fill_from_after(block)):
            return
        if index is not None:
            block.slot = insts.pop(index)

    def _fill_from_after(self, block: MBlock) -> bool:
        """Not at -O0, where a line must start at one place, and only if it runs."""
        taken, not_taken = block.targets
        if taken is not_taken or self._function.source.module.options.opt_level == "0":
            return False
        pending = mask_of(dest for inst in block.insts[-REACH:] if inst.op.is_divide for dest in inst.defs)
        hoist = best_hoist(self._function, block, pending, self._entries, self._live)
        is_better = self._entries[taken] > 1 and not (hoist and hoist.chance >= block.chance)
        if is_better and self._bring_to_front(taken, self._live[not_taken], pending):
            block.slot = taken.insts[0].copy()
            self._enter_late(block, taken)  # which may move the branch and its slot to another block
            return True
        if hoist:
            for home, inst in hoist.copies.items():
                home.insts.remove(inst)
                block.slot = inst
            for passed in hoist.passed:
                self._live[passed] |= mask_of(inst.defs)
        return block.slot is not None

    def _bring_to_front(self, target: MBlock, untouchable: int, pending: int) -> bool:
        """Start the block with an instruction that may run on a path where `untouchable` is live."""
        passed = Footprint(untouchable, pending)
        for inst in target.insts[:REACH]:
            if self._function.may_speculate(inst) and passed.lets_pass(inst):
                target.insts.remove(inst)
                target.insts.insert(0, inst)
                return True
            passed = passed.after(inst)
        return False

    def _enter_late(self, block: MBlock, target: MBlock) -> None:
        """Make the branch skip its target's first instruction."""
        if target not in self._rests:
            rest = self._rests[target] = MBlock(target.frequency)
            rest.insts = target.insts[1:]
            rest.take_end_of(target)
            target.insts, target.end, target.slot = target.insts[:1], MInst(JUMP), None
            target.targets = [rest]
            self._live[rest] = self._live[target] | mask_of(target.insts[0].defs)
            self._entries[rest] = 1
        self._entries[self._rests[target]] += 1
        # A block that loops on itself has just handed its branch to its rest.
        (self._rests[target] if block is target else block).targets[0] = self._rests[target]


def _read_at_issue(inst: MInst) -> int:
    """A transfer's arguments and results are read only after its slot."""
    if inst.op is CALL and inst.callee:
        return 0
    if inst.op in (CALL, TAIL_CALL) and not inst.callee:
        return 1 << inst.uses[-1]
    return mask_of(inst.uses[:1] if inst.op in TRANSFERS else inst.uses)


def _last_movable(nop: Instruction, insts: list[MInst], read: int, written: int) -> int | None:
    """The latest instruction that can go after all the rest, and after these reads and writes."""
    passed = Footprint(read, written)
    for index in range(len(insts) - 1, max(len(insts) - REACH, 0) - 1, -1):
        inst = insts[index]
        if inst.effect == IMMOVABLE and (inst.op in (nop, ASM) or (index and insts[index - 1].op is CALL)):
            break
        if passed.lets_pass(inst):
            return index
        # What comes before a store may be the wait for a load.
        if inst.effect == IMMOVABLE or needs_loads_read(inst.op):
            break
        passed = passed.after(inst)
    return None


def _access_past_its_step(machine: Machine, insts: list[MInst], read: int) -> MInst | None:
    """Takes out a last load or store, if all that follows it is a step of its base, and mends its offset."""
    if len(insts) < 2:
        return None
    access, step = insts[-2:]
    is_step = step.op is machine.roles.add_immediate and step.effect == PURE and step.defs[0] == step.uses[0]
    is_access = access.effect in (READS_LOCAL, WRITES_LOCAL) and access.op.operands.endswith("ri")
    if not (is_step and is_access and isinstance(step.imm, int)):
        return None
    *others, base = access.uses
    if base != step.defs[0] or base in others or mask_of(access.defs) & (read | 1 << base):
        return None
    offset = add_immediates(access.imm, -step.imm)
    assert offset is not None
    access.imm = offset
    return insts.pop(-2)


def _covers_a_stall(machine: Machine, block: MBlock, index: int) -> bool:
    """Or would cause one, as its result is needed straight after the slot."""
    insts, end, start = block.insts, block.end, max(index - REACH, 0)
    inst, likelier = insts[index], block.targets[block.chance < 0.5]
    is_needed_next = likelier.insts and not set(inst.defs).isdisjoint(likelier.insts[0].uses)
    if is_needed_next and machine.latencies.get(inst.op, 1) > 1:
        return True
    without = [*insts[start:index], *insts[index + 1 :], end]
    return _cycles(machine, without) == _cycles(machine, [*insts[start:], end])


def _cycles(machine: Machine, insts: list[MInst]) -> int:
    ready: dict[int, int] = {}
    time = 0
    for inst in insts:
        for use in inst.uses:
            time = max(time, ready.get(use, 0))
        for dest in inst.defs:
            ready[dest] = time + machine.latencies.get(inst.op, 1)
        time += 1
    return time
