"""The records that Python and C share. Their declarations in C are made from these, so the two agree."""

import mmap
from array import array
from ctypes import Structure, addressof, c_char, c_int64, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from typing import Any

from toolchain.sim.core.op import FILE_SIZE
from toolchain.support.diagnostics import ToolError

NONE = 0xFFFFFFFF  # for an address or a register
CLAIM_SLOTS = 256
MAX_TRANSFERS = 1 << 14

_SCALARS: dict[Any, str] = {c_uint32: "u32", c_uint64: "u64", c_int64: "i64", c_void_p: "void *"}


class Stop(IntEnum):
    """Why the stepper has come back."""

    SPENT = 0
    UNUSUAL = 1  # the interpreter must run the next instruction
    HAZARD = 2  # the clock has a trap to judge


class Transfer(IntEnum):
    """What a branch does to the calls that a thread is in."""

    PLAIN = 0
    CALL = 1
    RETURN = 2
    TAIL_CALL = 3


class Quirk(IntEnum):
    """The ways in which an instruction's timing is unusual, a bit for each."""

    LOADS = 1
    READS_INDIRECTLY = 2
    WRITES_INDIRECTLY = 4
    AWAITS_IMMEDIATE = 8
    HAS_HOLDER = 16  # only simtrax 2016 reads its unawaited register
    HAS_LISTS = 32  # it has more registers than `first_wait`, `second_wait` and `dest`
    IS_BEYOND_2014 = 64  # and so is kept out of 2014's queue for the write port
    HAS_NO_RESULT = 128


class OpRecord(Structure):
    _fields_ = (
        ("piece", c_void_p),  # the compiled code that can be entered here
        ("runs", c_uint64),  # by the stepper
        ("stalls", c_uint64),
        ("pc", c_uint32),
        ("kind", c_uint32),  # its case in the stepper; 0 leaves it to Python
        ("a", c_uint32),
        ("b", c_uint32),
        ("c", c_uint32),
        ("moves_stack", c_uint32),
        ("transfer", c_uint32),
        ("is_computed", c_uint32),  # of a branch
        ("is_entry", c_uint32),  # a thread may come here from another piece, or by a computed branch
        ("latency", c_uint32),
        ("first_wait", c_uint32),
        ("second_wait", c_uint32),
        ("dest", c_uint32),
        ("quirks", c_uint32),
        ("operands", c_void_p),  # all of them, as words
        # Registers as bytes, each list ended by NOWHERE.
        ("waits", c_void_p),
        ("unawaited", c_void_p),
        ("results", c_void_p),
    )


class TransferRecord(Structure):
    _fields_ = (("kind", c_uint32), ("site", c_uint32), ("target", c_uint32), ("cycle", c_int64))


class Arrival(Structure):
    """A line on its way to a cache."""

    _fields_ = (("cycle", c_int64), ("line", c_uint32), ("can_be_joined", c_uint32))


class Cache(Structure):
    _fields_ = (
        ("latency", c_uint32),
        ("shift", c_uint32),
        ("mask", c_uint32),
        ("arriving", c_uint32),
        ("arrivals", c_void_p),  # latest first
        ("tags", c_void_p),  # each a line plus 1, or 0 for none
    )


class Scoreboard(Structure):
    _fields_ = (
        ("now", c_int64),
        ("l1", Cache),
        ("l2", Cache),
        ("memory_latency", c_uint32),
        ("ready", c_int64 * FILE_SIZE),
    )


class Claim(Structure):
    """The latest cycle of simtrax 2014's write port that has been claimed, of those that share a slot."""

    _fields_ = (("cycle", c_int64), ("by", c_uint32))


class Miss(Structure):
    _fields_ = (("cycle", c_int64), ("address", c_uint32), ("pc", c_uint32))


class ClockRecord(Structure):
    _fields_ = (
        ("of_2016", Scoreboard),
        ("of_2014", Scoreboard),
        ("claims", Claim * CLAIM_SLOTS),
        ("misses", Miss * FILE_SIZE),  # by register
        ("misses_end", c_int64),
        ("is_lenient", c_uint32),
        # What the last instruction has met, for Python to judge.
        ("unready", c_uint32),  # a register that it read too soon, or NONE
        ("is_held_up", c_uint32),
    )


class ThreadRecord(Structure):
    _fields_ = (
        ("number", c_uint32),
        ("pc", c_uint32),
        ("next_pc", c_uint32),
        ("branch", c_uint32),  # the one in whose delay slot `pc` is, or NONE
        ("culprit", c_uint32),  # the instruction that has met a hazard
        ("left", c_int64),  # the instructions that it may still run
        ("registers", c_void_p),
        ("local", c_void_p),
        ("clock", c_void_p),
    )


class ChipRecord(Structure):
    _fields_ = (
        ("ops", c_void_p),
        ("code_size", c_uint32),
        ("thread_count", c_uint32),
        ("is_lenient", c_uint32),
        ("steps", c_uint64),  # the instructions that the stepper has run
        # The local store
        ("first_readable", c_uint32),
        ("first_writable", c_uint32),
        ("local_size", c_uint32),
        ("stack_limit", c_uint32),
        ("heap_end_index", c_uint32),  # or NONE
        # What all threads share
        ("words", c_void_p),
        ("word_count", c_uint32),
        ("globals", c_void_p),
        ("seed", c_void_p),
        # The frame buffer
        ("frame_start", c_uint32),
        ("frame_words", c_uint32),
        ("has_pixel", c_uint32),
        ("has_bad_pixel", c_uint32),
        ("pixel_costs", c_void_p),  # or null
        ("last_pixel_cycles", c_void_p),
        # The calls and returns that Python has yet to hear of
        ("is_profiled", c_uint32),
        ("transfer_count", c_uint32),
        ("transfers", TransferRecord * MAX_TRANSFERS),
    )


_RECORDS = (
    OpRecord, TransferRecord, Arrival, Cache, Scoreboard, Claim, Miss, ClockRecord, ThreadRecord, ChipRecord,
)  # fmt: skip


def declarations() -> str:
    lines = [f"enum {{ {member.name} = {member.value} }};" for member in (*Stop, *Transfer, *Quirk)]
    for record in _RECORDS:
        fields = " ".join(_declaration(*field[:2]) for field in record._fields_)
        lines.append(f"typedef struct {{ {fields} }} {_c_name(record)};")
    return "\n".join(lines)


def address_of(buffer: "memoryview | mmap.mmap | array[int]") -> int:
    """It is good for as long as the buffer lives and keeps its size."""
    return addressof((c_char * 0).from_buffer(buffer))


def zeros(size: int) -> mmap.mmap:
    """Memory that costs only what is used."""
    try:
        return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError:
        raise ToolError(f"out of memory: there is no room for {size} more bytes") from None


def _declaration(name: str, kind: Any) -> str:
    if hasattr(kind, "_length_"):
        return f"{_c_name(kind._type_)} {name}[{kind._length_}];"
    return f"{_c_name(kind)} {name};"


def _c_name(kind: Any) -> str:
    return _SCALARS.get(kind) or str(kind.__name__).removesuffix("Record")
