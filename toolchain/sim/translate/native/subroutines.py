"""Writes the body of an instruction from a machine file as a C function, as core/subroutine.py runs it.

The function takes the sources in an array and leaves the results there. It returns 0 at any fault, which
Python then meets again and reports.
"""

from toolchain.sim.core.meanings import Action, Branch
from toolchain.sim.core.op import FILE_SIZE, Op
from toolchain.sim.core.subroutine import MAX_BRANCHES, NULL_BYTES, body_ops, initial_store
from toolchain.sim.translate.blocks import continuation
from toolchain.sim.translate.native.statements import Spelling, decision, statement, subroutine_name
from toolchain.target.extension import CustomInstruction

_GIVE_UP = "return 0;"
# The statements of loads and stores use these macros, which here mean the body's own store.
_LIMITS = ("FIRST_READABLE", "FIRST_WRITABLE", "LOCAL_SIZE")


def definition(instruction: CustomInstruction) -> str:
    body, ops = instruction.body, body_ops(instruction)
    tables, size, stack_pointer = initial_store(instruction)
    limits = zip(_LIMITS, (NULL_BYTES, max(len(tables), NULL_BYTES), size), strict=True)
    branches = [op for op in ops if op.is_branch]
    entered = sorted({continuation(op) for op in branches} - {len(ops)})
    has_store = any(op.row.access_bytes for op in ops)
    lines = [
        *(f'#pragma push_macro("{name}")\n#undef {name}\n#define {name} {value}' for name, value in limits),
        f"static int {subroutine_name(instruction.row)}(u32 *io) {{",
        f"static u8 local[{size}] = {{ {','.join(map(str, tables)) or 0} }};" if has_store else "",
        f"Word r[{FILE_SIZE}]; u32 at, pc, taken, branches = 0;",
        *(f"r[{register}].u = 0;" for register in _registers(instruction, ops)),
        f"r[STACK_POINTER].u = {stack_pointer};",
        *(f"r[{register}].u = io[{index}];" for index, register in enumerate(body.arguments)),
        *(f"at_{op.pc}: {_text(op, ops)}" for op in ops),
        f"at_{len(ops)}: {_GIVE_UP}",
        f"dispatch: switch (pc) {{ {' '.join(f'case {pc}: goto at_{pc};' for pc in entered)} }} {_GIVE_UP}",
        "done:",
        *(f"io[{index}] = r[{register}].u;" for index, register in enumerate(body.results)),
        "return 1; }",
        *(f'#pragma pop_macro("{name}")' for name in _LIMITS),
    ]
    return "\n".join(lines)


def _registers(instruction: CustomInstruction, ops: list[Op]) -> list[int]:
    return sorted({*instruction.body.results, *(register for op in ops for register in op.reads)})


def _text(op: Op, ops: list[Op]) -> str:
    spelling = Spelling(op.row, [f"{operand}u" for operand in op.operands], _GIVE_UP)
    if op.meaning is Action.END_THREAD:
        return _GIVE_UP if op.a else "goto done;"
    if not isinstance(op.meaning, Branch):
        return f"{statement(op.meaning, spelling)};"
    condition, target = decision(op.meaning, spelling, str(op.pc + 1))
    parts = [
        f"if (++branches == {MAX_BRANCHES}) {_GIVE_UP} taken = {condition}; pc = {target};",
        f"{spelling.value(0)} = {op.pc + 1};" if op.row.flow == "call" else "",
        _text(ops[op.pc + 1], ops) if op.has_delay_slot else "",
        f"if (taken) goto {'dispatch' if op.label is None else f'at_{op.label}'};",
        f"goto at_{continuation(op)};",
    ]
    return " ".join(parts)
