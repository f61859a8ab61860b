"""The table of LLVM's intrinsics, and the lowering of those that touch memory or call the library."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from toolchain.ir import ops
from toolchain.ir.builder import INTRINSIC_TYPES, Builder
from toolchain.ir.code import Slot
from toolchain.ir.module import Function
from toolchain.ir.ops import Op
from toolchain.ir.signature import signature
from toolchain.ir.types import F32, I32, I64, PTR, VOID, Type, VectorType
from toolchain.ir.values import FALSE, TRUE, Value, splat, undef
from toolchain.llvm import float_intrinsics as real
from toolchain.llvm import integer_intrinsics as whole
from toolchain.llvm.scanner import ReadError, unsupported
from toolchain.target.intrinsics import Intrinsic, bound_to

_HINTS = (
    "lifetime", "dbg", "assume", "experimental.noalias.scope.decl", "invariant", "prefetch", "donothing",
    "sideeffect", "var.annotation", "va_end", "fake.use", "pseudoprobe",
)  # fmt: skip
_IDENTITIES = (
    "expect", "ssa.copy", "launder.invariant.group", "strip.invariant.group", "annotation", "ptr.annotation",
    "threadlocal.address", "arithmetic.fence", "canonicalize",
)  # fmt: skip
_MATHS = {
    **dict.fromkeys(("floor", "ceil", "trunc", "rint", "nearbyint", "round"), 1),
    **dict.fromkeys(("exp", "exp2", "log", "log2", "log10"), 1),
    **dict.fromkeys(("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"), 1),
    "fabs": 1, "sqrt": 1, "copysign": 2, "pow": 2, "atan2": 2, "fma": 3,
}  # fmt: skip
_EXTREMES = {"smin": ops.SLT, "smax": ops.SGT, "umin": ops.ULT, "umax": ops.UGT}
_BIT_COUNTS = {"ctlz": ops.CLZ, "cttz": ops.CTZ, "ctpop": ops.POPCOUNT, "bswap": ops.BSWAP}


class _Row(NamedTuple):
    operands: int  # how many `lower` takes; later ones are hints, and their number varies between versions
    lower: Callable[..., Value | list[Value] | None]
    takes_result: bool = False  # its type comes before the operands


class Intrinsics:
    """Lowers the intrinsic calls of one module. Set `function` before each function's."""

    function: Function

    def __init__(self) -> None:
        self._rows = _integer_rows() | _float_rows() | self._memory_rows() | self._library_rows()

    def lower(self, build: Builder, name: str, args: list[Value], results: list[Type]) -> list[Value]:
        if row := bound_to(name):
            value = _machine_intrinsic(build, row, args)
            return [_retyped(build, value, type_) for type_ in results]
        stem = name.removeprefix("llvm.")
        while stem and stem not in self._rows and stem not in _HINTS:
            stem = stem.rpartition(".")[0]
        if not stem:
            raise unsupported(f"the intrinsic '{name}'")
        if stem in _HINTS:
            return [undef(type_) for type_ in results]
        count, lower, takes_result = self._rows[stem]
        if len(args) >= count and (results or not takes_result):
            lowered = lower(build, *(results[:1] if takes_result else ()), *args[:count])
            values = [
                each
                for each in (lowered if isinstance(lowered, list) else [lowered])
                if each and each.type is not VOID
            ]
            if [value.type for value in values] == results:
                return values
        raise ReadError(f"the intrinsic '{name}' is called with the wrong types")

    def _memory_rows(self) -> dict[str, _Row]:
        return {
            **{
                name: _Row(4, partial(_block_write, ops.BY_NAME[name]))
                for name in ("memcpy", "memmove", "memset")
            },
            **dict.fromkeys(_IDENTITIES, _Row(1, lambda build, value: value)),
            "stacksave": _Row(0, lambda build: build.emit(ops.STACK_SAVE, PTR)),
            "stackrestore": _Row(1, lambda build, top: build.emit(ops.STACK_RESTORE, VOID, (top,))),
            "va_start": _Row(1, lambda build, at: build.store(at, build.emit(ops.VA_START, PTR))),
            "va_copy": _Row(2, lambda build, to, source: build.store(to, build.load(PTR, source))),
            "load.relative": _Row(
                2, lambda build, at, by: build.ptradd(at, build.load(I32, build.ptradd(at, by)))
            ),
            "ptrmask": _Row(2, _mask_pointer),
            "is.constant": _Row(0, lambda build: FALSE),
            "objectsize": _Row(2, lambda build, type_, _, least: splat(type_, -(least is not TRUE)), True),
        }

    def _library_rows(self) -> dict[str, _Row]:
        roundings = ("lround", "llround", "lrint", "llrint")
        return {
            **dict.fromkeys(("trap", "debugtrap", "ubsantrap"), _Row(0, self._abort)),
            **{name: _Row(1, partial(self._call_maths, name), takes_result=True) for name in roundings},
            "ldexp": _Row(2, partial(self._call_maths, "ldexp"), takes_result=True),
            "powi": _Row(2, self._integer_power),
            "frexp": _Row(1, lambda build, value: self._with_second_result("frexp", build, value, I32)),
            "modf": _Row(1, lambda build, value: self._with_second_result("modf", build, value, value.type)),
        }

    def _abort(self, build: Builder) -> None:
        build.call(self.function.module.declare("abort", signature(())), signature(()), ())

    def _call_maths(self, name: str, build: Builder, result: Type, *args: Value) -> Value:
        if isinstance(args[0].type, VectorType):
            raise unsupported(f"'llvm.{name}' on vectors")
        if not name.endswith(("round", "rint")):
            return self._call_library(name, build, result, args)
        if result.size > 4:  # a rounding may give any integer type, whatever its name
            return build.resize(self._call_library(f"ll{name.lstrip('l')}", build, I64, args), result, True)
        return build.resize(self._call_library(f"l{name.lstrip('l')}", build, I32, args), result, True)

    def _call_library(self, name: str, build: Builder, result: Type, args: tuple[Value, ...]) -> Value:
        return self._call(name + "f" * (args[0].type is F32), build, result, args)

    def _integer_power(self, build: Builder, base: Value, exponent: Value) -> Value:
        if isinstance(base.type, VectorType):
            raise unsupported("'llvm.powi' on vectors")
        name = "__powisf2" if base.type is F32 else "__powidf2"
        return self._call(name, build, base.type, (base, exponent))

    def _call(self, name: str, build: Builder, result: Type, args: tuple[Value, ...]) -> Value:
        prototype = signature(tuple(arg.type for arg in args), result)
        return build.call(self.function.module.declare(name, prototype), prototype, args)

    def _with_second_result(self, name: str, build: Builder, value: Value, second: Type) -> list[Value]:
        entry = self.function.entry
        slot = Builder(entry, entry.first).emit(ops.ALLOCA, PTR, attr=Slot(second.size, 8))
        return [self._call_maths(name, build, value.type, value, slot), build.load(second, slot)]


