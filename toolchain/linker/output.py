"""Builds the image from a program that has been laid out."""

from collections.abc import Sequence

from toolchain.linker import startup
from toolchain.linker.call_graph import START_SYMBOL
from toolchain.linker.layout import ARGV, PROGRAM_NAME, Layout
from toolchain.linker.program import Piece, Program
from toolchain.linker.stack import Check
from toolchain.linker.stack_checks import Surroundings, add_checks
from toolchain.linker.symbols import image_lines, image_symbols
from toolchain.objects.code import encode, unpack_code, unpack_words
from toolchain.objects.image import VARIABLES_SYMBOL, Encoded, Image, ImageSymbol, Line, position_in
from toolchain.target.entries import VOID_ENTRIES
from toolchain.target.machine import Machine
from toolchain.target.registers import span

_HEAP_BREAK = "__heap_break"
_LINKER_S_REGISTERS = span(0, 19)  # those that the code which it adds may write


def start_up_code(program: Program, layout: Layout, machine: Machine) -> list[Encoded]:
    def listed(pieces: list[Piece]) -> list[int]:
        return [address for piece in pieces for address in unpack_words(program.relocated(piece))]

    code_end = layout.code[-1].address + layout.code[-1].section.extent
    exit_function = program.exit_function()
    calls = startup.Calls(
        set_variables=code_end if layout.zeros_end > layout.constants_end else None,
        constructors=listed(layout.constructors),
        entry=program.address_of(program.definitions[program.entry]) if program.entry else None,
        has_status=program.entry not in VOID_ENTRIES,
        destructors=listed(layout.destructors),
        exit=program.address_of(exit_function) if exit_function else None,
    )
    opens_ring = bool(program.entry and machine.lanes) and _may_lose_lanes(layout, machine)
    return startup.start_up(machine, calls, layout.first_stack_pointer, opens_ring)


def _may_lose_lanes(layout: Layout, machine: Machine) -> bool:
    from toolchain.objects.lanes import registers_at_risk

    code = (encoded for piece in layout.code for encoded in unpack_code(bytes(piece.section.data)))
    return bool(registers_at_risk(machine, code, scalars=_LINKER_S_REGISTERS))


def build_image(program: Program, layout: Layout, machine: Machine, checks: Sequence[Check]) -> Image:
    symbols = list(image_symbols(program, layout))
    code = start_up_code(program, layout, machine)
    if code:
        symbols.append(ImageSymbol(START_SYMBOL, 0, len(code), ".text", "local"))
    for piece in layout.code:
        code += [encode(machine.roles.nop)] * (piece.address - len(code))
        code += unpack_code(program.relocated(piece))
    constants = _contents(program, layout.constants, 0, layout.constants_end)
    if program.entry:
        constants = constants[:ARGV] + PROGRAM_NAME.to_bytes(4, "little") + constants[ARGV + 4 :]
    variables = _contents(program, layout.variables, layout.constants_end, layout.variables_end)
    if layout.zeros_end > layout.constants_end:
        zeros = layout.zeros_end - layout.variables_end
        routine = startup.set_variables(machine, len(code), layout.constants_end, variables, zeros)
        symbols.append(ImageSymbol(VARIABLES_SYMBOL, len(code), len(routine), ".text", "local"))
        code += routine
    lines = image_lines(layout.code)
    if checks and program.entry:  # a whole program puts its stack where it likes
        for symbol, site in add_checks(machine, code, checks, _surroundings(program, layout)):
            symbols.append(symbol)
            _copy_position(lines, site, symbol)
    symbols.sort(key=ImageSymbol.order)
    stack_limit = layout.zeros_end if program.entry else 0
    return Image(code, constants, layout.local_size, machine.features, symbols, lines, stack_limit, variables)


def _surroundings(program: Program, layout: Layout) -> Surroundings:
    return Surroundings(
        layout.first_stack_pointer,
        layout.zeros_end,
        heap_break=program.live_address(_HEAP_BREAK, "data", "bss"),
        heap_break_starts_null=program.live_address(_HEAP_BREAK, "bss") is not None,
        flush=program.live_address("__trax_flush", "code"),
    )


def _copy_position(lines: list[Line], site: int, veneer: ImageSymbol) -> None:
    if position := position_in(lines, site):
        if lines[-1].address == veneer.address:
            lines.pop()
        lines += [Line(veneer.address, position), Line(veneer.address + veneer.size, None)]


def _contents(program: Program, pieces: list[Piece], start: int, end: int) -> bytes:
    data = bytearray(end - start)
    for piece in pieces:
        offset, content = piece.address - start, program.relocated(piece)
        data[offset : offset + len(content)] = content
    return bytes(data)
