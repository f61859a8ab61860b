"""The records that Python and C share. Their declarations in C are made from these, so the two agree."""

import mmap
from array import array
from ctypes import Structure, addressof, c_char, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from typing import Any

from attrs import fields_dict

from toolchain.sim.core.host_memory import HOST_LINE_BYTES
from toolchain.sim.core.op import FILE_SIZE
from toolchain.sim.timing.counts import CacheCounts, CoreCounts
from toolchain.sim.timing.demands import Need
from toolchain.support.diagnostics import ToolError
from toolchain.support.integers import align_up

NONE = 0xFFFFFFFF  # for an address or a register
CLAIM_SLOTS = 256
MASK_BITS = 64
_CHUNK_BYTES = 1 << 22

_SCALARS: dict[Any, str] = {
    c_uint8: "u8",
    c_uint16: "u16",
    c_uint32: "u32",
    c_uint64: "u64",
    c_int64: "i64",
    c_void_p: "void *",
}


class Stop(IntEnum):
    """Why the stepper has come back."""

    SPENT = 0
    UNUSUAL = 1  # the interpreter must run the next instruction
    HAZARD = 2  # the clock has a trap to judge
    # Only in the model of contention:
    UNDECODED = 3
    PAST_LIMIT = 4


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
    """It takes two of the host's cache lines, of which an instruction that issues needs only the first."""

    _fields_ = (
        ("runs", c_uint64),  # by the stepper
        ("piece", c_void_p),  # the compiled code that can be entered here
        ("kind", c_uint32),  # its case in the stepper; 0 leaves it to Python
        ("a", c_uint32),
        ("b", c_uint32),
        ("c", c_uint32),
        ("latency", c_uint32),
        ("quirks", c_uint32),
        ("unit", c_uint16),
        ("second_unit", c_uint16),
        ("icache_bank", c_uint32),
        ("first_wait", c_uint8),
        ("second_wait", c_uint8),
        ("dest", c_uint8),
        ("moves_stack", c_uint8),
        ("transfer", c_uint8),
        ("is_computed", c_uint8),  # of a branch
        ("is_entry", c_uint8),  # a thread may come here from another piece, or by a computed branch
        ("is_decoded", c_uint8),
        ("need", c_uint8),
        ("is_idle", c_uint8),
        ("is_work", c_uint8),
        ("pc", c_uint32),
        ("operands", c_void_p),  # all of them, as words
        # Registers as bytes, each list ended by NOWHERE.
        ("waits", c_void_p),
        ("unawaited", c_void_p),
        ("results", c_void_p),
        ("stalls", c_uint64),
        ("conflicts", c_uint64),
        ("fetch_conflicts", c_uint64),
        ("stalls_caused", c_uint64),
    )


class TransferRecord(Structure):
    _fields_ = (("kind", c_uint32), ("site", c_uint32), ("target", c_uint32), ("cycle", c_int64))


class Arrival(Structure):
    """A line on its way to a cache."""

    _fields_ = (("cycle", c_int64), ("line", c_uint32), ("can_be_joined", c_uint32))


class Cache(Structure):
    _fields_ = (
        ("latency", c_uint32),
        ("lag", c_uint32),
        ("is_off", c_uint32),
        ("shift", c_uint32),
        ("mask", c_uint32),
        ("arriving", c_uint32),
        ("arrivals", c_void_p),  # latest first
        ("tags", c_void_p),  # each a line plus 1, or 0 for none
    )


class Scoreboard(Structure):
    _fields_ = (
        ("l1", Cache),
        ("l2", Cache),
        ("memory_latency", c_uint32),
        ("now", c_int64),
        ("ready", c_int64 * FILE_SIZE),
    )


class Claim(Structure):
    """The latest cycle of simtrax 2014's write port that has been claimed, of those that share a slot."""

    _fields_ = (("cycle", c_int64), ("by", c_uint32))


class Miss(Structure):
    _fields_ = (("cycle", c_int64), ("address", c_uint32), ("pc", c_uint32))