def _integer_rows() -> dict[str, _Row]:
    rows = {
        "abs": _Row(1, whole.absolute),
        "bitreverse": _Row(1, whole.reverse_bits),
        "fshl": _Row(3, partial(whole.funnel_shift, True)),
        "fshr": _Row(3, partial(whole.funnel_shift, False)),
        "scmp": _Row(2, partial(whole.three_way, ops.SLT), takes_result=True),
        "ucmp": _Row(2, partial(whole.three_way, ops.ULT), takes_result=True),
    }
    rows |= {name: _Row(1, partial(_unary, op)) for name, op in _BIT_COUNTS.items()}
    for name, op in _EXTREMES.items():
        rows[name] = _Row(2, partial(whole.choose, op))
        rows[f"vector.reduce.{name}"] = _Row(1, partial(whole.reduce_lanes, partial(whole.choose, op)))
    for op in (ops.ADD, ops.MUL, ops.AND, ops.OR, ops.XOR, ops.FADD, ops.FMUL):
        operands = 2 if op.shape == "float-binary" else 1
        rows[f"vector.reduce.{op}"] = _Row(operands, partial(whole.reduce_lanes, partial(_binary, op)))
    for letter, signed in (("s", True), ("u", False)):
        for op in (ops.ADD, ops.SUB, ops.MUL):
            rows[f"{letter}{op}.with.overflow"] = _Row(2, partial(whole.with_overflow, op, signed))
        for op in (ops.ADD, ops.SUB):
            rows[f"{letter}{op}.sat"] = _Row(2, partial(whole.saturating, op, signed))
    return rows


def _float_rows() -> dict[str, _Row]:
    rows = {name: _Row(count, partial(maths, name)) for name, count in _MATHS.items()}
    for name, op in (("min", ops.FMINNUM), ("max", ops.FMAXNUM)):
        rows[f"{name}num"] = _Row(2, partial(_binary, op))
        rows[f"{name}imum"] = _Row(2, partial(real.ordered_extreme, op, True))
        rows[f"{name}imumnum"] = _Row(2, partial(real.ordered_extreme, op, False))
        rows[f"vector.reduce.f{name}"] = _Row(1, partial(whole.reduce_lanes, partial(_binary, op)))
    return rows | {
        "fmuladd": _Row(3, real.multiply_add),
        "is.fpclass": _Row(2, real.is_in_class),
        "fptosi.sat": _Row(1, partial(real.saturating_conversion, True), takes_result=True),
        "fptoui.sat": _Row(1, partial(real.saturating_conversion, False), takes_result=True),
        "roundeven": _Row(1, partial(maths, "rint")),
        "exp10": _Row(1, lambda build, x: maths("pow", build, real.like(x, 10.0), x)),
        "sincos": _Row(1, lambda build, x: [maths("sin", build, x), maths("cos", build, x)]),
    }


def maths(name: str, build: Builder, *args: Value) -> Value:
    if op := ops.OF_FUNCTION.get(name):
        return build.compute(op, args[0].type, *args)
    return build.emit(ops.MATH, args[0].type, args, name)


def _unary(op: Op, build: Builder, operand: Value) -> Value:
    return build.unary(op, operand)


def _binary(op: Op, build: Builder, left: Value, right: Value) -> Value:
    return build.binary(op, left, right)


def _block_write(op: Op, build: Builder, to: Value, source: Value, size: Value, volatile: Value) -> None:
    if op is ops.MEMSET:
        source = build.resize(source, I32)
    build.emit(op, VOID, (to, source, build.resize(size, I32)), volatile is TRUE)


def _mask_pointer(build: Builder, pointer: Value, mask: Value) -> Value:
    """As an offset, so that the result still points into the same object."""
    address = build.cast(ops.PTRTOINT, pointer, I32)
    return build.ptradd(pointer, build.binary(ops.SUB, build.binary(ops.AND, address, mask), address))


def _machine_intrinsic(build: Builder, row: Intrinsic, args: list[Value]) -> Value:
    if len(args) != len(row.params):
        raise ReadError(f"the intrinsic '{row.name}' takes {len(row.params)} arguments, not {len(args)}")
    types = [INTRINSIC_TYPES[letter] for letter in row.params]
    return build.intrinsic(row, [_retyped(build, arg, type_) for arg, type_ in zip(args, types, strict=True)])


def _retyped(build: Builder, value: Value, type_: Type) -> Value:
    """Old headers declare some words as pointers."""
    return build.cast(ops.PTRTOINT if value.type is PTR else ops.BITCAST, value, type_)
