"""Puts each register's place into the code: spill code appears, and phis and transfers become moves."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from toolchain.backend.mir.code import MBlock, MFunction, MInst, Place, Rematerialized, StackObject
from toolchain.backend.mir.pseudo import CALL, ENTER, RETURN, TRANSFERS
from toolchain.backend.regalloc.moves import move, parallel_move, scratch_for
from toolchain.target.registers import CALLEE_SAVED, LINK, mask_of, registers_in


def run(function: MFunction) -> bool:
    rewriter = _Rewriter(function)
    for block in function.blocks:
        rewriter.rewrite_block(block)
    for block in [block for block in function.blocks if block.phis]:
        rewriter.resolve_phis(block)
    function.is_ssa, function.places, function.caller_saves = False, [], {}
    return True


def _spares(
    pools: Sequence[Sequence[int]], busy: Collection[int], lenders: list[Iterator[int]]
) -> list[Iterator[int]]:
    return [
        chain([each for each in pool if each not in busy], lender)
        for pool, lender in zip(pools, lenders, strict=True)
    ]


class _Rewriter:
    def __init__(self, function: MFunction) -> None:
        self._function = function
        self._roles = function.machine.roles
        self._places = function.places
        self._out: list[MInst] = []
        self._held: dict[Place, int] = {}  # what the scratch registers hold, the latest used last
        self._loan_slots: dict[tuple[bool, int], StackObject] = {}  # where borrowed registers are saved
        self._scratch = [scratch_for(function, is_vector) for is_vector in (False, True)]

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
        registers = [place for place in uses + dests if type(place) is int]
        if len(registers) == len(uses) + len(dests) and not (inst.op.ties or inst.op.implicit_results):
            inst.uses, inst.defs = registers[: len(uses)], registers[len(uses) :]
            self._out.append(inst)
        elif not (dests and isinstance(dests[0], Rematerialized)):
            self._with_spill_code(inst, uses, dests, named=registers)

    def _with_spill_code(self, inst: MInst, uses: list[Place], dests: list[Place], named: list[int]) -> None:
        """What is not in a register passes through the scratch ones, and past those through borrowed ones."""
        ties = inst.op.ties
        untied = [place for index, place in enumerate(uses) if index not in ties.values()]
        loaded = {place: self._held.pop(place) for place in dict.fromkeys(untied) if place in self._held}
        self._held |= loaded
        borrowed: dict[int, StackObject] = {}
        # Each of these pairs is for words, then for vectors.
        lenders = [self._borrow(inst, named, borrowed, is_vector) for is_vector in (False, True)]
        latest = [*self._held.values()][-1:]
        stalest_first = [pair if latest == list(pair[1:]) else pair[::-1] for pair in self._scratch]
        spares = _spares(stalest_first, loaded.values(), lenders)

        def spare_for(place: Place) -> int:
            return next(spares[self._function.is_vector(place)])

        tied: dict[int, int] = {}  # the register of each such source, which its result overwrites
        for result, source in ties.items():
            dest = dests[result]
            if not isinstance(dest, int) or (dest in uses and dest != uses[source]):
                dest = spare_for(dest)
            tied[source] = dest
            self._move(dest, uses[source], inst)
        for place in untied:
            if not isinstance(place, int) and place not in loaded:
                loaded[place] = spare_for(place)
                self._move(loaded[place], place, inst)
        inst.uses = [
            tied[index] if index in tied else place if isinstance(place, int) else loaded[place]
            for index, place in enumerate(uses)
        ]

        # All sources are read before any result is written, so their temporaries serve again.
        temporaries = [
            [*pair, *(each for each in borrowed if self._function.is_vector(each) == is_vector)]
            for is_vector, pair in enumerate(self._scratch)
        ]
        spares = _spares(temporaries, tied.values(), lenders)
        inst.defs = inst.op.implicit_results or [
            tied[ties[index]] if index in ties else place if isinstance(place, int) else spare_for(place)
            for index, place in enumerate(dests)
        ]
        self._out.append(inst)
        self._forget(inst.defs)
        for place, register in zip(dests, inst.defs, strict=True):
            self._move(place, register, inst)
        for register, slot in borrowed.items():
            self._move(register, slot, inst)

    def _borrow(
        self, inst: MInst, named: list[int], borrowed: dict[int, StackObject], is_vector: bool
    ) -> Iterator[int]:
        """Registers that the instruction does not name. Each is saved as it is taken, and noted."""
        assert inst.op.flow == "next", "nothing can be restored after a branch"
        function = self._function
        unnamed = (
            function.allocatable & ~mask_of([*named, function.base, *self._scratch[True]]) & ~inst.clobbers
        )
        unnamed &= function.vector_bank if is_vector else ~function.vector_bank
        for index, register in enumerate(registers_in(unnamed)):
            if (is_vector, index) not in self._loan_slots:
                self._loan_slots[is_vector, index] = function.new_slot(is_vector)
            borrowed[register] = self._loan_slots[is_vector, index]
            self._move(borrowed[register], register, inst)
            yield register

    def _move(self, dest: Place, source: Place, inst: MInst) -> None:
        """To or from a register."""
        if dest == source:
            return
        self._out += move(self._function, dest, source, inst.position)
        self._forget([dest])
        for place, register in ((dest, source), (source, dest)):
            is_copy = (
                not isinstance(place, int) and register in self._scratch[self._function.is_vector(place)]
            )
            if isinstance(register, int) and is_copy:
                self._held[place] = register

    def _forget(self, written: Sequence[Place]) -> None:
        self._held = {
            place: held for place, held in self._held.items() if place not in written and held not in written
        }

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
