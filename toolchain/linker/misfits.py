"""The error for code that needs more than the link's machine has."""

from toolchain.linker.program import Piece, Program
from toolchain.linker.symbols import name_at
from toolchain.objects.code import registers_of, unpack_code
from toolchain.objects.image import Encoded
from toolchain.support.demangle import demangle
from toolchain.support.diagnostics import ToolError
from toolchain.target import registers
from toolchain.target.machine import Machine

_WORDS = {"barrel_shift": "no-barrel-shift", "hard_float": "soft-float"}  # that turn each feature off


def refuse_misfits(program: Program, machine: Machine) -> None:
    has_every_row = all(map(machine.has, machine.instructions.values()))
    if has_every_row and machine.features.registers == registers.COUNT:
        return
    for piece in program.live("code"):
        for address, encoded in enumerate(unpack_code(piece.section.data)):
            if misfit := _misfit(machine, encoded):
                raise _refusal(program, piece, address, *misfit)


def _misfit(machine: Machine, encoded: Encoded) -> tuple[str, str] | None:
    """What the instruction uses that the machine lacks, and the word of the feature that takes it away."""
    row, limit = machine.by_opcode[encoded[0]], machine.features.registers
    if row.needs and not machine.has(row):
        return row.name, _WORDS[row.needs]
    highest = max(registers_of(machine, encoded), default=0)
    return (registers.NAMES[highest], f"num-regs={limit}") if highest >= limit else None


def _refusal(program: Program, piece: Piece, address: int, used: str, word: str) -> ToolError:
    function = name_at(piece, address)
    user = f"'{demangle([function])[function]}'" if function else "its code"
    askers = [each.name for each in program.objects if word in each.object.features.words()]
    reason = f"{askers[0]} was built with" if askers else "the link was given"
    return ToolError(
        f"{program.objects[piece.file].name}: {user} uses {used}, but {reason} -m{word}; "
        "build every object with the same target features"
    )
