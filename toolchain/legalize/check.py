"""`check-legal`: the last step, which names whatever the backend could not select."""

from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.legalize import table
from toolchain.support.diagnostics import Diagnostic, ToolError

_MOST_REPORTED = 10


def run(function: Function) -> bool:
    features = function.machine.features
    errors = [
        Diagnostic("error", f"the signature of '{function.name}' needs {rule.owner}", function.position)
        for rule in table.signature_rules(function)[:1]
    ]
    for inst in function.instructions():
        if any(map(table.holds_expression, inst.args)):
            errors.append(_survivor(function, inst, table.CONSTANT_EXPRS))
        elif rules := table.rules_for(inst, features):
            errors.append(_survivor(function, inst, rules[0].owner))
    if errors:
        raise ToolError.of(errors[:_MOST_REPORTED])
    return False


def _survivor(function: Function, inst: Inst, owner: str) -> Diagnostic:
    operation = f"{inst.op} {inst.type} ({', '.join(arg.type.name for arg in inst.args)})"
    reason = (
        "no rule lowers it, and it is not declared legal" if owner == table.CHECK else f"it needs {owner}"
    )
    message = f"'{operation}' in '{function.name}' is not legal on this target: {reason}"
    return Diagnostic("error", message, inst.position)
