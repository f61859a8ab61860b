"""Makes the interpreter's handlers from the rows of formulas.py."""

from functools import cache
from typing import cast

from toolchain.sim import formulas
from toolchain.sim.formulas import BRANCHES, FORMULAS
from toolchain.sim.op import CALLS, CARRY, Handler
from toolchain.target.instructions import BY_NAME

_VIEWS = {"int": "words", "float": "floats"}


@cache
def generated(name: str) -> Handler:
    """The handler of an instruction that has a row in formulas.py."""
    body = _branch_body(name) if name in BRANCHES else _formula_body(name)
    namespace = formulas.helpers()
    exec("\n ".join(["def handler(thread, op):", "words = thread.words", *body]), namespace)
    return cast(Handler, namespace["handler"])


def _formula_body(name: str) -> list[str]:
    formula = FORMULAS[name]
    view = f"thread.{_VIEWS[formula.sources]}"
    sources = zip("ab", "bc", BY_NAME[name].operands[1:], strict=False)
    body = [
        f"{x} = {view}[op.{field}]" if letter == "r" else f"{x} = op.{field}" for x, field, letter in sources
    ]
    names = {"a": "a", "b": "b", "carry": f"words[{CARRY}]"}
    body.append(f"result = {formula.text.format(**names)}")
    if formula.carry:
        body.append(f"words[{CARRY}] = {formula.carry.format(**names)}")
    if formula.nan_bits:
        bits = formula.nan_bits.format(a="words[op.b]", b="words[op.c]")
        body.append(f"if result != result: words[op.a] = {bits}; return")
    return [*body, f"thread.{_VIEWS[formula.result]}[op.a] = result"]


def _branch_body(name: str) -> list[str]:
    branch = BRANCHES[name]
    letters = zip("abc", BY_NAME[name].operands, strict=False)
    names = {field: f"words[op.{field}]" if letter == "r" else f"op.{field}" for field, letter in letters}
    link = ["words[op.a] = thread.next_pc"] if name in CALLS else []
    target = branch.target.format(slot="thread.next_pc", **names)
    return [*link, f"if {branch.condition.format(**names) or True}: return {target}"]
