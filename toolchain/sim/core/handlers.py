"""Makes the interpreter's handlers from the formulas of meanings.py."""

from collections.abc import Sequence
from functools import cache
from typing import cast

from toolchain.sim.core import formulas
from toolchain.sim.core.formulas import SOURCE_NAMES, exact, wrapped
from toolchain.sim.core.meanings import Branch, Formula, Kind
from toolchain.sim.core.op import CARRY, formula_operands
from toolchain.sim.core.thread import Handler
from toolchain.target.instruction import Instruction

_THREAD = "thread."


@cache
def generate_handler(row: Instruction, meaning: Formula | Branch) -> Handler:
    numbers = ["op.a", "op.b", "op.c", *(f"op.operands[{place}]" for place in range(3, len(row.operands)))]
    if isinstance(meaning, Branch):
        body = _branch_body(row, meaning, numbers)
    else:
        body = formula_statements(row, meaning, numbers, _THREAD)
    namespace = formulas.namespace()
    exec("\n ".join(["def handler(thread, op):", *body]), namespace)
    return cast(Handler, namespace["handler"])


def formula_statements(
    row: Instruction, formula: Formula, numbers: Sequence[str], owner: str = ""
) -> list[str]:
    """`numbers` spells each operand. The registers are `words` and `floats`, each after `owner`."""
    words, floats = f"{owner}words", f"{owner}floats"
    sources = source_texts(row, formula.sources, numbers, owner)
    body = [f"{name} = {text}" for name, text in sources.items()]
    names = {name: name for name in sources} | {"carry": f"{words}[{CARRY}]"}
    value = wrapped(formula.text, names) if formula.result == "int" else exact(formula.text, names)
    dest = f"{words if formula.result == 'int' else floats}[{numbers[0]}]"
    if formula.carry:
        return [*body, f"{words}[{CARRY}], {dest} = {exact(formula.carry, names)}, {value}"]
    if not formula.nan_bits:
        return [*body, f"{dest} = {value}"]
    bits = exact(formula.nan_bits, source_texts(row, "int", numbers, owner))
    for_nan = f"if result != result: {words}[{numbers[0]}] = {bits}"
    return [*body, f"result = {value}", for_nan, f"else: {dest} = result"]


def _branch_body(row: Instruction, branch: Branch, numbers: Sequence[str]) -> list[str]:
    names = source_texts(row, "int", numbers, _THREAD) | {"slot": "thread.next_pc"}
    link = ["thread.words[op.a] = thread.next_pc"] if row.flow == "call" else []
    condition = exact(branch.condition, names) if branch.condition else "True"
    return [*link, f"if {condition}: return {wrapped(branch.target, names)}"]


def source_texts(row: Instruction, kind: Kind, numbers: Sequence[str], owner: str = "") -> dict[str, str]:
    """Of each variable in a formula."""
    view = owner + ("words" if kind == "int" else "floats")
    texts = [
        f"{view}[{numbers[place]}]" if is_register else numbers[place]
        for place, is_register in formula_operands(row)
    ]
    return dict(zip(SOURCE_NAMES, texts, strict=False))
