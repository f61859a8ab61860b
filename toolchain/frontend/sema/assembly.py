"""`asm` statements with no instructions, which programs use to hide values and memory from the optimiser.

They are spelt out in plain C: each operand passes through a volatile object, and a "memory" clobber is a call
through a volatile pointer, of a function that does nothing.
"""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding
from toolchain.frontend.sema.assignments import modifiable
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import cast, value_of
from toolchain.frontend.sema.literals import plain_string
from toolchain.frontend.sema.relations import storable
from toolchain.frontend.sema.symbols import Function
from toolchain.frontend.sema.typed import (
    Assign,
    Block,
    Call,
    Evaluate,
    Expr,
    Load,
    Place,
    Reference,
    Saved,
    Statement,
    Update,
)
from toolchain.frontend.sema.types import INVALID, VOID, VOLATILE, FloatType, FunctionType, Qualified
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token


def check_empty(cx: Context, node: syntax.Asm) -> None:
    if plain_string(cx, node.template, "the text of an 'asm'").strip() or node.labels:
        raise CompileError(node.token, "inline assembly is not supported; put the code in a .s file")


def statement(cx: Context, node: syntax.Asm) -> Statement:
    check_empty(cx, node)
    effects = []
    tied: dict[str, Expr] = {}  # an input, by the number of the output that shares its register
    for each in node.inputs:
        constraint, operand = _constraint(cx, each), cx.expression(each.value)
        tied[constraint] = folding.saved(_hidden(_passed(cx, constraint, operand)))
        effects.append(tied[constraint])
    effects += [_output(cx, each, tied.get(str(number))) for number, each in enumerate(node.outputs)]
    if "memory" in [plain_string(cx, each, "a clobber") for each in node.clobbers]:
        effects.append(_opaque_call(cx, node.token))
    return Block(node.token, [Evaluate(each) for each in effects])


def _constraint(cx: Context, operand: syntax.AsmOperand) -> str:
    text = plain_string(cx, operand.constraint, "a constraint")
    if "[" in text:
        raise CompileError(operand.token, "a constraint that names another operand is not supported")
    return text


def _passed(cx: Context, constraint: str, operand: Expr) -> Expr:
    if constraint.endswith("m") and isinstance(operand, Place) and operand.type is not INVALID:
        return folding.for_effects(operand)
    return value_of(cx, operand)


def _output(cx: Context, node: syntax.AsmOperand, tied: Expr | None) -> Expr:
    """No instruction changes it, so it gets the input that shares its register, or stays as it is."""
    at, constraint, operand = node.token, _constraint(cx, node), cx.expression(node.value)
    if not constraint.startswith(("=", "+")):
        raise CompileError(at, "the constraint of an output must start with '=' or '+'")
    if tied is None and constraint[1:] == "m":
        return _hidden(_passed(cx, constraint, operand))
    place = modifiable(operand, at, "'asm' output")
    if tied:
        if isinstance(tied.type, FloatType) != isinstance(place.type, FloatType):
            raise CompileError(at, "an integer and a float that share a register are not supported")
        return Assign(at, place, tied if tied.type is place.type else cast(cx, tied, place.type, at))
    previous = Saved(Load(place))
    update = Update(at, place, previous, _hidden(previous), gives_previous=False)
    if constraint[0] == "=" and isinstance(place, Reference):  # its address keeps -Wuninitialized quiet
        return folding.after([folding.for_effects(place)], update)
    return update


def _hidden(value: Expr) -> Expr:
    ctype, at = storable(value.type), value.at
    if ctype is VOID:
        raise CompileError(at, "an operand of 'asm' cannot have type 'void'")
    box = folding.temporary(ctype, at, VOLATILE)
    return folding.after([Assign(at, box, folding.convert(value, ctype))], Load(box))


def _opaque_call(cx: Context, at: Token) -> Expr:
    ctype = FunctionType(VOID, ())
    if cx.empty_function is None:
        cx.empty_function = Function(".barrier", at, Qualified(ctype), is_defined=True, body=Block(at, []))
        cx.statics.append(cx.empty_function)
    return Call(at, ctype, _hidden(value_of(cx, Reference(ctype, at, cx.empty_function))), ())
