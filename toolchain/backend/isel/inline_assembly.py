"""Selects an `asm`: gives its operands registers, and fences its text off from the code around it.

The assembler reads the text, and the rows of its instructions tell what it needs. To the allocator it is then
a call with a convention of its own, so no two operands share a register unless they are tied.
"""

import re
from collections.abc import Sequence

from toolchain.assembler.assemble import Decoded, instructions_in
from toolchain.backend.convention import SCRATCH, STANDARD
from toolchain.backend.isel.context import Context
from toolchain.backend.mir.code import UNDEFINED, Address, MInst
from toolchain.backend.mir.effects import IMMOVABLE
from toolchain.backend.mir.pseudo import ASM
from toolchain.ir.code import Inst
from toolchain.ir.module import Symbol
from toolchain.ir.types import TupleType, results_of
from toolchain.ir.values import Value
from toolchain.support.diagnostics import ToolError
from toolchain.support.integers import signed
from toolchain.target.machine import Machine
from toolchain.target.registers import BY_NAME, LINK, NAMES, STACK_POINTER, ZERO, mask_of, registers_in
from toolchain.target.spelling import spell, with_offset

_OPERAND = r"%([0-9]+|[%=])"


def select(context: Context, inst: Inst) -> None:
    count = len(results_of(inst.type))
    places = _choose_registers(context, inst)
    texts = {number: NAMES[place] for number, place in places.items()}
    passed = {}
    for number, arg in enumerate(inst.args, count):
        if number in places:
            passed[places[number]] = context.register(arg)
        else:
            texts[number] = _immediate(context, inst, arg)
    received = {places[number]: dest for number, dest in _wanted_results(context, inst).items()}

    text = re.sub(
        _OPERAND, lambda found: texts[int(found[1])] if found[1].isdigit() else found[0], inst.assembly.text
    )
    code = _assembled(context.machine, inst, text)
    if plain := _as_one_instruction(inst, text, code, passed, received):
        context.out.append(plain)
        return
    made = MInst(
        ASM, list(received.values()), list(passed.values()), position=inst.position, effect=IMMOVABLE
    )
    made.fixed_defs, made.fixed_uses = tuple(received), tuple(passed)
    made.clobbers = mask_of(places.values()) | _destroyed(context, inst, code)
    made.text = _fenced(context.machine, text, code, list(passed))
    _note_stack_use(context, code)
    context.out.append(made)


def _choose_registers(context: Context, inst: Inst) -> dict[int, int]:
    """For each operand that is no immediate, by its number."""
    function, assembly = context.function, inst.assembly
    usable = function.allocatable & ~(1 << function.base)
    for name in (*assembly.constraints, *assembly.clobbers):
        if name in BY_NAME and BY_NAME[name] == function.base:
            raise ToolError(
                f"an 'asm' cannot have '{name}', which is this function's frame pointer", inst.position
            )
        if name in BY_NAME and name in assembly.constraints and not usable >> BY_NAME[name] & 1:
            raise ToolError(f"an operand of an 'asm' cannot be in '{name}'", inst.position)

    named = (*assembly.constraints, *assembly.clobbers, *re.findall(r"\w+", assembly.text))
    usable &= ~mask_of([LINK, *(BY_NAME[name] for name in named if name in BY_NAME)])
    free = iter(registers_in(usable & ~STANDARD.preserved) + registers_in(usable & STANDARD.preserved))
    places: dict[int, int] = {}
    for number, constraint in enumerate(assembly.constraints):
        if constraint.isdigit():
            places[number] = places[int(constraint)]
        elif constraint != "i":
            if (place := BY_NAME.get(constraint) or next(free, None)) is None:
                raise ToolError("this 'asm' needs more registers than the machine has", inst.position)
            places[number] = place
    return places


def _wanted_results(context: Context, inst: Inst) -> dict[int, int]:
    results = (
        {user.result_index: user for user in inst.users} if isinstance(inst.type, TupleType) else {0: inst}
    )
    return {index: context.wanted[each] for index, each in results.items() if each in context.wanted}


