"""Adds the waits that keep simtrax from hanging or ending the run.

- With its DRAM model on, changing a word while a load of it is pending hangs. So every load is read before
  the next store, synchronisation, call or return, and before its register is given up.
- In 2014, a result that is held up for 16 cycles ends the run. So few loads and divides are ever in flight.
"""

from typing import NamedTuple

from toolchain.backend.mir.code import MBlock, MFunction, MInst
from toolchain.backend.mir.effects import IMMOVABLE
from toolchain.backend.mir.liveness import live_in
from toolchain.backend.mir.pseudo import TRANSFERS, WAIT
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine
from toolchain.target.registers import mask_of, registers_in
from toolchain.target.units import DIVIDER, USUAL_UNITS

MOST_IN_FLIGHT = 13
_LONGEST_DIVIDE = 256  # that is remembered, in instructions


class _Pending(NamedTuple):
    loads: int = 0  # the registers that a load wrote and nothing has read
    divides: int = 0  # a bit for each of the last instructions that was a divide


def needs_loads_read(row: Instruction) -> bool:
    """Whether every load must have been waited for before this."""
    return row.writes == "main" or row.synchronises or row in TRANSFERS


def run(function: MFunction) -> bool:
    ops = [inst.op for block in function.blocks for inst in block.insts]
    if not any(map(_is_load, ops)) and sum(op.is_divide for op in ops) <= MOST_IN_FLIGHT:
        return False
    _add_waits(function)
    return sum(len(block.insts) for block in function.blocks) > len(ops)


def _is_load(row: Instruction) -> bool:
    return row.reads == "main" and not row.writes


def _add_waits(function: MFunction) -> None:
    live = live_in(function)
    entering = dict.fromkeys(function.blocks, _Pending())
    results: dict[MBlock, tuple[list[MInst], _Pending]] = {}
    work = dict.fromkeys(reversed(function.blocks))
    while work:
        block, _ = work.popitem()
        _, leaving = results[block] = _with_waits(function.machine, block, entering[block])
        for target in dict.fromkeys(block.targets):
            known = entering[target]
            merged = _Pending(known.loads | leaving.loads & live[target], known.divides | leaving.divides)
            if merged != known:
                entering[target] = merged
                work[target] = None

    for block, (insts, leaving) in results.items():
        block.insts = insts
        edges = {}
        for target in dict.fromkeys(block.targets):
            if abandoned := leaving.loads & ~live[target]:
                edges[target] = edge = MBlock.jumping_to(
                    target, block.edge_frequency(target), block.end.position
                )
                edge.insts = _waits(registers_in(abandoned), block.end)
                function.blocks.append(edge)
        block.retarget(edges)


def _with_waits(machine: Machine, block: MBlock, entering: _Pending) -> tuple[list[MInst], _Pending]:
    """The block's instructions with the waits that they need, and what is pending after them."""
    loads = dict.fromkeys(registers_in(entering.loads))  # oldest first
    divides = entering.divides
    # Code that is tuned for a quicker divider must still be safe on the usual one.
    latency = max(machine.units[DIVIDER].latency, USUAL_UNITS[DIVIDER].latency)
    recent = (1 << min(latency, _LONGEST_DIVIDE)) - 1
    out: list[MInst] = []

    def wait_for(registers: list[int], inst: MInst) -> None:
        out.extend(_waits(registers, inst))
        for register in registers:
            del loads[register]

    for inst in (*block.insts, block.end):
        op = inst.op
        if loads:
            # A transfer only passes its registers on, and the global instructions wait for none of theirs.
            if not (op.synchronises or op.unawaited or op in TRANSFERS):
                for use in inst.uses[op.is_conditional :]:
                    loads.pop(use, None)
            if needs_loads_read(op):
                wait_for(list(loads), inst)
            else:
                wait_for([dest for dest in inst.defs if dest in loads], inst)
        while (_is_load(op) or op.is_divide) and len(loads) + divides.bit_count() >= MOST_IN_FLIGHT:
            if loads:
                wait_for(list(loads)[:2], inst)
            else:
                out.append(MInst(machine.roles.nop, effect=IMMOVABLE, position=inst.position))
            divides = divides << 1 & recent
        out.append(inst)
        divides = divides << 1 & recent | op.is_divide
        if _is_load(op):
            loads[inst.defs[0]] = None
    return out[:-1], _Pending(mask_of(list(loads)), divides)


def _waits(registers: list[int], near: MInst) -> list[MInst]:
    pairs = (registers[start : start + 2] for start in range(0, len(registers), 2))
    return [MInst(WAIT, (), (pair[0], pair[-1]), 0, near.position) for pair in pairs]
