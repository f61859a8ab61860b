"""Asks for printf's floating-point half, to which the library refers only weakly."""

from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import F64

_FLOAT_FORMATTER = "__trax_printf_float"


def require_float_formatter(function: Function) -> None:
    """If the function passes a double to a variadic call. Once doubles are words, it is too late to tell."""
    required = function.module.required
    if _FLOAT_FORMATTER not in required and any(map(_passes_a_variadic_double, function.instructions())):
        required.append(_FLOAT_FORMATTER)


def _passes_a_variadic_double(inst: Inst) -> bool:
    return inst.op is ops.CALL and inst.signature.variadic and any(arg.type is F64 for arg in inst.args)
