"""The built-in functions that are not simply the library's under another name."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding, library, numerics, types, variadics, vectors
from toolchain.frontend.sema.assignments import modifiable
from toolchain.frontend.sema.constants import Evaluator, integer_constant
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import assigned, value_of
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.library import BUILTIN
from toolchain.frontend.sema.places import dereference
from toolchain.frontend.sema.relations import common_arithmetic, compatible
from toolchain.frontend.sema.representation import is_signed, lane_type
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.typed import (
    AddressOf,
    Call,
    Constant,
    Convert,
    Expect,
    Expr,
    FloatConstant,
    IntConstant,
    Primitive,
    Reference,
    VectorLiteral,
    string_at,
)
from toolchain.frontend.sema.types import (
    INT,
    INVALID,
    LONG,
    SIZE,
    VOID,
    FloatType,
    IntegerType,
    PointerType,
    Type,
)
from toolchain.ir import ops
from toolchain.ir.ops import Op
from toolchain.support import floats
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token

_RELATIONS = {
    "isless": "<", "islessequal": "<=", "isgreater": ">", "isgreaterequal": ">=", "islessgreater": "<>",
    "isunordered": "?",
}  # fmt: skip
_FLOAT_SUFFIXES = {"f": types.FLOAT, "": types.DOUBLE, "l": types.LONG_DOUBLE}
_INTEGER_SUFFIXES = {"": types.UINT, "l": types.ULONG, "ll": types.ULLONG}
_LANE_MATHS = {
    "sqrt": "sqrt", "floor": "floor", "ceil": "ceil", "trunc": "trunc", "round": "round", "roundeven": "rint",
    "rint": "rint", "sin": "sin", "cos": "cos", "tan": "tan", "exp": "exp", "exp2": "exp2", "log": "log",
    "log2": "log2", "log10": "log10", "pow": "pow", "copysign": "copysign", "fma": "fma",
}  # fmt: skip


class _Row(NamedTuple):
    """`check` gets the context, the name's token and the arguments, each converted as `takes` says."""

    check: Callable[..., Expr]
    takes: Sequence[
        Type | str
    ]  # a type; "value"; "float"; "place", for no conversion; "syntax", for no check
    is_variadic: bool = False  # further values may follow


def is_special(name: str) -> bool:
    return name.startswith(BUILTIN) and name.removeprefix(BUILTIN) in _rows()


def call(cx: Context, at: Token, nodes: Sequence[syntax.Expression]) -> Expr:
    check, takes, is_variadic = _rows()[at.text.removeprefix(BUILTIN)]
    if len(nodes) < len(takes) or (len(nodes) > len(takes) and not is_variadic):
        raise CompileError(at, f"too {'few' if len(nodes) < len(takes) else 'many'} arguments to '{at.text}'")
    wanted = [*takes, *["value"] * (len(nodes) - len(takes))]
    return check(cx, at, *[_argument(cx, node, how, at) for node, how in zip(nodes, wanted, strict=True)])


def _argument(cx: Context, node: syntax.Expression, how: Type | str, at: Token) -> Expr | syntax.Expression:
    if how == "syntax":
        return node
    operand = cx.expression(node)
    if operand.type is INVALID:
        raise Cascade
    value = operand if how == "place" else value_of(cx, operand)
    if how == "float" and not isinstance(value.type, FloatType):
        raise CompileError(value.at, f"'{at.text}' needs a floating-point argument, not {quoted(value.type)}")
    return (
        value if isinstance(how, str) else assigned(cx, value, how, f"an argument of '{at.text}'", value.at)
    )


@cache
def _rows() -> dict[str, _Row]:
    return _control_rows() | _integer_rows() | _float_rows() | _vector_rows()


def _control_rows() -> dict[str, _Row]:
    return {
        "expect": _Row(_expect, (LONG, LONG)),
        "expect_with_probability": _Row(_expect, (LONG, LONG, "value")),
        "unreachable": _Row(lambda cx, at: Primitive(VOID, at, ops.UNREACHABLE, ()), ()),
        "trap": _Row(_trap, ()),
        "constant_p": _Row(_is_constant, ("syntax",)),
        "choose_expr": _Row(_choose, ("syntax",) * 3),
        "object_size": _Row(_object_size, ("syntax",) * 2),
        "prefetch": _Row(
            lambda cx, at, address, *_: Convert(VOID, at, address), ("value",), is_variadic=True
        ),
        "assume_aligned": _Row(_assume_aligned, (PointerType(VOID, types.CONST), "value"), is_variadic=True),
        "va_start": _Row(variadics.start, ("place", "place")),
        "va_copy": _Row(variadics.copy, ("place", "place")),
        "va_end": _Row(variadics.end, ("place",)),
    }


