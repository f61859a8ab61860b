"""Writes hot code as C, a function for each piece of the image.

Registers stay in the thread's register file, so that entering and leaving a piece cost nothing, and pieces
can be small. That keeps the C compiler's time in step with the image. Between labels it still holds them in
the host's registers.
"""

from collections.abc import Mapping, Sequence

from toolchain.sim.core.op import Op
from toolchain.sim.core.program import Program
from toolchain.sim.translate import blocks
from toolchain.sim.translate.blocks import Block, continuation, is_jump_without_slot, meaning_of
from toolchain.sim.translate.native.code import Code
from toolchain.sim.translate.native.sources import LOCAL_LIMITS, source
from toolchain.sim.translate.native.state import ChipRecord
from toolchain.sim.translate.native.statements import Spelling, decision, runs_in_c, statement
from toolchain.target.registers import ZERO


class Piece:
    def __init__(self, code: Code, addresses: range) -> None:
        program = code.program
        self.name = f"piece_{addresses.start}"
        self._code_size = program.size
        members = [pc for pc in addresses if _can_compile(program, pc)]
        self._blocks = blocks.build(program, members, {pc for pc in members if code.records[pc].is_entry})
        self.labels = [pc for pc, block in self._blocks.items() if block.has_label]
        self.meanings = [op.meaning for block in self._blocks.values() for op in block.ops]
        self._lines: list[str] = []

    def text(self) -> str:
        cases = " ".join(f"case {label}: goto at_{label};" for label in self.labels)
        self._lines = [f"PIECE({self.name}) {{", "ENTER", f"dispatch: switch (pc) {{ {cases} }} GO_OUT(pc)"]
        for label in self.labels:
            block = self._blocks[label]
            self._lines.append(f"at_{label}: if (RARELY(left < {block.reach})) LEAVE({label}, 0)")
            self._tree(block, 0)
        return "\n".join([*self._lines, "EXIT", "}"])

    def _tree(self, block: Block, executed: int) -> None:
        """`executed` counts the instructions since the label."""
        for index, op in enumerate(block.body):
            self._compute(op, _leave(op, executed + index))
        executed += len(block.body)
        if block.branch:
            self._branch(block.branch, block.slot, executed)
        else:
            self._go(block.successors[0], executed)

    def _compute(self, op: Op, unusual: str) -> None:
        text = statement(op.meaning, _spelling(op, unusual))
        self._lines.append(f"GUARD_STACK({text}, {unusual})" if op.moves_stack else text)

    def _branch(self, branch: Op, slot: Op | None, executed: int) -> None:
        """If its slot gives up, the branch runs again, which does no harm."""
        add, unusual = self._lines.append, _leave(branch, executed)
        spelling = _spelling(branch, unusual)
        condition, target = decision(meaning_of(branch), spelling, str(branch.pc + 1))
        add(f"taken = {condition};")
        if is_jump_without_slot(branch):
            add(f"if (!taken) {unusual}")
        if branch.label is None:
            add(f"pc = {target}; if (taken && pc - 1 >= {self._code_size - 1}) {unusual}")
        if branch.row.flow in ("call", "return"):
            add(f"if (LOG_IS_FULL) {unusual}")
        if branch.row.flow == "call":
            add(f"{spelling.value(0)} = {branch.pc + 1};")
        if slot:
            self._compute(slot, unusual)
        executed += 2 if slot else 1
        if branch.row.flow != "branch" or is_jump_without_slot(branch):
            self._take(branch, executed)
            return
        add("if (taken) {")
        self._take(branch, executed)
        add("}")
        self._go(continuation(branch), executed)

    def _take(self, branch: Op, executed: int) -> None:
        target = "pc" if branch.label is None else branch.label
        if branch.row.flow in ("call", "return"):
            self._lines.append(
                f"log_transfer(chip, thread, {branch.row.flow.upper()}, {branch.pc}, {target}, 0);"
            )
        if branch.label is None:
            self._lines.append(f"left -= {executed}; goto dispatch;")
        else:
            self._go(branch.label, executed)

    def _go(self, pc: int, executed: int) -> None:
        block = self._blocks.get(pc)
        if block and not block.has_label:
            self._tree(block, executed)
        else:
            self._lines.append(f"left -= {executed}; {f'goto at_{pc};' if block else f'GO_OUT({pc})'}")


def file_of(pieces: Sequence[Piece], chip: ChipRecord) -> str:
    macros: Mapping[str, object] = {"is_timed": 0, **{name: getattr(chip, name) for name in LOCAL_LIMITS}}
    meanings = [meaning for piece in pieces for meaning in piece.meanings]
    return "\n".join([source(macros, meanings, "piece.h"), *(piece.text() for piece in pieces)])


def _can_compile(program: Program, pc: int) -> bool:
    """A piece takes r0 as a constant."""
    if not blocks.can_translate(program, pc):
        return False
    ops = [program[pc], program[pc + 1]] if program[pc].has_delay_slot else [program[pc]]
    return all(runs_in_c(op, is_timed=False) and ZERO not in op.writes for op in ops)


def _spelling(op: Op, unusual: str) -> Spelling:
    return Spelling(op.row, [f"{operand}u" for operand in op.operands], unusual, zero_is_constant=True)


def _leave(op: Op, executed: int) -> str:
    return f"LEAVE({op.pc}, {executed})"
