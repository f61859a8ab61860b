"""Puts each register's place into the code: spill code appears, and phis and transfers become moves."""

from collections.abc import Sequence

from toolchain.backend.convention import SCRATCH
from toolchain.backend.mir.code import (
    MBlock,
    MFunction,
    MInst,
    Place,
    Rematerialized,
)
from toolchain.backend.mir.pseudo import CALL, ENTER, RETURN, TRANSFERS
from toolchain.backend.regalloc.moves import move, parallel_move
from toolchain.target.registers import CALLEE_SAVED, LINK


def run(function: MFunction) -> bool:
    rewriter = _Rewriter(function)
    for block in function.blocks:
        rewriter.rewrite_block(block)
    for block in [block for block in function.blocks if block.phis]:
        rewriter.resolve_phis(block)
    function.is_ssa, function.places, function.caller_saves = False, [], {}
    return True


class _Rewriter:
    def __init__(self, function: MFunction) -> None:
        self._function = function
        self._roles = function.machine.roles
        self._places = function.places
        self._out: list[MInst] = []
        self._held: dict[Place, int] = {}  # what the scratch registers hold, the latest used last

    def rewrite_block(self, block: MBlock) -> None:
        self._out, self._held = [], {}
        for inst in (*block.insts, block.end):
            if inst.op in TRANSFERS:
                self._transfer(inst)
            elif inst.op is self._roles.move:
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
        elif not (dests and isinstance(dests[0], Rematerialized)):
            self._with_spill_code(inst, uses, dests[0] if dests else None)

    def _with_spill_code(self, inst: MInst, uses: list[Place], dest: Place | None) -> None:
        if sum(not isinstance(place, int) for place in uses) > len(SCRATCH):
            uses = self._add_up_address(inst, uses)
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

    def _add_up_address(self, store: MInst, uses: list[Place]) -> list[Place]:
        """An indexed store has more operands than there are scratch registers. Returns the two that do."""
        assert store.op.writes and store.op.immediate_twin
        value, *address = uses
        self._out.append(MInst(self._roles.add, SCRATCH[:1], self._load(address, store), 0, store.position))
        self._out += move(self._function, SCRATCH[1], value, store.position)
        store.op, self._held = self._function.machine.instructions[store.op.immediate_twin], {}
        return [SCRATCH[1], SCRATCH[0]]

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
        to, sources = list(inst.fixed_uses), [self._places[use] for use in inst.uses]
        dests = [self._places[dest] for dest in inst.defs]
        # A return can take its address from any register that neither a result nor the epilogue overwrites.
        if inst.op is RETURN and isinstance(link := sources[0], int) and link not in (*to, *CALLEE_SAVED):
            to[0] = link
        # Likewise an indirect call its target, from any that neither an argument nor the call overwrites.
        if (
            inst.op is CALL
            and not inst.callee
            and isinstance(at := sources[-1], int)
            and at not in (*to, LINK)
        ):
            to[-1] = at
        saves = self._function.caller_saves.get(inst, {})
        self._move_all(list(saves.values()), list(saves), inst)
        self._move_all(to, sources, inst)
        inst.uses, inst.defs = to, inst.fixed_defs
        if inst.op is not ENTER:
            self._out.append(inst)
        self._move_all(dests, inst.fixed_defs, inst)
        self._move_all(list(saves), list(saves.values()), inst)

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