def _expect(cx: Context, at: Token, value: Expr, expected: Expr, *_: Expr) -> Expr:
    if not isinstance(expected, IntConstant):
        return folding.after([expected], value)
    return value if isinstance(value, Constant) else Expect(at, value, expected.value != 0)


def _trap(cx: Context, at: Token) -> Expr:
    abort = library.builtin_function(cx, at.with_text("identifier", BUILTIN + "abort"))
    assert abort and isinstance(abort.type, types.FunctionType)
    return Call(at, abort.type, AddressOf(PointerType(abort.type), at, Reference(abort.type, at, abort)), ())


def _is_constant(cx: Context, at: Token, node: syntax.Expression) -> Expr:
    with cx.unevaluated:
        value = value_of(cx, cx.expression(node))
    is_constant = (
        isinstance(Evaluator(reads_objects=False).value(value), Constant) or string_at(value) is not None
    )
    return folding.integer(int(is_constant), at)


def _choose(cx: Context, at: Token, test: syntax.Expression, *arms: syntax.Expression) -> Expr:
    taken, skipped = (
        arms if integer_constant(cx, test, f"the first argument of '{at.text}'").value else arms[::-1]
    )
    with cx.unevaluated:
        cx.expression(skipped)
    return cx.expression(taken)


def _object_size(cx: Context, at: Token, pointer: syntax.Expression, kind: syntax.Expression) -> Expr:
    """It always gives the answer that means "unknown"."""
    with cx.unevaluated:
        cx.expression(pointer)
    return folding.integer(0 if integer_constant(cx, kind, "the kind of size").value & 2 else -1, at, SIZE)


def _assume_aligned(cx: Context, at: Token, pointer: Expr, *rest: Expr) -> Expr:
    return folding.after(list(rest), folding.convert(pointer, types.VOID_POINTER))


def _operation(op: Op, cx: Context, at: Token, *operands: Expr) -> Expr:
    return folding.primitive(op, operands[0].type, at, *operands)


def _of_one(function: Callable[[str, Expr, Token], Expr], name: str) -> Callable[..., Expr]:
    return lambda cx, at, value: function(name, value, at)


def _integer_rows() -> dict[str, _Row]:
    rows = {}
    for suffix, ctype in _INTEGER_SUFFIXES.items():
        for name in ("clz", "ctz", "popcount", "parity", "ffs", "clrsb"):
            is_of_signed = name in ("ffs", "clrsb")
            rows[name + suffix] = _Row(
                _of_one(numerics.bit_count, name), (types.integer_of_size(ctype.size, is_of_signed),)
            )
    for size in (1, 2, 4, 8):
        ctype = types.integer_of_size(size, signed=False)
        rows[f"rotateleft{ctype.width}"] = _Row(partial(_operation, ops.ROTL), (ctype, ctype))
        rows[f"rotateright{ctype.width}"] = _Row(partial(_operation, ops.ROTR), (ctype, ctype))
        if size > 1:
            rows[f"bswap{ctype.width}"] = _Row(partial(_operation, ops.BSWAP), (ctype,))
    for name, spelling in (("add", "+"), ("sub", "-"), ("mul", "*")):
        rows[f"{name}_overflow"] = _Row(partial(_overflows, spelling), ("value",) * 3)
        for suffix, signed in (("", INT), ("l", LONG), ("ll", types.LLONG)):
            for prefix, ctype in (("s", signed), ("u", types.UNSIGNED_OF[signed])):
                takes = (ctype, ctype, PointerType(ctype))
                rows[f"{prefix}{name}{suffix}_overflow"] = _Row(partial(_overflows, spelling), takes)
    return rows


def _overflows(spelling: str, cx: Context, at: Token, a: Expr, b: Expr, result: Expr) -> Expr:
    target = modifiable(dereference(cx, at, result), at, f"'{at.text}'")
    for each in (a, b, target):
        if not isinstance(each.type, IntegerType):
            raise CompileError(each.at, f"'{at.text}' works on integers, not on {quoted(each.type)}")
    return numerics.overflows(spelling, a, b, target, at)


