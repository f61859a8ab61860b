"""Edits that several passes make: calls to the runtime, and sweeping up."""

from collections.abc import Sequence

from toolchain.edit.rewiring import erase_dead_code
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.signature import signature
from toolchain.ir.types import Type
from toolchain.ir.values import Value


def call_routine(
    function: Function, builder: Builder, name: str, args: Sequence[Value], *results: Type
) -> Inst:
    shape = signature(tuple(arg.type for arg in args), *results)
    return builder.call(function.module.declare(name, shape), shape, args)


def negate_if(build: Builder, sign: Value, value: Value) -> Value:
    """`sign` is all ones or zero."""
    return build.binary(ops.SUB, build.binary(ops.XOR, value, sign), sign)


def sweep(function: Function) -> None:
    """Erase what a rewrite left unused, such as the high word of a sum that is truncated."""
    remove_unreachable(function)
    erase_dead_code(function)