class ClockRecord(Structure):
    _fields_ = (
        ("is_lenient", c_uint32),
        # What the last instruction has met, for Python to judge.
        ("unready", c_uint32),  # a register that it read too soon, or NONE
        ("is_held_up", c_uint32),
        ("keeps_2014", c_uint32),
        # In the model of contention, the next two take the place of the caches of `of_2016`.
        ("shared_l1", c_void_p),
        ("load_ready", c_int64),  # of the load that has just been accepted
        ("misses_end", c_int64),
        ("of_2016", Scoreboard),
        ("writers", c_uint32 * FILE_SIZE),  # the address of the latest instruction, by register
        ("misses", Miss * FILE_SIZE),  # by register
        ("of_2014", Scoreboard),
        ("claims", Claim * CLAIM_SLOTS),
    )


class Place(Structure):
    _fields_ = (
        ("pc", c_uint32),
        ("next_pc", c_uint32),
        ("branch", c_uint32),  # the one in whose delay slot `pc` is, or NONE
    )


class ThreadRecord(Structure):
    _fields_ = (
        ("place", Place),
        ("number", c_uint32),
        ("registers", c_void_p),
        ("local", c_void_p),
        ("clock", c_void_p),
        ("culprit", c_uint32),  # the instruction that has met a hazard
        ("left", c_int64),  # the instructions that it may still run
        # The calls and returns that Python has yet to hear of
        ("transfers", c_void_p),
        ("transfer_count", c_uint32),
        ("transfer_room", c_uint32),
    )


class ChipRecord(Structure):
    _fields_ = (
        ("ops", c_void_p),
        ("code_size", c_uint32),
        ("thread_count", c_uint32),
        ("is_lenient", c_uint32),
        ("is_profiled", c_uint32),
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
        ("global_count", c_uint32),
        ("seed", c_void_p),
        # The frame buffer
        ("frame_start", c_uint32),
        ("frame_words", c_uint32),
        ("has_pixel", c_uint32),
        ("has_bad_pixel", c_uint32),
        ("zeroed_pixels", c_void_p),
        ("pixel_costs", c_void_p),  # or null
        ("last_pixel_cycles", c_void_p),
    )


class CoreCountsRecord(Structure):
    _fields_ = tuple((name, c_int64) for name in fields_dict(CoreCounts))


class CacheCountsRecord(Structure):
    _fields_ = tuple((name, c_int64) for name in fields_dict(CacheCounts))


class Bank(Structure):
    _fields_ = (("free_from", c_int64), ("read_until", c_int64), ("read_address", c_uint32))


class SharedCache(Structure):
    _fields_ = (
        ("tags", Cache),
        ("counts", CacheCountsRecord),
        ("banks", c_void_p),
        ("bank_count", c_uint32),
        ("copies_reads", c_uint32),
        ("taken_in", c_int64),  # the latest cycle in which a bank was
        ("taken_banks", c_uint64),  # then, as a mask
        # Of an L2
        ("miss_latency", c_uint32),
        ("drain", c_int64),
        ("backlog", c_int64),
        ("drained_until", c_int64),
    )


class ContextRecord(Structure):
    _fields_ = (
        ("next", c_void_p),  # in its set, round and round
        ("icache", c_void_p),  # the number of each bank's next fetch
        ("last_issue", c_int64),
        ("executed", c_int64),  # in C, since Python last asked
        ("place_in_set", c_uint32),
        ("keeps_2014", c_uint8),  # as in its clock
        ("transfer", c_uint8),  # of the branch in whose delay slot it is
        ("is_holding", c_uint8),
        ("has_halted", c_uint8),
        ("is_watched", c_uint8),
        ("awaits_store", c_uint8),  # it holds one that has been refused, and that needs these banks
        ("l1_bank", c_void_p),
        ("l2_bank", c_void_p),
        ("skips_counted", c_int64),  # of its set's, which are not to be added to that store's conflicts
        ("thread", ThreadRecord),
    )


