"""Divides a small integer through a float reciprocal, exactly.

For |x| < 2**21 and any y but zero, x / y is (int)((float)x * ((1 + 2**-23) / (float)y)). The bias outweighs
the rounding of the reciprocal, so the product is never short of the true quotient; and all the errors
together stay under 2**-22 of it, too little to reach the next integer.
"""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.types import F32, I32
from toolchain.ir.values import Value, float_const

INTEGER_LIMIT = 1 << 21
_BIAS = 1 + 2.0**-23


def biased_reciprocal(build: Builder, divisor: Value) -> Value:
    return build.binary(ops.FDIV, float_const(F32, _BIAS), build.cast(ops.SITOFP, divisor, F32))


def small_quotient(build: Builder, dividend: Value, reciprocal: Value) -> Value:
    product = build.binary(ops.FMUL, build.cast(ops.SITOFP, dividend, F32), reciprocal)
    return build.cast(ops.FPTOSI, product, I32)
