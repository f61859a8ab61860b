"""The values of `math.h`'s functions of constants, which gcc takes in a static initialiser: `4 * atan(1)`.

Only there: anywhere else the call is made, since the library may round differently in the last place.
"""

import math
from collections.abc import Sequence

from toolchain.frontend.sema.representation import machine_constant
from toolchain.frontend.sema.typed import NONSTANDARD, Expr, FloatConstant, Primitive
from toolchain.support import floats

_AS_IN_PYTHON = (
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "cos", "cosh", "erf", "erfc",
    "exp", "exp2", "expm1", "floor", "fmod", "hypot", "log", "log10", "log1p", "log2", "pow", "remainder",
    "sin", "sinh", "tan", "tanh", "trunc",
)  # fmt: skip


def value_of_call(call: Primitive, operands: Sequence[Expr]) -> Expr | None:
    numbers = [machine_constant(each).as_float for each in operands if isinstance(each, FloatConstant)]
    if call.function not in _AS_IN_PYTHON or len(numbers) < len(operands):
        return None
    try:
        result = getattr(math, call.function)(*numbers)
    except (ValueError, OverflowError):
        return None
    if isinstance(result, int):  # a rounding, which keeps the sign of a zero
        result = math.copysign(result, numbers[0])
    return FloatConstant(call.type, call.at, floats.from_float(result, 8 * call.type.size), NONSTANDARD)
