"""Writes a finished function's instructions as assembly."""

from toolchain.backend.machine import (
    CALL,
    JUMP,
    RETURN,
    TABLE,
    TAIL_CALL,
    WAIT,
    Immediate,
    JumpTable,
    MBlock,
    MFunction,
    MInst,
    StackObject,
)
from toolchain.support.source import Position
from toolchain.target import instructions
from toolchain.target.registers import LINK, NAMES, RETURN_OFFSET, STACK_POINTER
from toolchain.target.spelling import location, spell, with_offset


def emit_code(function: MFunction, prefix: str, files: dict[str, int] | None) -> list[str]:
    """Labels start with `prefix`. With `files`, which it adds to, it also writes source positions."""
    return _Emitter(function, prefix, files).run()


class _Emitter:
    def __init__(self, function: MFunction, prefix: str, files: dict[str, int] | None) -> None:
        self._blocks = function.blocks
        tables: list[JumpTable] = [block.end.imm for block in function.blocks if block.end.op == TABLE]
        self._labels = {place: f"{prefix}_{number}" for number, place in enumerate([*self._blocks, *tables])}
        self._files = files
        self._position: Position | None = None
        self._lines: list[str] = []
        self._entered: set[str] = set()

    def run(self) -> list[str]:
        lines = self._lines
        for block, following in zip(self._blocks, [*self._blocks[1:], None], strict=True):
            lines.append(self._labels[block] + ":")
            for inst in block.insts:
                self._instruction(inst)
            self._end(block, following)
        if lines[-1].startswith("\tBNZ"):  # simtrax 2014 crashes on a branch at the very end
            lines.append("\tNOP")
        return [line for line in lines if line[0] == "\t" or line[:-1] in self._entered]

    def _instruction(self, inst: MInst) -> None:
        op = inst.op
        if op == CALL:
            callee = inst.imm.callee
            target = spell(callee.name) if callee else NAMES[inst.uses[-1]]
            self._line(inst, "brlid" if callee else "brald", NAMES[LINK], target)
        elif op == WAIT:  # nothing reads $TAB
            self._line(inst, "BITOR", "$TAB", *(NAMES[use] for use in inst.uses))
        else:
            operands = [NAMES[register] for register in (*inst.defs, *inst.uses)]
            kinds = instructions.BY_NAME[op].operands
            if "g" in kinds:
                operands.insert(kinds.index("g"), str(inst.imm))
                if not inst.imm:
                    operands.pop()
            elif "i" in kinds or inst.imm:
                operands.append(self._immediate(inst.imm))
            self._line(inst, op, *operands)

    def _end(self, block: MBlock, following: MBlock | None) -> None:
        end = block.end
        op, uses = end.op, [NAMES[use] for use in end.uses]
        if op == JUMP:
            self._go(end, block.targets[0], following)
        elif op == "HALT":
            self._instruction(end)
        elif op == RETURN:
            self._delayed(block, "rtsd", uses[0], str(RETURN_OFFSET))
        elif op == TAIL_CALL:
            self._delayed(block, "brid", spell(end.imm.callee.name))
        elif op == TABLE:
            self._table(block)
        else:
            if op == "bneid" and not block.slot:
                self._line(end, "BNZ", uses[0], "0", self._label(block.targets[0]))
            else:
                self._delayed(block, op, *uses, self._label(block.targets[0]))
            self._go(end, block.targets[1], following)

    def _table(self, block: MBlock) -> None:
        end = block.end
        self._delayed(block, "brad", NAMES[end.uses[0]])
        self._lines.append(self._label(end.imm) + ":")
        for target in block.targets:
            self._go(end, target, None)

    def _go(self, inst: MInst, target: MBlock, following: MBlock | None) -> None:
        """The stack pointer is never zero, which makes BNZ a jump without a delay slot."""
        if target is not following:
            self._line(inst, "BNZ", NAMES[STACK_POINTER], "0", self._label(target))

    def _delayed(self, block: MBlock, op: str, *operands: str) -> None:
        self._line(block.end, op, *operands)
        self._instruction(block.slot or MInst("NOP"))

    def _label(self, place: MBlock | JumpTable) -> str:
        self._entered.add(label := self._labels[place])
        return label

    def _line(self, inst: MInst, op: str, *operands: str) -> None:
        position = inst.position
        if self._files is not None and position and position != self._position:
            self._position = position
            self._lines.append(location(position, self._files))
        self._lines.append(f"\t{op}\t{', '.join(operands)}" if operands else f"\t{op}")

    def _immediate(self, value: Immediate) -> str:
        if isinstance(value, int):
            return str(value)
        if isinstance(value.base, StackObject):
            return str(value.base.offset + value.offset)
        name = self._label(value.base) if isinstance(value.base, JumpTable) else spell(value.base.name)
        return with_offset(name, value.offset)
