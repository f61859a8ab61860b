"""Makes the interpreter's handlers from the formulas of meanings.py."""

from functools import cache
from typing import cast

from toolchain.sim.core import formulas
from toolchain.sim.core.formulas import SOURCE_NAMES, exact, wrapped
from toolchain.sim.core.meanings import Branch, Formula, Kind
from toolchain.sim.core.op import CARRY, formula_operands
from toolchain.sim.core.thread import Handler
from toolchain.target.instruction import Instruction

_VIEWS = {"int": "words", "float": "thread.floats"}


@cache
def generate_handler(row: Instruction, meaning: Formula | Branch) -> Handler:
    body = _branch_body(row, meaning) if isinstance(meaning, Branch) else _formula_body(row, meaning)
    namespace = formulas.namespace()
    exec("\n ".join(["def handler(thread, op):", "words = thread.words", *body]), namespace)
    return cast(Handler, namespace["handler"])


def _formula_body(row: Instruction, formula: Formula) -> list[str]:
    sources = _sources(row, formula.sources)
    body = [f"{name} = {text}" for name, text in sources.items()]
    names = {name: name for name in sources} | {"carry": f"words[{CARRY}]"}
    spell = wrapped if formula.result == "int" else exact
    body.append(f"result = {spell(formula.text, names)}")
    if formula.carry:
        body.append(f"words[{CARRY}] = {exact(formula.carry, names)}")
    if formula.nan_bits:
        bits = exact(formula.nan_bits, _sources(row, "int"))
        body.append(f"if result != result: words[op.a] = {bits}; return")
    return [*body, f"{_VIEWS[formula.result]}[op.a] = result"]


def _branch_body(row: Instruction, branch: Branch) -> list[str]:
    names = _sources(row, "int") | {"slot": "thread.next_pc"}
    link = ["words[op.a] = thread.next_pc"] if row.flow == "call" else []
    condition = exact(branch.condition, names) if branch.condition else "True"
    return [*link, f"if {condition}: return {wrapped(branch.target, names)}"]


def _sources(row: Instruction, kind: Kind) -> dict[str, str]:
    texts = [
        f"{_VIEWS[kind]}[op.operands[{place}]]" if is_register else f"op.operands[{place}]"
        for place, is_register in formula_operands(row)
    ]
    return dict(zip(SOURCE_NAMES, texts, strict=False))
