"""Decides which pieces to compile, and when.

As in the ski-rental problem, a piece is compiled once stepping it has cost as much as compiling it would. But
the first few thousand instructions take only a second, so they are compiled as soon as they are warm. It goes
by counts and never by the time, so a run that is repeated finds its code in the cache.
"""

from ctypes import c_void_p, cast

from toolchain.sim.translate.native.code import Code
from toolchain.sim.translate.native.compiler import Compiler
from toolchain.sim.translate.native.pieces import Piece, file_of
from toolchain.sim.translate.native.state import ChipRecord

# In the time that the stepper takes for one instruction.
_REVIEW_INTERVAL = 4_000_000
_COMPILE_COST = 40_000  # of one instruction
_WARM_RUNS = 400

_EAGER_INSTRUCTIONS = 4000
_LARGEST_BATCH = 8000  # Ctrl-C waits for it


class Planner:
    def __init__(self, code: Code, chip: ChipRecord, compiler: Compiler) -> None:
        self.next_review = _REVIEW_INTERVAL  # in the chip's steps
        self.compiled: set[range] = set()
        self._code = code
        self._chip = chip
        self._compiler = compiler

    def review(self) -> None:
        records, decoded = self._code.records, self._code.decoded.values()
        waiting = [piece for piece in decoded if piece not in self.compiled]
        heat = {piece: sum(records[pc].runs for pc in piece) / len(piece) for piece in waiting}
        allowance = _EAGER_INSTRUCTIONS - sum(map(len, self.compiled))
        batch: list[range] = []
        size = 0
        for piece in sorted(waiting, key=heat.__getitem__, reverse=True):
            size += len(piece)
            if size > _LARGEST_BATCH or heat[piece] < (_WARM_RUNS if size <= allowance else _COMPILE_COST):
                break
            batch.append(piece)
        if batch:
            self._compile(batch)
        # A review costs as much as some hundred steps for each instruction that it looks at.
        self.next_review = self._chip.steps + _REVIEW_INTERVAL * (1 + sum(map(len, waiting)) // 4000)

    def _compile(self, batch: list[range]) -> None:
        pieces = [Piece(self._code, addresses) for addresses in batch]
        library = self._compiler.load(file_of(pieces, self._chip), "-O1")
        for piece in pieces:
            function = cast(library[piece.name], c_void_p).value
            for label in piece.labels:
                self._code.records[label].piece = function
        self.compiled.update(batch)
