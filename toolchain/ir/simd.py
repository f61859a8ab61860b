"""What both front ends tell the pass that widens `#pragma omp simd` loops, besides the hint on each loop.

Where a variable's life starts says whether the trips share it. The mark for that is a fill with `undef`,
which is written only in a file that has such a loop.
"""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.remarks import Remark
from toolchain.ir.types import I32, VOID
from toolchain.ir.values import Undef, Value, i32, undef
from toolchain.support.source import Position

# These let trips meet. One may be in a callee, so it counts for all the loops in its file.
ORDERING_PRAGMA = r"\s*#\s*pragma\s+omp\s+(ordered|atomic)\b"
UNORDERED_ONLY = "'omp ordered' and 'omp atomic' are not supported"


def start_life(build: Builder, address: Value, size: int) -> None:
    build.emit(ops.MEMSET, VOID, (address, undef(I32), i32(size)), False)


def starts_life(inst: Inst) -> bool:
    return inst.op is ops.MEMSET and isinstance(inst.args[1], Undef)


def stays_scalar(position: Position | None, reason: str) -> Remark:
    return Remark("vec", position, False, f"this 'omp simd' loop stays scalar: {reason}")