def _float_rows() -> dict[str, _Row]:
    rows = {name: _Row(partial(_compared, relation), ("value",) * 2) for name, relation in _RELATIONS.items()}
    for name in ("isnan", "isinf", "isinf_sign", "isfinite", "isnormal", "signbit"):
        rows[name] = _Row(_of_one(numerics.classified, name), ("float",))
    for suffix, ctype in _FLOAT_SUFFIXES.items():
        rows[f"inf{suffix}"] = rows[f"huge_val{suffix}"] = _Row(partial(_infinity, ctype), ())
        rows[f"powi{suffix}"] = _Row(_integer_power, (ctype, INT))
        rows[f"nan{suffix}"] = _Row(partial(_nan, ctype), (types.STRING,))
        for name in ("isnan", "isinf", "signbit") if suffix else ():
            rows[name + suffix] = rows[name]._replace(takes=(ctype,))
    classify = _Row(
        lambda cx, at, *given: numerics.class_of([*given[:-1]], given[-1], at), (*[INT] * 5, "float")
    )
    return rows | {"fpclassify": classify, "complex": _Row(_complex, ("float", "float"))}


def _compared(relation: str, cx: Context, at: Token, a: Expr, b: Expr) -> Expr:
    common = common_arithmetic(a.type, b.type) if a.type.is_arithmetic and b.type.is_arithmetic else None
    if not isinstance(common, FloatType):
        raise CompileError(at, f"'{at.text}' needs floating-point arguments")
    return numerics.quietly_compared(relation, folding.convert(a, common), folding.convert(b, common), at)


def _integer_power(cx: Context, at: Token, base: Expr, power: Expr) -> Expr:
    name = "__powisf2" if base.type is types.FLOAT else "__powidf2"
    return library.runtime_call(name, base.type, (base, power), at)


def _complex(cx: Context, at: Token, real: Expr, imaginary: Expr) -> Expr:
    if real.type is not imaginary.type:
        raise CompileError(at, f"the arguments of '{at.text}' must have one type")
    return VectorLiteral(types.complex_of(real.type), at, [real, imaginary])


def _infinity(ctype: Type, cx: Context, at: Token) -> Expr:
    return numerics.infinity(ctype, at)


def _nan(ctype: FloatType, cx: Context, at: Token, payload: Expr) -> Expr:
    digits = (string_at(payload) or b"?").rstrip(b"\0").decode("ascii", "surrogateescape") or "0"
    try:
        bits = int(digits, 16 if digits[:2].lower() == "0x" else 8 if digits[0] == "0" else 10)
    except ValueError:
        raise CompileError(
            payload.at, f"'{at.text}' needs a string literal that is empty or a number"
        ) from None
    return FloatConstant(
        ctype, at, floats.quiet_nan(ctype.width) | bits % (1 << floats.FRACTION_BITS[ctype.width])
    )


def _vector_rows() -> dict[str, _Row]:
    counts = {name: len(library.known_functions()[maths].letters) - 1 for name, maths in _LANE_MATHS.items()}
    counts |= {"abs": 1, "min": 2, "max": 2, "popcount": 1}
    return {
        "shuffle": _Row(
            lambda cx, at, *given: vectors.shuffle(at, [*given]), ("value",) * 2, is_variadic=True
        ),
        "shufflevector": _Row(
            lambda cx, at, *given: vectors.shuffle_by_constants(at, [*given]),
            ("value",) * 3,
            is_variadic=True,
        ),
        **{
            f"elementwise_{name}": _Row(partial(_lane_by_lane, name), ("value",) * n)
            for name, n in counts.items()
        },
    }


def _lane_by_lane(name: str, cx: Context, at: Token, *operands: Expr) -> Expr:
    """clang's `__builtin_elementwise_NAME`."""
    first, lane = operands[0], lane_type(operands[0].type)
    if not all(compatible(each.type, first.type) for each in operands):
        raise CompileError(at, f"the arguments of '{at.text}' must have one type")
    if isinstance(lane, FloatType) and name != "popcount":
        return library.mathematical(_LANE_MATHS.get(name, f"f{name}"), [*operands], at)
    if not isinstance(lane, IntegerType) or name in _LANE_MATHS or (name == "abs" and not is_signed(lane)):
        raise CompileError(at, f"cannot apply '{at.text}' to {quoted(first.type)}")
    if name == "popcount":
        return _operation(ops.POPCOUNT, cx, at, first)
    if name == "abs":
        return numerics.absolute(first, at)
    a, b = (folding.saved(each) for each in operands)
    return numerics.choice(folding.arithmetic("<" if name == "min" else ">", a, b, at), a, b, at)
