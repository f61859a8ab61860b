"""One row of an instruction set: all that a stage may ask about an instruction.

`operands` has a letter for each operand, in the order of assembly text:

    d  a register that is written        i  an immediate, a full word
    r  a register that is read           l  a code address
    t  one that is read, then written    g  a global register's number
    h  a register that holds that number, which simtrax 2016 reads instead
    n  a hint to our simulator, which simtrax ignores

`h` and `n` may be left out of the text, and then are `r0` and 0. A capital `D`, `R` or `T` is a register of
which all four lanes count.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from attrs import field, frozen

from toolchain.target.intrinsics import Intrinsic
from toolchain.target.registers import HI, LO

RESULT_LETTERS = "dtDT"
SOURCE_LETTERS = "rhtRT"
REGISTER_LETTERS = "drhtDRT"

Memory = Literal["local", "main"]
# A branch may fall through, and a jump never does. A return is a jump to where a call came from.
Flow = Literal["next", "branch", "jump", "call", "return", "halt"]


@frozen(eq=False, repr=False)
class Instruction:
    opcode: int  # it is in our files, so none is ever renumbered
    name: str
    operands: str
    meaning: str  # for people, who know the operands as `operand_names` does
    units: tuple[str, ...] = ()  # it takes a slot of each at issue, and their latencies add up
    needs: Literal["barrel_shift", "hard_float"] | None = None  # the field of Features
    implicit_results: tuple[int, ...] = ()  # registers that it writes without naming them
    implicit_sources: tuple[int, ...] = ()
    unclaimed_unit: str | None = None  # one of `units` that must have a free slot, which it leaves free

    flow: Flow = "next"
    has_delay_slot: bool = False
    reads: Memory | None = None
    writes: Memory | None = None
    access_bytes: int = 0  # in the local store
    reads_carry: bool = False
    writes_carry: bool = False
    may_trap: bool = False  # some operands end the run
    is_ordered: bool = False  # it acts on what is neither a register nor a memory, such as the console
    synchronises: bool = False  # it uses a global register, by which threads order themselves
    is_divide: bool = False  # or a square root
    is_conditional: bool = False  # it may leave its tied operand alone, and never waits for it
    crosses_lanes: bool = False  # lanes 1 to 3 of its sources count for more than those of a result
    # The last operand is added to the index of this one, which selects another register.
    indexed_operand: int | None = None
    unawaited: tuple[int, ...] = ()  # the operands that simtrax reads even while their results are pending
    awaits_immediate: bool = False  # simtrax 2014 takes the immediate for a source register's index, too

    commutes: bool = False
    immediate_twin: str | None = None  # the same, with an immediate for the last source
    inverse: str | None = None  # the branch that is taken when this one is not
    # For a branch with no inverse: the comparison of its exchanged operands that holds when it is not taken.
    inverse_test: str | None = None
    slotless_twin: str | None = None  # the same branch without a delay slot
    # By simtrax's year, where that is not `name`. None if that generation lacks it.
    spellings: Mapping[int, str | None] = field(factory=dict)

    def __repr__(self) -> str:
        return self.name

    @property
    def is_branch(self) -> bool:
        """Whether it may go elsewhere, and so may not sit in a delay slot."""
        return self.flow not in ("next", "halt")

    @property
    def uses_high_and_low(self) -> bool:
        return not {HI, LO}.isdisjoint(self.implicit_results + self.implicit_sources)

    @property
    def results(self) -> list[int]:
        """The places of the operands that it writes."""
        return self.places(RESULT_LETTERS)

    @property
    def sources(self) -> list[int]:
        """The places of the registers that it reads."""
        return self.places(SOURCE_LETTERS)

    @cached_property
    def ties(self) -> dict[int, int]:
        """For each result that shares its register with a source: which result it is, and which source."""
        return {self.results.index(place): self.sources.index(place) for place in self.places("tT")}

    @property
    def operand_names(self) -> list[str]:
        """Results are d, e...; sources a, b...; the others go by their letters."""
        results, sources = iter("defk"), iter("abcpqstuvwxyzjmo")
        return [
            next(results) if letter in RESULT_LETTERS else next(sources) if letter in "rR" else letter
            for letter in self.operands
        ]

    def places(self, letters: str) -> list[int]:
        return [place for place, letter in enumerate(self.operands) if letter in letters]

    def spelling(self, year: int) -> str | None:
        return self.spellings.get(year, self.name)


@frozen(eq=False, repr=False)
class Roles:
    """The instructions for the jobs that stages have after selection, such as moving or spilling a value."""

    nop: Instruction
    halt: Instruction
    move: Instruction
    add: Instruction
    load_immediate: Instruction  # the one way to set a register while all hold garbage
    add_immediate: Instruction  # from the zero register, this also makes a constant
    load_word: Instruction  # of the local store, at a register plus an immediate
    store_word: Instruction
    wait: Instruction  # the cheapest that waits for two registers
    branch_if_true: Instruction  # on a register that is not 0
    jump: Instruction
    jump_indirect: Instruction
    call: Instruction
    call_indirect: Instruction
    return_: Instruction
    clock: Instruction
    conditional_move: Instruction | None = None


class LaneRoles(NamedTuple):
    """The same for whole vectors."""

    splat: Instruction  # of an immediate
    move: Instruction
    load: Instruction
    store: Instruction
    add_immediate: Instruction


class Fusion(NamedTuple):
    """`fused` gives exactly what `second` makes of the result of `first`, as its last source."""

    first: str
    second: str
    fused: str


@frozen(eq=False, repr=False)
class InstructionSet:
    name: str
    rows: tuple[Instruction, ...]
    roles: Roles
    lanes: LaneRoles | None = None
    fusions: tuple[Fusion, ...] = ()
    intrinsics: tuple[Intrinsic, ...] = ()  # besides those of every machine