class SetRecord(Structure):
    """The threads that have their core in the same cycles: one of each processor."""

    _fields_ = (
        ("contexts", c_void_p),
        ("first", c_uint32),  # the one that goes first in its next turn
        ("sum_of_last_issues", c_int64),
        # As in sleepers.h
        ("sleepers", c_uint64),
        ("skips", c_int64),  # the turns that have skipped them
        ("is_summed", c_uint32),  # in the next two
        ("least_rank_asleep", c_int64),
        ("last_issues_asleep", c_int64),
        ("l2_sleepers", c_uint64 * MASK_BITS),  # by bank
        ("l1_sleepers", c_uint64 * MASK_BITS),
    )


class CoreRecord(Structure):
    _fields_ = (("counts", CoreCountsRecord), ("l1", SharedCache), ("l2", c_void_p), ("sets", c_void_p))


class ModelRecord(Structure):
    _fields_ = (
        ("cores", c_void_p),
        ("slot_counts", c_void_p),
        ("core_count", c_uint32),
        ("processors", c_uint32),
        ("sets", c_uint32),
        ("has_sleepers", c_uint32),  # whether a set's threads, and each cache's banks, fit in a mask
        ("halted_cores", c_uint32),
        ("now", c_int64),
        ("left", c_int64),  # the instructions that may still run
        ("current", c_uint32),  # the thread that needs Python
        # How far this cycle has got
        ("first_core", c_uint32),
        ("turns", c_uint32),
        ("is_in_turn", c_uint32),
        # And this turn
        ("attempts", c_uint32),
        ("free_slots", c_void_p),
        ("first_fetch", c_int64),  # its number
        ("halted_before", c_int64),
        ("least_rank", c_int64),  # the least `last_issue` so far, and below it that thread's place
        ("lag", c_int64),  # the sum of `now - last_issue`
        ("without_l1", c_uint64),  # the sleepers whose banks were taken before their attempts
        ("without_l2", c_uint64),
    )


_RECORDS = (
    OpRecord, TransferRecord, Arrival, Cache, Scoreboard, Claim, Miss, ClockRecord, Place, ThreadRecord,
    ChipRecord, CoreCountsRecord, CacheCountsRecord, Bank, SharedCache, ContextRecord, SetRecord, CoreRecord,
    ModelRecord,
)  # fmt: skip


def declarations() -> str:
    lines = [f"enum {{ {member.name} = {member.value} }};" for member in (*Stop, *Transfer, *Quirk)]
    lines += [f"enum {{ NEED_{need.name} = {need.value} }};" for need in Need]
    for record in _RECORDS:
        fields = " ".join(_declaration(*field[:2]) for field in record._fields_)
        lines.append(f"typedef struct {{ {fields} }} {_c_name(record)};")
    return "\n".join(lines)


def address_of(buffer: "memoryview | bytearray | mmap.mmap | array[int]") -> int:
    """It is good for as long as the buffer lives and keeps its size."""
    return addressof((c_char * 0).from_buffer(buffer))


def zeros(size: int) -> mmap.mmap:
    """Memory that costs only what is used."""
    try:
        return mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError:
        raise ToolError(f"out of memory: there is no room for {size} more bytes") from None


class Arena:
    """Gives out zeroed memory, which costs only what is used and lasts as long as the arena."""

    def __init__(self) -> None:
        self._chunks: list[mmap.mmap] = []
        self._next = self._end = 0

    def zeros(self, size: int) -> int:
        size = align_up(size, HOST_LINE_BYTES)
        if self._next + size > self._end:
            self._chunks.append(chunk := zeros(max(size, _CHUNK_BYTES)))
            self._next = address_of(chunk)
            self._end = self._next + len(chunk)
        self._next += size
        return self._next - size


def _declaration(name: str, kind: Any) -> str:
    if hasattr(kind, "_length_"):
        return f"{_c_name(kind._type_)} {name}[{kind._length_}];"
    return f"{_c_name(kind)} {name};"


def _c_name(kind: Any) -> str:
    return _SCALARS.get(kind) or str(kind.__name__).removesuffix("Record")
