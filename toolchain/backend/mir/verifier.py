"""What well-formed machine code is, in SSA form and after it."""

from collections.abc import Iterator

from toolchain.backend.mir.code import FIRST_VIRTUAL, MBlock, MFunction, MInst
from toolchain.backend.mir.effects import OBSERVABLE, READS_LOCAL, usual_effect
from toolchain.backend.mir.printer import Printer
from toolchain.backend.mir.pseudo import ASM, CALL, JUMP, TABLE, TRANSFERS
from toolchain.support.diagnostics import ToolError

_MOST_REPORTED = 5


def verify_function(function: MFunction) -> None:
    faults = list(_Verifier(function).faults())
    if faults:
        raise ToolError(f"in the code of '{function.name}': {'; '.join(faults[:_MOST_REPORTED])}")


class _Verifier:
    def __init__(self, function: MFunction) -> None:
        self._function = function
        self._printer = Printer(function)

    def faults(self) -> Iterator[str]:
        function, printer = self._function, self._printer
        known = set(function.blocks)
        for block in function.blocks:
            if not known.issuperset(block.targets):
                yield f"{printer.label(block)} goes to a block that is not in the function"
                return
        for block in function.blocks:
            yield from (f"{printer.label(block)} {fault}" for fault in self._of_shape(block))
            for inst in filter(None, (*block.insts, block.end, block.slot)):
                yield from (f"'{printer.instruction(inst)}' {fault}" for fault in self._of_instruction(inst))
        if function.is_ssa:
            yield from self._of_ssa()

    def _of_shape(self, block: MBlock) -> Iterator[str]:
        end = block.end.op
        if end.flow in ("next", "call"):
            yield f"ends in {end.name}"
        elif end is not TABLE and len(block.targets) != {"branch": 2, "jump": 1}.get(end.flow, 0):
            yield f"has {len(block.targets)} targets"
        if any(inst.op.flow != "next" and inst.op is not CALL for inst in block.insts):
            yield "is left before its end"
        if block.slot and (block.slot.op.flow != "next" or end is JUMP or not end.is_branch):
            yield f"cannot have {block.slot.op.name} in a delay slot"
        if block.slot and block.slot.op is ASM:
            yield "has inline assembly, of any length, in a delay slot"
        if block.phis and not self._function.is_ssa:
            yield "still has phis"

    def _of_instruction(self, inst: MInst) -> Iterator[str]:
        function, row = self._function, inst.op
        if row in TRANSFERS:
            expected = len(inst.fixed_defs), len(inst.fixed_uses)
        else:
            expected = len(row.results) + len(row.implicit_results), len(row.sources)
            if inst.imm and not row.places("ign"):
                yield "takes no immediate"
        if (len(inst.defs), len(inst.uses)) != expected:
            yield f"must have {expected[0]} results and {expected[1]} sources"
        if not function.machine.has(row):
            yield "is not on this machine"
        # Selection may know that a load is of a constant, or that it cannot trap, but nothing more.
        usual = usual_effect(row)
        if inst.effect < usual > READS_LOCAL and not (usual in OBSERVABLE and inst.effect in OBSERVABLE):
            yield f"has lost its effect, {usual.name.lower()}"
        limit = function.register_count if function.is_ssa else function.machine.features.registers
        if any(register >= limit for register in (*inst.defs, *inst.uses)):
            yield "names a register that is not there"

    def _of_ssa(self) -> Iterator[str]:
        function, printer = self._function, self._printer
        homes: dict[int, tuple[MBlock, int]] = {}
        uses: list[tuple[int, MBlock, int]] = []
        for block, preds in function.predecessors().items():
            definitions = [(phi.dest, -1) for phi in block.phis]
            for phi in block.phis:
                if phi.sources.keys() != set(preds):
                    yield f"the phi of {printer.register(phi.dest)} does not match its block's predecessors"
                uses += [(source, pred, len(pred.insts) + 1) for pred, source in phi.sources.items()]
            for index, inst in enumerate((*block.insts, block.end)):
                definitions += [(dest, index) for dest in inst.defs if dest >= FIRST_VIRTUAL]
                uses += [(use, block, index) for use in inst.uses]
            for register, index in definitions:
                if register in homes:
                    yield f"{printer.register(register)} is defined twice"
                homes[register] = block, index
        for register, block, index in uses:
            if register < FIRST_VIRTUAL or register in function.literals:
                continue
            if register not in homes or not _dominates(homes[register], block, index):
                yield f"{printer.register(register)} is used in {printer.label(block)} before it is defined"


def _dominates(definition: tuple[MBlock, int], block: MBlock, index: int) -> bool:
    home, born = definition
    if home is block:
        return born < index
    above = block.idom
    while above and above is not home:
        above = above.idom
    return above is home
