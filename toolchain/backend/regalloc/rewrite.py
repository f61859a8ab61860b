"""Puts each register's place into the code: spill code appears, and phis and transfers become moves."""

from collections.abc import Sequence

from toolchain.backend.convention import SCRATCH
from toolchain.backend.machine import CALL, ENTER, RETURN, MBlock, MFunction, MInst, Transfer
from toolchain.backend.regalloc.allocate import Allocation
from toolchain.backend.regalloc.moves import Place, Remade, move, parallel_move
from toolchain.target.registers import CALLEE_SAVED, LINK


def rewrite(function: MFunction, allocation: Allocation) -> None:
    rewriter = _Rewriter(function, allocation)
    for block in function.blocks:
        rewriter.rewrite_block(block)
    for block in [block for block in function.blocks if block.phis]:
        rewriter.resolve_phis(block)


class _Rewriter:
    def __init__(self, function: MFunction, allocation: Allocation) -> None:
        self._function = function
        self._places, self._shelters = allocation
        self._out: list[MInst] = []
        self._held: dict[Place, int] = {}  # what the scratch registers hold, the latest used last

    def rewrite_block(self, block: MBlock) -> None:
        self._out, self._held = [], {}
        for inst in (*block.insts, block.end):
            if type(inst.imm) is Transfer:
                self._transfer(inst)
            elif inst.op == "MOV":
                self._move_all([self._places[inst.defs[0]]], [self._places[inst.uses[0]]], inst)
            else:
                self._plain(inst)
        block.insts = self._out[:-1]

    def _plain(self, inst: MInst) -> None:
        place_of = self._places.__getitem__
        uses, dests = list(map(place_of, inst.uses)), list(map(place_of, inst.defs))
        registers = [place for place in uses + dests if isinstance(place, int)]
        if len(registers) == len(uses) + len(dests):
            inst.uses, inst.defs = registers[: len(uses)], registers[len(uses) :]
            self._out.append(inst)
        elif not (dests and isinstance(dests[0], Remade)):
            self._with_spill_code(inst, uses, dests[0] if dests else None)

    def _with_spill_code(self, inst: MInst, uses: list[Place], dest: Place | None) -> None:
        if inst.op == "SW" and not any(isinstance(place, int) for place in uses):
            self._out.append(MInst("ADD", SCRATCH[:1], self._load(uses[1:], inst), position=inst.position))
            self._out += move(self._function, SCRATCH[1], uses[0], inst.position)
            inst.op, uses, self._held = "SWI", [SCRATCH[1], SCRATCH[0]], {}
        inst.uses = self._load(uses, inst)
        self._out.append(inst)
        if isinstance(dest, int):
            inst.defs = (dest,)
        elif dest:
            inst.defs = SCRATCH[:1]
            self._out += move(self._function, dest, SCRATCH[0], inst.position)
            self._held = {
                place: held for place, held in self._held.items() if held != SCRATCH[0] and place != dest
            }
            self._held[dest] = SCRATCH[0]

    def _load(self, places: list[Place], inst: MInst) -> list[int]:
        """Registers for these operands, with at most two of them brought into scratch registers."""
        for place in places:
            if place in self._held:
                self._held[place] = self._held.pop(place)
        for place in places:
            if not isinstance(place, int) and place not in self._held:
                scratch = SCRATCH[0] if [*self._held.values()][-1:] == [SCRATCH[1]] else SCRATCH[1]
                self._out += move(self._function, scratch, place, inst.position)
                self._held = {other: held for other, held in self._held.items() if held != scratch}
                self._held[place] = scratch
        return [place if isinstance(place, int) else self._held[place] for place in places]

    def _transfer(self, inst: MInst) -> None:
        transfer: Transfer = inst.imm
        to, sources = list(transfer.to), [self._places[use] for use in inst.uses]
        dests = [self._places[dest] for dest in inst.defs]
        # A return can take its address from any register that neither a result nor the epilogue overwrites.
        if inst.op == RETURN and isinstance(link := sources[0], int) and link not in (*to, *CALLEE_SAVED):
            to[0] = link
        # Likewise an indirect call its target, from any that neither an argument nor the call overwrites.
        if (
            inst.op == CALL
            and not transfer.callee
            and isinstance(at := sources[-1], int)
            and at not in (*to, LINK)
        ):
            to[-1] = at
        shelters = self._shelters.get(inst, {})
        self._move_all(list(shelters.values()), list(shelters), inst)
        self._move_all(to, sources, inst)
        inst.uses, inst.defs = to, transfer.results
        if inst.op != ENTER:
            self._out.append(inst)
        self._move_all(dests, transfer.results, inst)
        self._move_all(list(shelters), list(shelters.values()), inst)

    def _move_all(self, dests: Sequence[Place], sources: Sequence[Place], inst: MInst) -> None:
        self._out += parallel_move(self._function, zip(dests, sources, strict=True), inst.position)
        self._held = {}

    def resolve_phis(self, block: MBlock) -> None:
        places = self._places
        for pred in block.phis[0].sources:
            pairs = [(places[phi.dest], places[phi.sources[pred]]) for phi in block.phis]
            moves = parallel_move(self._function, pairs, pred.end.position)
            if moves and len(pred.targets) > 1:
                edge = MBlock.jumping_to(block, pred.edge_frequency(block), pred.end.position)
                pred.retarget({block: edge})
                self._function.blocks.append(pred := edge)
            pred.insts += moves
        block.phis = []
