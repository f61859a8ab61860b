"""Writes a finished function's instructions as assembly."""

from itertools import zip_longest

from toolchain.backend.mir.code import (
    UNDEFINED,
    Address,
    Immediate,
    JumpTable,
    MBlock,
    MFunction,
    MInst,
    StackObject,
)
from toolchain.backend.mir.pseudo import ASM, CALL, JUMP, RETURN, TABLE, TAIL_CALL, WAIT
from toolchain.support.source import Position
from toolchain.target.instruction import RESULT_LETTERS, SOURCE_LETTERS, Instruction
from toolchain.target.registers import LINK, NAMES, RETURN_OFFSET, STACK_POINTER
from toolchain.target.spelling import location, spell, with_offset


def emit_code(
    function: MFunction, prefix: str, files: dict[str, int] | None
) -> tuple[list[str], list[MInst]]:
    """Labels start with `prefix`. With `files`, which it adds to, it also writes source positions.

    It then also returns what each line of code was written for.
    """
    emitter = _Emitter(function, prefix, files)
    return emitter.run(), emitter.written


class _Emitter:
    def __init__(self, function: MFunction, prefix: str, files: dict[str, int] | None) -> None:
        self._blocks = function.blocks
        self._roles = roles = function.machine.roles
        self._rows = function.machine.instructions
        assert roles.branch_if_true.slotless_twin
        self._quick_branch = self._rows[roles.branch_if_true.slotless_twin]
        tables = [_table_of(block) for block in function.blocks if block.end.op is TABLE]
        self._labels = {place: f"{prefix}_{number}" for number, place in enumerate([*self._blocks, *tables])}
        self._prefix = prefix
        self._files = files
        self._position: Position | None = None
        self._lines: list[str] = []
        self._entered: set[str] = set()
        self.written: list[MInst] = []

    def run(self) -> list[str]:
        lines = self._lines
        for block, following in zip_longest(self._blocks, self._blocks[1:]):
            lines.append(self._labels[block] + ":")
            for inst in block.insts:
                self._instruction(inst)
            self._end(block, following)
        if lines[-1].startswith(
            f"\t{self._quick_branch.name}\t"
        ):  # simtrax 2014 crashes on a branch at the very end
            self._instruction(MInst(self._roles.nop))
        return [line for line in lines if line[0] == "\t" or line[:-1] in self._entered]

    def _instruction(self, inst: MInst) -> None:
        op, roles = inst.op, self._roles
        if op is CALL and inst.callee:
            self._line(inst, roles.call, NAMES[LINK], spell(inst.callee.name))
        elif op is CALL:
            self._line(inst, roles.call_indirect, NAMES[LINK], NAMES[inst.uses[-1]])
        elif op is ASM:
            self._inline_assembly(inst)
        elif op is WAIT:
            self._line(inst, roles.wait, NAMES[UNDEFINED], *(NAMES[use] for use in inst.uses))
        else:
            self._line(inst, op, *self._operands(inst))

    def _inline_assembly(self, inst: MInst) -> None:
        """`%=` is a number that differs for each copy in the file: the function's, then the line's."""
        number = int(f"{self._prefix.lstrip('.L')}{len(self._lines):07}")
        self._locate(inst)
        if inst.text.strip():
            self._lines.append(
                "\t" + "%".join(part.replace("%=", str(number)) for part in inst.text.split("%%"))
            )

    def _operands(self, inst: MInst) -> list[str]:
        defs, uses = iter(inst.defs), iter(inst.uses)
        texts = []
        for letter in inst.op.operands:
            if letter in "hn" and not inst.imm:
                break
            if letter in "dD":
                texts.append(NAMES[next(defs)])
            elif letter in SOURCE_LETTERS:
                texts.append(NAMES[next(uses)])
                if letter in RESULT_LETTERS:
                    next(defs)
            else:
                texts.append(self._immediate(inst.imm))
        return texts

    def _end(self, block: MBlock, following: MBlock | None) -> None:
        end, roles = block.end, self._roles
        op, uses = end.op, [NAMES[use] for use in end.uses]
        if op is JUMP:
            self._go(end, block.targets[0], following)
        elif op is RETURN:
            self._delayed(block, roles.return_, uses[0], str(RETURN_OFFSET))
        elif op is TAIL_CALL and end.callee:
            self._delayed(block, roles.jump, spell(end.callee.name))
        elif op is TAIL_CALL:
            self._delayed(block, roles.jump_indirect, uses[-1])
        elif op is TABLE:
            self._table(block)
        elif block.is_conditional:
            taken = self._label(block.targets[0])
            if op.slotless_twin and not block.slot:
                self._line(end, self._rows[op.slotless_twin], *uses, "0", taken)
            else:
                self._delayed(block, op, *uses, taken)
            self._go(end, block.targets[1], following)
        else:
            self._instruction(end)

    def _table(self, block: MBlock) -> None:
        end = block.end
        self._delayed(block, self._roles.jump_indirect, NAMES[end.uses[0]])
        self._lines.append(self._label(_table_of(block)) + ":")
        for target in block.targets:
            self._go(end, target, None)

    def _go(self, inst: MInst, target: MBlock, following: MBlock | None) -> None:
        """The stack pointer is never zero, which makes a branch on it a jump without a delay slot."""
        if target is not following:
            self._line(inst, self._quick_branch, NAMES[STACK_POINTER], "0", self._label(target))

    def _delayed(self, block: MBlock, op: Instruction, *operands: str) -> None:
        self._line(block.end, op, *operands)
        self._instruction(block.slot or MInst(self._roles.nop))

    def _label(self, place: MBlock | JumpTable) -> str:
        self._entered.add(label := self._labels[place])
        return label

    def _locate(self, inst: MInst) -> None:
        if self._files is None:
            return
        self.written.append(inst)
        if (position := inst.position) and position != self._position:
            self._position = position
            self._lines.append(location(position, self._files))

    def _line(self, inst: MInst, op: Instruction, *operands: str) -> None:
        self._locate(inst)
        self._lines.append(f"\t{op.name}\t{', '.join(operands)}" if operands else f"\t{op.name}")

    def _immediate(self, value: Immediate) -> str:
        if isinstance(value, int):
            return str(value)
        if isinstance(value.base, StackObject):
            return str(value.base.offset + value.offset)
        name = self._label(value.base) if isinstance(value.base, JumpTable) else spell(value.base.name)
        return with_offset(name, value.offset)


def _table_of(block: MBlock) -> JumpTable:
    assert isinstance(block.end.imm, Address) and isinstance(block.end.imm.base, JumpTable)
    return block.end.imm.base
