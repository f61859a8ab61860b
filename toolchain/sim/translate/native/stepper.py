"""The stepper: an interpreter in C, with a case for each row of the machine. It depends on no image."""

from ctypes import c_int, c_int64, c_uint32, c_void_p

from toolchain.sim.core.meanings import Branch, Meaning
from toolchain.sim.core.op import meaning_on
from toolchain.sim.timing.demands import slot_counts
from toolchain.sim.translate.native.compiler import Compiler
from toolchain.sim.translate.native.sources import LOCAL_LIMITS, source
from toolchain.sim.translate.native.statements import Spelling, decision, has_statement, statement
from toolchain.target.instruction import Instruction
from toolchain.target.machine import Machine

_FIELDS = ("op->a", "op->b", "op->c")


class Stepper:
    def __init__(self, machine: Machine, is_timed: bool, compiler: Compiler, is_shared: bool = False) -> None:
        """With `is_shared`, `run` runs all threads, on the model of contention."""
        cases: dict[str, int] = {}
        self.kinds: dict[Instruction, int] = {}
        meanings = {row: meaning_on(machine, row) for row in machine.by_opcode.values()}
        for row, meaning in meanings.items():
            if has_statement(meaning, is_timed):
                self.kinds[row] = cases.setdefault(_case(row, meaning), len(cases) + 1)
        macros = {
            "is_timed": int(is_timed),
            "is_shared": int(is_shared),
            "units": len(slot_counts(machine)),
            "cases": " \\\n".join(f"case {kind}: {text} break;" for text, kind in cases.items()),
            **{name: f"chip->{name}" for name in LOCAL_LIMITS},
        }
        timing = ("caches.h", "scoreboard.h") if is_timed else ()
        driver = ("memory.h", "sleepers.h", "cores.c") if is_shared else ("stepper.c",)
        self.library = compiler.load(
            source(macros, meanings.values(), *timing, "execute.h", *driver), "-O2" if is_timed else "-O1"
        )
        self.run = self.library.advance if is_shared else self.library.run
        self.run.argtypes = (c_void_p, c_void_p, c_int64) if is_shared else (c_void_p, c_void_p)
        self.run.restype = c_int
        if is_timed:
            for name in ("time_op", "in_l1", "pending_load"):
                function = getattr(self.library, name)
                function.argtypes, function.restype = (c_void_p, c_void_p, c_uint32), c_uint32
            self.library.add_atomically.argtypes = (c_void_p, c_uint32)


def _case(row: Instruction, meaning: Meaning) -> str:
    others = [f"((u32 *)op->operands)[{place}]" for place in range(len(_FIELDS), len(row.operands))]
    spelling = Spelling(row, [*_FIELDS, *others], "return 0;")
    if not isinstance(meaning, Branch):
        return statement(meaning, spelling)
    condition, target = decision(meaning, spelling, "next_pc")
    ending = "delayed_branch" if row.has_delay_slot else "branch"
    may_be_call = row.flow == "call" or (row.flow == "jump" and "l" not in row.operands)
    null_check = " if (!target) return 0;" if may_be_call else ""
    return f"taken = {condition}; target = {target};{null_check} goto {ending};"
