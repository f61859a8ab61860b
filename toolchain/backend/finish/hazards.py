"""Adds the waits that keep simtrax from hanging or ending the run.

- With its DRAM model on, changing a word while a load of it is pending hangs. So every load is read before
  the next store, synchronisation, call or return, and before its register is given up.
- In 2014, a result that is held up for 16 cycles ends the run. So few loads and divides are ever in flight.
"""

from typing import NamedTuple

from toolchain.backend.machine import (
    CALL,
    IMMOVABLE,
    LATENCY,
    LONG_LATENCY,
    ORDERED,
    RETURN,
    TAIL_CALL,
    WAIT,
    MBlock,
    MFunction,
    MInst,
)
from toolchain.target import instructions
from toolchain.target.registers import mask_of, registers_in

MOST_IN_FLIGHT = 13
SYNCHRONISING = frozenset(
    {
        "STORE",
        CALL,
        TAIL_CALL,
        RETURN,
        *(row.name for row in instructions.INSTRUCTIONS if row.unit == "GLOBAL"),
    }
)
_DIVIDES = frozenset(name for name, latency in LATENCY.items() if latency == LONG_LATENCY)
_RECENT = (1 << LONG_LATENCY) - 1


class _Pending(NamedTuple):
    loads: int = 0  # the registers that a load wrote and nothing has read
    divides: int = 0  # a bit for each of the last instructions that was a divide


def may_have_hazards(function: MFunction) -> bool:
    ops = [inst.op for block in function.blocks for inst in block.insts]
    return "LOAD" in ops or sum(op in _DIVIDES for op in ops) > MOST_IN_FLIGHT


def add_waits(function: MFunction, live: dict[MBlock, int]) -> None:
    entering = dict.fromkeys(function.blocks, _Pending())
    results: dict[MBlock, tuple[list[MInst], _Pending]] = {}
    work = dict.fromkeys(reversed(function.blocks))
    while work:
        block, _ = work.popitem()
        _, leaving = results[block] = _run(block, entering[block])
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


def _run(block: MBlock, entering: _Pending) -> tuple[list[MInst], _Pending]:
    """The block's instructions with the waits that they need, and what is pending after them."""
    loads = dict.fromkeys(registers_in(entering.loads))  # oldest first
    divides = entering.divides
    out: list[MInst] = []

    def wait_for(registers: list[int], inst: MInst) -> None:
        out.extend(_waits(registers, inst))
        for register in registers:
            del loads[register]

    for inst in (*block.insts, block.end):
        op = inst.op
        if loads:
            # A transfer only passes its registers on, and the global instructions wait for none of theirs.
            if op == "STORE" or op not in SYNCHRONISING:
                for use in inst.uses:
                    loads.pop(use, None)
            if op in SYNCHRONISING:
                wait_for(list(loads), inst)
            elif inst.defs and inst.defs[0] in loads:
                wait_for([inst.defs[0]], inst)
        while (op == "LOAD" or op in _DIVIDES) and len(loads) + divides.bit_count() >= MOST_IN_FLIGHT:
            if loads:
                wait_for(list(loads)[:2], inst)
            else:
                out.append(MInst("NOP", effect=IMMOVABLE, position=inst.position))
            divides = divides << 1 & _RECENT
        out.append(inst)
        divides = divides << 1 & _RECENT | (op in _DIVIDES)
        if op == "LOAD":
            loads[inst.defs[0]] = None
    return out[:-1], _Pending(mask_of(list(loads)), divides)


def _waits(registers: list[int], near: MInst) -> list[MInst]:
    pairs = (registers[start : start + 2] for start in range(0, len(registers), 2))
    return [MInst(WAIT, (), (pair[0], pair[-1]), 0, ORDERED, near.position) for pair in pairs]
