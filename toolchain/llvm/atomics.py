"""Atomic updates. No other thread sees the local store, so each is an ordinary load and store."""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.values import Value, splat
from toolchain.llvm.integer_intrinsics import choose
from toolchain.llvm.operations import BINARY
from toolchain.llvm.scanner import unsupported

_CHOICES = {"min": ops.SLT, "max": ops.SGT, "umin": ops.ULT, "umax": ops.UGT}


def update(build: Builder, operation: str, address: Value, operand: Value, volatile: bool) -> Value:
    """`atomicrmw`, which gives the old value."""
    old = build.load(operand.type, address, volatile)
    build.store(address, _updated(build, operation, old, operand), volatile)
    return old


def compare_exchange(
    build: Builder, address: Value, expected: Value, desired: Value, volatile: bool
) -> list[Value]:
    """`cmpxchg`, which gives the old value and whether that was the expected one."""
    old = build.load(expected.type, address, volatile)
    matches = build.compare(ops.EQ, old, expected)
    build.store(address, build.select(matches, desired, old), volatile)
    return [old, matches]


def _updated(build: Builder, operation: str, old: Value, operand: Value) -> Value:
    if operation == "xchg":
        return operand
    if operation == "nand":
        return build.binary(ops.XOR, build.binary(ops.AND, old, operand), splat(old.type, -1))
    if operation in _CHOICES:
        return choose(_CHOICES[operation], build, old, operand)
    if operation in BINARY:
        return build.binary(BINARY[operation], old, operand)
    raise unsupported(f"'atomicrmw {operation[:80]}'")
