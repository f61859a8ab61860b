"""Machine code as text, for people. docs/backend.md explains it."""

from collections.abc import Sequence

from toolchain.backend.mir.code import (
    FIRST_VIRTUAL,
    Immediate,
    JumpTable,
    MBlock,
    MFunction,
    MInst,
    Place,
    Rematerialized,
    StackObject,
)
from toolchain.backend.mir.effects import usual_effect
from toolchain.backend.mir.pseudo import TRANSFERS
from toolchain.target.registers import NAMES
from toolchain.target.spelling import spell, with_offset


def print_function(function: MFunction) -> str:
    return Printer(function).text()


class Printer:
    def __init__(self, function: MFunction) -> None:
        self._function = function
        self._labels = {block: f"b{number}" for number, block in enumerate(function.blocks)}
        self._objects = {each: f"stack{number}" for number, each in enumerate(function.objects)}
        self._objects |= {each: f"incoming{word}" for word, each in function.incoming.items()}
        self._objects[function.allocated] = "allocated"

    def text(self) -> str:
        function = self._function
        frame = f" frame {function.frame_size}" if function.frame_size else ""
        lines = [f"code @{spell(function.name)}{frame} {{"]
        for each in function.objects:
            where = f" at {each.offset}" if function.frame_size else ""
            lines.append(f"  {self._objects[each]}: {each.size} bytes{where}")
        for block in function.blocks:
            lines += self._block(block)
        return "\n".join([*lines, "}\n"])

    def _block(self, block: MBlock) -> list[str]:
        lines = [f"{self.label(block)}:  ; runs {block.frequency:.3g}"]
        for phi in block.phis:
            sources = (f"{self.label(pred)}: {self.register(each)}" for pred, each in phi.sources.items())
            lines.append(f"  {self.register(phi.dest)} = phi {', '.join(sources)}")
        lines += [f"  {self.instruction(inst)}" for inst in block.insts]
        targets = " -> " + ", ".join(map(self.label, block.targets)) if block.targets else ""
        lines.append(f"  {self.instruction(block.end)}{targets}")
        if block.slot:
            lines.append(f"    slot: {self.instruction(block.slot)}")
        return lines

    def label(self, block: MBlock) -> str:
        return self._labels.get(block, "(a removed block)")

    def instruction(self, inst: MInst) -> str:
        results = self._registers(inst.defs, inst.fixed_defs)
        operands = [f"@{spell(inst.callee.name)}"] if inst.callee else []
        operands += self._registers(inst.uses, inst.fixed_uses)
        if inst.imm or inst.op.places("ig"):
            operands.append(self._immediate(inst.imm))
        text = f"{inst.op.name} {', '.join(operands)}".rstrip()
        if results:
            text = f"{', '.join(results)} = {text}"
        if inst.effect != usual_effect(inst.op) and inst.op not in TRANSFERS:
            text += f" !{inst.effect.name.lower()}"
        saves = self._function.caller_saves.get(inst)
        if saves:
            text += " saving " + ", ".join(f"{NAMES[each]}:{self.place(saves[each])}" for each in saves)
        return text

    def _registers(self, registers: Sequence[int], fixed: tuple[int, ...]) -> list[str]:
        if not (fixed and self._function.is_ssa):
            return [self.register(each) for each in registers]
        return [f"{self.register(each)}({NAMES[at]})" for each, at in zip(registers, fixed, strict=False)]

    def register(self, register: int) -> str:
        function = self._function
        if register < FIRST_VIRTUAL:
            return NAMES[register]
        if register in function.literals:
            return self.place(Rematerialized(function.literals[register]))
        name = f"%{register - FIRST_VIRTUAL}"
        return f"{name}:{self.place(function.places[register])}" if function.places else name

    def place(self, place: Place) -> str:
        if isinstance(place, Rematerialized):
            return f"#{self._immediate(place.value)}"
        return NAMES[place] if isinstance(place, int) else self._objects[place]

    def _immediate(self, value: Immediate) -> str:
        if isinstance(value, int):
            return str(value)
        match value.base:
            case StackObject() as slot:
                name = self._objects[slot]
            case JumpTable():
                name = "table"
            case symbol:
                name = f"@{spell(symbol.name)}"
        return with_offset(name, value.offset)
