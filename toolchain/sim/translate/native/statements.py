"""The C for each instruction, which the stepper and the compiled pieces share.

It handles the usual case alone, and in every other runs the statement `unusual` before it has had any effect.
The interpreter then takes over at that instruction, as it does for one that has no C at all.
"""

from collections.abc import Sequence

from attrs import frozen

from toolchain.sim.core.formulas import SOURCE_NAMES
from toolchain.sim.core.meanings import Action, Assignments, Branch, Formula, Kind, Meaning, Subroutine
from toolchain.sim.core.op import Op, formula_operands
from toolchain.sim.translate.blocks import can_translate_alone
from toolchain.sim.translate.native.expressions import expression
from toolchain.target.instruction import REGISTER_LETTERS, Instruction
from toolchain.target.registers import COUNT, ZERO

# `a`, `b` and `c` are the operands' values, and `A`, `B` and `C` their numbers. `at` is a variable that
# takes an address, or the register that an indirect move selects. The macros are in machine.h.
_ACTIONS: dict[Meaning, str] = {
    Action.HINT: "",
    Action.DIVIDE: "if (!CAN_DIVIDE({c}, {b})) {unusual} {a} = (i32){c} / (i32){b};",
    Action.READ_INDIRECT: "at = {B} + {c}; if (at >= REGISTERS) {unusual} {a} = r[at].u;",
    Action.WRITE_INDIRECT: "at = {A} + {c}; if (at >= REGISTERS || at == ZERO) {unusual} r[at].u = {b};",
    Action.LOAD_LOCAL: "at = {b} + {c}; if (!CAN_READ(at, {size})) {unusual} {a} = LOCAL(at, {size});",
    Action.STORE_LOCAL: "at = {b} + {c}; if (!CAN_WRITE(at, {size})) {unusual} LOCAL(at, {size}) = {a};",
    Action.LOAD: "at = {b} + {c}; if (at >= word_count) {unusual} {a} = words[at];",
    Action.STORE: "at = {a} + {c}; if (!STORE(at, {b})) {unusual}",
    Action.ADD_TO_MEMORY: "at = {a} + {c}; if (!ADD_TO_MEMORY(at, {b})) {unusual}",
    Action.INCREMENT_GLOBAL: "if (!NAMES_GLOBAL({b}, {C})) {unusual} {a} = GLOBAL({b})++;",
    Action.DECREMENT_GLOBAL: "if (!NAMES_GLOBAL({b}, {C})) {unusual} {a} = GLOBAL({b})--;",
    Action.READ_GLOBAL: "if (!NAMES_GLOBAL({b}, {C})) {unusual} {a} = GLOBAL({b});",
    Action.COUNT_THREAD: "if (!NAMES_GLOBAL({b}, {C})) {unusual} {a} = count_thread(chip, &GLOBAL({b}));",
    Action.ADD_TO_GLOBAL: "if ({b} >= GLOBALS) {unusual} {a} = GLOBAL({b}) += {c};",
    Action.WRITE_GLOBAL: "if ({a} >= GLOBALS) {unusual} GLOBAL({a}) = {b};",
    Action.ACQUIRE: "if ({a} >= GLOBALS || GLOBAL({a})) {unusual} GLOBAL({a}) = 1;",
    Action.RELEASE: "if ({a} >= GLOBALS) {unusual} GLOBAL({a}) = 0;",
    Action.DRAW_RANDOM: "r[{A}].f = draw_random(chip);",
    Action.MOVE_IF_SET: "at = {c} ? {A} : NOWHERE; if ({c}) r[{A}].u = {b};",
    Action.MOVE_IF_CLEAR: "at = {c} ? NOWHERE : {A}; if (!{c}) r[{A}].u = {b};",
    Action.LOAD_LANES: "at = {b} + {c}; if (!CAN_READ(at, 16)) {unusual} LOAD_LANES({A}, at);",
    Action.STORE_LANES: "at = {b} + {c}; if (!CAN_WRITE(at, 16)) {unusual} STORE_LANES({A}, at);",
}
# A program that has one of these is timed, and so only stepped.
_TIMED_ACTIONS: dict[Meaning, str] = {
    Action.READ_CLOCK: "{a} = clock->of_2016.now;",
    Action.PROBE_CACHE: "at = {b} + {c}; if (at >= word_count) {unusual} {a} = in_l1(clock, op, at);",
}