def _immediate(context: Context, inst: Inst, value: Value) -> str:
    match context.operand(value):
        case int(number):
            return str(number)
        case Address(Symbol(name=name), offset):
            return with_offset(spell(name), offset)
    raise ToolError("an immediate operand of this 'asm' is not a constant", inst.position)


def _assembled(machine: Machine, inst: Inst, text: str) -> list[Decoded]:
    try:
        return instructions_in(machine, re.sub("%[%=]", lambda found: "0" if found[0] == "%=" else "%", text))
    except ToolError as error:
        fault = error.diagnostics[0]
        raise ToolError(f"in this 'asm': {fault.message}", inst.position) from None


def _as_one_instruction(
    inst: Inst, text: str, code: list[Decoded], passed: dict[int, int], received: dict[int, int]
) -> MInst | None:
    """A computation of one result from its operands is scheduled and allocated like the compiler's own."""
    assembly = inst.assembly
    if (
        len(code) != 1
        or inst.has_side_effects
        or assembly.clobbers
        or not {*assembly.constraints} <= {*"ri0"}
    ):
        return None
    row, operands = code[0]
    has_symbol = any(name not in BY_NAME for name in re.findall(r"[A-Za-z_.$][\w.$]*", text)[1:])
    is_unusual = (
        row.implicit_results or row.unawaited or row.indexed_operand is not None or row.awaits_immediate
    )
    if (
        has_symbol
        or is_unusual
        or row.reads_carry
        or row.flow != "next"
        or not re.fullmatch("dr*i?", row.operands)
    ):
        return None
    sources = [operands[place] for place in row.sources]
    known = {ZERO: ZERO} | passed
    if [*received] != [operands[0]] or len(sources) > len(SCRATCH) or not known.keys() >= {*sources}:
        return None
    immediate = signed(operands[-1]) if "i" in row.operands else 0
    return MInst(row, [*received.values()], [known[each] for each in sources], immediate, inst.position)


def _destroyed(context: Context, inst: Inst, code: list[Decoded]) -> int:
    """What the statement declares, and what its text is seen to write."""
    destroyed = mask_of(BY_NAME[name] for name in inst.assembly.clobbers if name != "memory")
    for row, operands in code:
        destroyed |= mask_of([*row.implicit_results, *(operands[place] for place in row.results)])
        if row.flow == "call":
            destroyed |= ~STANDARD.preserved
    return destroyed & context.function.allocatable & ~(1 << context.function.base)


def _fenced(machine: Machine, text: str, code: list[Decoded], inputs: list[int]) -> str:
    """Nothing is pending where the text would not wait for it, and it leaves no delay slot or load open."""
    lines = []
    if any(row.unawaited or row.indexed_operand is not None for row, _ in code):
        lines += _waits(machine, inputs)
    lines.append(text)
    if code and code[-1].row.has_delay_slot:
        lines.append(machine.roles.nop.name)
    pending: dict[int, None] = {}
    is_straight = not any(row.is_branch for row, _ in code)
    for row, operands in code:
        if is_straight and not row.unawaited:
            for place in row.sources:
                pending.pop(operands[place], None)
        if row.reads == "main" or row.is_divide:
            pending.update(dict.fromkeys(operands[place] for place in row.results))
    return "\n\t".join([*lines, *_waits(machine, list(pending))])


def _waits(machine: Machine, registers: Sequence[int]) -> list[str]:
    pairs = (registers[start : start + 2] for start in range(0, len(registers), 2))
    return [
        f"{machine.roles.wait.name}\t{NAMES[UNDEFINED]}, {NAMES[each[0]]}, {NAMES[each[-1]]}"
        for each in pairs
    ]


def _note_stack_use(context: Context, code: list[Decoded]) -> None:
    """The linker takes a compiled function's word for its frame."""
    function, step = context.function, context.machine.roles.add_immediate
    below = 0
    for row, operands in code:
        if row.flow == "call":
            function.outgoing_size = max(function.outgoing_size, 4 * len(STANDARD.arguments))
        if (
            (row is step or row.access_bytes)
            and row.operands.endswith("ri")
            and operands[-2] == STACK_POINTER
        ):
            below += max(-signed(operands[-1]), 0)
    function.below_frame = max(function.below_frame, below)
