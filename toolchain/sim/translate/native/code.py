"""An image's code as the stepper reads it: decoded a piece at a time, as it is reached."""

from array import array
from bisect import bisect_right
from ctypes import addressof, sizeof
from itertools import pairwise

from toolchain.sim.core.calls import RETURN_DISTANCE
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import CARRY, NOWHERE, Op
from toolchain.sim.core.program import Program
from toolchain.sim.core.scoreboard import StepCache
from toolchain.sim.timing.demands import Demands
from toolchain.sim.translate.native.state import OpRecord, Quirk, Transfer, address_of, zeros
from toolchain.sim.translate.native.statements import has_real_registers, runs_in_c
from toolchain.sim.translate.native.stepper import Stepper
from toolchain.support.diagnostics import ToolError
from toolchain.target import registers

_LONGEST_PIECE = 800
_SHORTEST_PIECE = 100  # shorter functions share one
_PAST_THE_END = 2  # a thread may get this far, and must find a record that leaves it to Python
_ALWAYS_READY = CARRY  # which is no instruction's timed result
_TRANSFERS = {"call": Transfer.CALL, "return": Transfer.RETURN}


class Code:
    def __init__(self, chip: Chip, stepper: Stepper, is_timed: bool) -> None:
        self.program = program = chip.program
        self._demands = Demands(chip)
        self.stepper = stepper
        self._is_timed = is_timed
        table = OpRecord * (program.size + _PAST_THE_END)
        self.records = table.from_buffer(zeros(sizeof(table)))
        self.decoded: dict[int, range] = {}  # the pieces, by their starts
        self._starts = _piece_starts(program)
        for entry in program.entries:
            self.records[min(entry, program.size)].is_entry = True
        self._lists: dict[tuple[str, tuple[int, ...]], array[int]] = {}

    def address(self, op: Op) -> int:
        return addressof(self.records) + op.pc * sizeof(OpRecord)

    def decode_around(self, pc: int) -> bool:
        """Return whether that was still to do."""
        index = bisect_right(self._starts, pc)
        if pc >= self.program.size or self._starts[index - 1] in self.decoded:
            return False
        piece = range(self._starts[index - 1], self._starts[index])
        self.decoded[piece.start] = piece
        for address in piece:
            self._decode(self.program[address], self.records[address])
            self._mark_entry(self.program[address], piece)
        return True

    def settle(self, tally: StepCache) -> None:
        """Move each address's counts there."""
        for piece in self.decoded.values():
            for pc in piece:
                record = self.records[pc]
                tally.executions[pc] += record.runs
                tally.stalls[pc] += record.stalls
                tally.stalls_caused[pc] += record.stalls_caused
                tally.conflicts[pc] += record.conflicts
                tally.fetch_conflicts[pc] += record.fetch_conflicts
                record.runs = record.stalls = record.stalls_caused = 0
                record.conflicts = record.fetch_conflicts = 0

    def _mark_entry(self, op: Op, piece: range) -> None:
        """The stepper marks the targets of computed branches as it finds them."""
        if op.label is not None and op.label not in piece and op.label < self.program.size:
            self.records[op.label].is_entry = True
        if op.row.flow == "call":
            self.records[op.pc + RETURN_DISTANCE].is_entry = True

    def _decode(self, op: Op, record: OpRecord) -> None:
        record.kind = self.stepper.kinds[op.row] if runs_in_c(op, self._is_timed) else 0
        record.pc, record.a, record.b, record.c = op.pc, op.a, op.b, op.c
        if len(op.operands) > 3:
            record.operands = self._list("I", *op.operands)
        record.is_decoded, record.moves_stack = True, op.moves_stack
        record.is_computed = op.is_branch and op.label is None
        record.transfer = (
            Transfer.TAIL_CALL if op.is_tail_call else _TRANSFERS.get(op.row.flow, Transfer.PLAIN)
        )
        if not self._is_timed:
            return
        if not has_real_registers(op):
            raise ToolError(f"instruction {op.pc} of the image names a register that does not exist")
        record.latency, record.dest, record.quirks = op.latency, op.dest, _quirks(op)
        record.first_wait, record.second_wait, *_ = (*op.waits, _ALWAYS_READY, _ALWAYS_READY)
        record.waits = self._list("B", *op.waits, NOWHERE)
        record.unawaited = self._list("B", *op.unawaited, NOWHERE)
        record.results = self._list("B", *op.results, NOWHERE)
        demand = self._demands[op.pc]
        record.unit, record.second_unit, record.need = demand.unit, demand.second_unit, demand.need
        record.icache_bank, record.is_idle, record.is_work = (
            demand.icache_bank,
            demand.is_idle,
            demand.is_work,
        )

    def _list(self, typecode: str, *values: int) -> int:
        return address_of(self._lists.setdefault((typecode, values), array(typecode, values)))


def _quirks(op: Op) -> int:
    present = {
        Quirk.LOADS: op.is_load,
        Quirk.READS_INDIRECTLY: op.meaning is Action.READ_INDIRECT,
        Quirk.WRITES_INDIRECTLY: op.selects_result,
        Quirk.AWAITS_IMMEDIATE: op.row.awaits_immediate and op.b < registers.COUNT,
        Quirk.IS_BEYOND_2014: op.is_beyond_2014,
        Quirk.HAS_NO_RESULT: not op.results,
        Quirk.HAS_HOLDER: "h" in op.row.operands,
        Quirk.HAS_LISTS: len(op.waits) > 2 or len(op.results) > 1 or bool(op.unawaited),
    }
    return sum(quirk for quirk, is_present in present.items() if is_present)


def _piece_starts(program: Program) -> list[int]:
    """Pieces start where functions do, and cut a long one evenly. The code's end comes last."""
    bounds = [0]
    for start, end in pairwise([*program.entries, program.size]):
        if bounds[-1] < start < program.size and max(start - bounds[-1], end - start) >= _SHORTEST_PIECE:
            bounds.append(start)
    starts: list[int] = []
    for start, end in pairwise([*bounds, program.size]):
        count = -(-(end - start) // _LONGEST_PIECE)
        starts += [start + (end - start) * index // count for index in range(count)]
    return [*starts, program.size]