@frozen
class Spelling:
    """How one instruction's operands are written, and how it gives up."""

    row: Instruction
    numbers: Sequence[str]
    unusual: str
    zero_is_constant: bool = False

    def value(self, place: int, kind: Kind = "int") -> str:
        number = self.numbers[place]
        if self.row.operands[place] not in REGISTER_LETTERS:
            return number
        if self.zero_is_constant and number == f"{ZERO}u":
            return "0u" if kind == "int" else "0.0f"
        return f"r[{number}].{'u' if kind == 'int' else 'f'}"

    def variables(self, kind: Kind) -> dict[str, str]:
        cast = "(i64)" if kind == "int" else ""
        values = [cast + self.value(place, kind) for place, _ in formula_operands(self.row)]
        return dict(zip(SOURCE_NAMES, values, strict=False))


def has_statement(meaning: Meaning, is_timed: bool) -> bool:
    return (
        isinstance(meaning, Formula | Branch | Subroutine | Assignments)
        or meaning in _ACTIONS
        or (is_timed and meaning in _TIMED_ACTIONS)
    )


def has_real_registers(op: Op) -> bool:
    """An image from a file has been checked, but one from Python has not."""
    return all(0 <= op.operands[place] < COUNT for place in op.row.places(REGISTER_LETTERS))


def runs_in_c(op: Op, is_timed: bool) -> bool:
    is_for_console = op.meaning is Action.HINT and op.a != 0
    if not has_real_registers(op):
        return False
    return has_statement(op.meaning, is_timed) and can_translate_alone(op) and not is_for_console


def statement(meaning: Meaning, spelling: Spelling) -> str:
    """For an instruction that is not a branch."""
    if isinstance(meaning, Formula):
        return _computation(meaning, spelling)
    if isinstance(meaning, Subroutine):
        return _call(spelling)
    if isinstance(meaning, Assignments):
        return _assignments(meaning, spelling)
    fields = {"unusual": spelling.unusual, "size": str(spelling.row.access_bytes)}
    for place, name in enumerate(SOURCE_NAMES[: len(spelling.row.operands)]):
        fields[name], fields[name.upper()] = spelling.value(place), spelling.numbers[place]
    return (_ACTIONS | _TIMED_ACTIONS)[meaning].format_map(fields)


def decision(branch: Branch, spelling: Spelling, slot: str) -> tuple[str, str]:
    """A branch's condition and its target."""
    names = spelling.variables("int") | {"slot": f"(i64){slot}"}
    condition = f"!!{expression(branch.condition, names)}" if branch.condition else "1"
    return condition, expression(branch.target, names)


def subroutine_name(row: Instruction) -> str:
    return f"subroutine_{row.opcode}"


def _call(spelling: Spelling) -> str:
    row = spelling.row
    sources = [f"io[{index}] = {spelling.value(place)};" for index, place in enumerate(row.sources)]
    results = [f"{spelling.value(place)} = io[{index}];" for index, place in enumerate(row.results)]
    call = f"if (!{subroutine_name(row)}(io)) {spelling.unusual}"
    return " ".join([f"{{ u32 io[{len(row.operands)}];", *sources, call, *results, "}"])


def _assignments(meaning: Assignments, spelling: Spelling) -> str:
    def cell(index: str, kind: Kind = "int") -> str:
        index = index.format(*spelling.numbers)
        return index[1:] if index.startswith("#") else f"r[{index}].{'u' if kind == 'int' else 'f'}"

    texts = [f"if (!CAN_DIVIDE({cell(a)}, {cell(b)})) {spelling.unusual}" for a, b in meaning.divisions]
    for target, formula, sources in meaning.steps:
        cast = "(i64)" if formula.sources == "int" else ""
        names = {
            name: cast + cell(each, formula.sources)
            for name, each in zip(SOURCE_NAMES, sources, strict=False)
        }
        texts.append(f"{cell(target, formula.result)} = {expression(formula.text, names)};")
    return " ".join(texts)


def _computation(formula: Formula, spelling: Spelling) -> str:
    names = spelling.variables(formula.sources) | {"carry": "(i64)r[CARRY].u"}
    result, value = spelling.value(0, formula.result), expression(formula.text, names)
    if formula.carry:
        return f"at = {value}; r[CARRY].u = {expression(formula.carry, names)}; {result} = at;"
    return f"{result} = {value};"
