"""Give each live section its address.

The local store holds, from address 0: constants, variables with values, variables that start as zero, the
heap, and the stack, which grows down from the top.
"""

import re
from typing import NamedTuple

from toolchain.linker.program import Piece, Program
from toolchain.support.integers import align_up
from toolchain.target import registers

# The word at address 0 stays unused, since that is C's null pointer. The next two are `argv`. Its null
# is also the program's name, which C wants empty when it is not known.
ARGV = 4
PROGRAM_NAME = 8
_FIRST_CONSTANT = 12

# Above the first stack pointer, `main` may spill its arguments.
_ENTRY_ARGUMENT_BYTES = 32


class Layout(NamedTuple):
    code: list[Piece]
    constants: list[Piece]
    variables: list[Piece]
    zeros: list[Piece]
    constructors: list[Piece]  # these take no memory: the start-up code calls what they list
    destructors: list[Piece]  # among the constants
    constants_end: int
    variables_end: int
    zeros_end: int
    local_size: int

    @property
    def heap_start(self) -> int:
        return align_up(self.zeros_end, registers.STACK_ALIGNMENT)

    @property
    def stack_top(self) -> int:
        return self.local_size - self.local_size % registers.STACK_ALIGNMENT

    @property
    def first_stack_pointer(self) -> int:
        return self.stack_top - _ENTRY_ARGUMENT_BYTES - registers.ARGUMENT_AREA

    def stack_bytes(self, depth: int) -> int:
        """All that a stack of this depth takes from the top of the local store."""
        return self.local_size - self.first_stack_pointer + depth


def lay_out(program: Program, local_size: int) -> Layout:
    """Places the data. The code is placed later, after the start-up code, whose length depends on this."""
    code = sorted(program.live("code"), key=lambda piece: not program.is_whole_program(piece))
    destructors = _by_priority(program.live("fini"))
    constants = [*_packed(program, program.live("rodata")), *destructors]
    variables, zeros = _packed(program, program.live("data")), _packed(program, program.live("bss"))
    owns_address_0 = not program.entry and (not constants or program.is_whole_program(constants[0]))
    # A word at a time is how simtrax loads constants, and how the start-up code stores variables.
    constants_end = align_up(place(constants, 0 if owns_address_0 else _FIRST_CONSTANT), 4)
    variables_end = align_up(place(variables, constants_end), 4)
    zeros_end = align_up(place(zeros, variables_end), 4)
    constructors = _by_priority(program.live("init"))
    ends = (constants_end, variables_end, zeros_end)
    return Layout(code, constants, variables, zeros, constructors, destructors, *ends, local_size)


def place(pieces: list[Piece], address: int) -> int:
    """Puts pieces one after another, and returns the address after the last."""
    for piece in pieces:
        piece.address = align_up(address, 4 if piece.section.kind == "fini" else piece.section.alignment)
        address = piece.address + piece.section.extent
    return address


def _packed(program: Program, pieces: list[Piece]) -> list[Piece]:
    """The most aligned first, which leaves little padding.

    A whole program's keep their order, and lead. Named sections keep theirs, and follow, a name at a time.
    """

    def rank(piece: Piece) -> tuple[int, int | str]:
        if program.is_whole_program(piece):
            return 0, piece.section.name != ".rodata"
        return (2, piece.section.name) if piece.is_named_data else (1, -piece.section.alignment)

    return sorted(pieces, key=rank)


def _by_priority(pieces: list[Piece]) -> list[Piece]:
    def priority(piece: Piece) -> int:
        match = re.search(r"\.(\d{1,9})$", piece.section.name)
        return int(match[1]) if match else 65536

    return sorted(pieces, key=priority)
