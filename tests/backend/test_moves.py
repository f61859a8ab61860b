"""A parallel move leaves in each destination what its source held before."""

import random

from toolchain.backend.mir.code import MFunction, Rematerialized, StackObject
from toolchain.backend.regalloc.moves import parallel_move
from toolchain.ir.module import Function
from toolchain.ir.signature import Signature
from toolchain.target.features import Features
from toolchain.target.machine import machine_for
from toolchain.target.registers import span


def test_any_mapping_of_registers_slots_and_constants():
    rng = random.Random(1)
    function = MFunction(Function("f", Signature()), machine_for(Features()))
    places = [*span(3, 8), *(StackObject(4) for _ in range(4))]
    for _ in range(500):
        dests = rng.sample(places, rng.randint(1, len(places)))
        sources = (
            rng.sample(dests, len(dests))
            if rng.random() < 0.5
            else rng.choices([*places, Rematerialized(7)], k=len(dests))
        )
        before = {place: object() for place in places} | {Rematerialized(7): 7}
        state = dict(before)
        for inst in parallel_move(function, zip(dests, sources, strict=True), None):
            match inst.op.name:
                case "MOV":
                    state[inst.defs[0]] = state[inst.uses[0]]
                case "ADDI":
                    state[inst.defs[0]] = inst.imm
                case "LWI":
                    state[inst.defs[0]] = state[inst.imm.base]
                case "SWI":
                    state[inst.imm.base] = state[inst.uses[0]]
        expected = before | {dest: before[source] for dest, source in zip(dests, sources, strict=True)}
        assert all(state[place] == expected[place] for place in places)
