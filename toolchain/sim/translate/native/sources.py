"""Puts together the files of C: the numbers that Python also knows, the records, and what is in runtime/."""

import os
from collections.abc import Iterable, Mapping

from toolchain.objects.code import BY_HOLDER
from toolchain.scene.memory import CHANNELS
from toolchain.sim.core import global_unit
from toolchain.sim.core.calls import RETURN_DISTANCE
from toolchain.sim.core.meanings import LANE_STRIDE, Meaning, Subroutine
from toolchain.sim.core.op import CARRY, NOWHERE
from toolchain.sim.core.pixels import ONE
from toolchain.sim.core.scoreboard import MAX_WRITE_DELAY
from toolchain.sim.timing.demands import FETCHES_A_CYCLE
from toolchain.sim.timing.memory import MAX_BACKLOG
from toolchain.sim.translate.native import state
from toolchain.support.files import read_text
from toolchain.target import registers

_RUNTIME = os.path.join(os.path.dirname(__file__), "runtime")
_TYPES = """\
typedef __UINT8_TYPE__ u8;
typedef __UINT16_TYPE__ u16;
typedef __UINT32_TYPE__ u32;
typedef __INT32_TYPE__ i32;
typedef __UINT64_TYPE__ u64;
typedef __INT64_TYPE__ i64;"""
_CONSTANTS = {
    "REGISTERS": registers.COUNT,
    "LANES": registers.LANES,
    "LANE_STRIDE": LANE_STRIDE,
    "ZERO": registers.ZERO,
    "STACK_POINTER": registers.STACK_POINTER,
    "BY_HOLDER": BY_HOLDER,
    "CARRY": CARRY,
    "NOWHERE": NOWHERE,
    "NONE": state.NONE,
    "CHANNELS": CHANNELS,
    "ONE": ONE,
    "RETURN_DISTANCE": RETURN_DISTANCE,
    "RANDOM_MULTIPLIER": global_unit.RANDOM_MULTIPLIER,
    "RANDOM_INCREMENT": global_unit.RANDOM_INCREMENT,
    "MAX_WRITE_DELAY": MAX_WRITE_DELAY,
    "MAX_BACKLOG": MAX_BACKLOG,
    "FETCHES_A_CYCLE": FETCHES_A_CYCLE,
    "CLAIM_SLOTS": state.CLAIM_SLOTS,
}
# The fields of the chip that machine.h knows as macros, so that compiled pieces can have them as numbers.
LOCAL_LIMITS = ("first_readable", "first_writable", "local_size", "stack_limit", "heap_end_index")


def source(macros: Mapping[str, object], meanings: Iterable[Meaning], *files: str) -> str:
    """With the functions that the statements of these meanings call."""
    definitions = [f"#define {name.upper()} {value}" for name, value in {**_CONSTANTS, **macros}.items()]
    texts = [read_text(os.path.join(_RUNTIME, name)) for name in ("machine.h", *files)]
    if subroutines := dict.fromkeys(each for each in meanings if isinstance(each, Subroutine)):
        from toolchain.sim.translate.native.subroutines import definition

        texts[1:1] = [definition(each.instruction) for each in subroutines]
    return "\n".join([_TYPES, *definitions, state.declarations(), *texts])
