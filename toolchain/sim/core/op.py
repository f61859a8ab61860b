"""An instruction, decoded for execution."""

from functools import cache

from attrs import Factory, define

from toolchain.objects.code import decode, instruction_text
from toolchain.objects.image import Encoded
from toolchain.sim.core.meanings import COPY, MEANINGS, Action, Assignments, Meaning, Subroutine
from toolchain.target import registers
from toolchain.target.instruction import RESULT_LETTERS, Instruction
from toolchain.target.machine import Machine

# Two places after the registers: the carry flag, and the destination of an instruction that has none.
CARRY = registers.COUNT
NOWHERE = registers.COUNT + 1
FILE_SIZE = registers.COUNT + 2
TEMPORARIES = 256  # after those, for the translator: they hold nothing from one instruction to the next


@define(eq=False)
class Op:
    pc: int
    row: Instruction
    meaning: Meaning
    operands: tuple[int, ...]
    a: int  # the first three operands, which handlers reach quicker so
    b: int
    c: int

    reads: list[int]  # every register, the carry too
    writes: list[int]  # likewise, but for the one that an indirect move selects
    results: list[int]  # those of `writes` that are ready only after `latency`
    dest: int  # the first of them, or NOWHERE
    waits: list[int]  # those of `reads` that it waits for
    unawaited: list[int]  # those that it reads whether or not they are ready
    latency: int

    is_plain: bool  # whether `waits`, `results` and `latency` say all about its timing
    is_load: bool  # from main memory
    is_branch: bool
    has_delay_slot: bool
    label: int | None  # the target of a branch that is not computed
    moves_stack: bool = False  # and so is checked for an overflow
    is_tail_call: bool = False  # a jump to the start of another function
    is_flawed: bool = False  # it traps whatever its sources hold
    # In a translated delay slot, which runs before its branch is timed.
    branch_waits: list[int] = Factory(list)

    # What the interpreter has seen it do, which guides the translator.
    runs: int = 0  # since it was last translated
    has_fallen_through: bool = False
    targets: list[int] = Factory(list)

    @property
    def name(self) -> str:
        return self.row.name

    @property
    def is_move(self) -> bool:
        return self.meaning is COPY and bool(self.reads)

    @property
    def selects_result(self) -> bool:
        """Whether only running it tells which register it writes, if any."""
        return self.row.is_conditional or self.meaning is Action.WRITE_INDIRECT

    @property
    def is_beyond_2014(self) -> bool:
        """Whether it is kept out of that generation's queue for the write port."""
        return isinstance(self.meaning, Subroutine | Assignments)

    def __str__(self) -> str:
        return instruction_text(self.row, self.operands).replace("\t", " ")


def meaning_on(machine: Machine, row: Instruction) -> Meaning:
    extension = machine.features.extension
    custom = extension and extension.instruction(row.name)
    if custom or row.name in MEANINGS:
        return Subroutine(custom) if custom else MEANINGS[row.name]
    from toolchain.sim.core.meanings2016 import MEANINGS_2016

    return MEANINGS_2016[row.name]


def decode_op(machine: Machine, pc: int, encoded: Encoded) -> Op:
    row, operands = decode(machine, encoded)
    a, b, c, *_ = (*operands, 0, 0, 0)
    meaning = meaning_on(machine, row)

    sources = row.sources
    reads = [*(operands[place] for place in sources), *row.implicit_sources]
    if meaning is Action.HINT and a:
        reads += registers.ARGUMENTS[:2]
    results = [operands[place] for place in row.results if place != row.indexed_operand]
    results += row.implicit_results
    writes = [*results, CARRY] if row.writes_carry else results
    awaited = [place for place in sources if place not in row.unawaited]
    if row.is_conditional:
        results, awaited = [], awaited[1:]

    is_load = meaning is Action.LOAD
    is_unusual = is_load or row.unawaited or row.awaits_immediate or row.indexed_operand is not None
    return Op(
        pc=pc,
        row=row,
        meaning=meaning,
        operands=operands,
        a=a,
        b=b,
        c=c,
        reads=[*reads, CARRY] if row.reads_carry else reads,
        writes=writes,
        results=results,
        dest=results[0] if results else NOWHERE,
        waits=[*(operands[place] for place in awaited), *row.implicit_sources],
        unawaited=[operands[place] for place in row.unawaited],
        latency=machine.latencies[row],
        is_plain=not (is_unusual or row.is_conditional),
        is_load=is_load,
        is_branch=row.is_branch,
        has_delay_slot=row.has_delay_slot,
        label=operands[row.operands.index("l")] if "l" in row.operands else None,
    )


@cache
def formula_operands(row: Instruction) -> list[tuple[int, bool]]:
    """For each of a formula's `a`, `b` and so on: the operand's place, and whether it is a register."""
    sources = row.sources
    return [
        (place, place in sources)
        for place, letter in enumerate(row.operands)
        if place in sources or letter not in RESULT_LETTERS
    ]
