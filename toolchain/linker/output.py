"""Builds the image from a program that has been laid out."""

from toolchain.linker import startup
from toolchain.linker.layout import Layout
from toolchain.linker.program import Piece, Program
from toolchain.linker.symbols import image_lines, image_symbols
from toolchain.objects.code import instruction, unpack_code, unpack_words
from toolchain.objects.image import Image, ImageSymbol
from toolchain.target.entries import VOID_ENTRIES
from toolchain.target.features import Features


def start_up_calls(program: Program, layout: Layout) -> startup.Calls:
    def listed(pieces: list[Piece]) -> list[int]:
        return [address for piece in pieces for address in unpack_words(program.relocated(piece))]

    code_end = layout.code[-1].address + layout.code[-1].section.extent
    exit_function = program.exit_function()
    return startup.Calls(
        set_variables=code_end if layout.zeros_end > layout.constants_end else None,
        constructors=listed(layout.constructors),
        entry=program.address_of(program.definitions[program.entry]) if program.entry else None,
        has_status=program.entry not in VOID_ENTRIES,
        destructors=listed(layout.destructors),
        exit=program.address_of(exit_function) if exit_function else None,
    )


def build_image(program: Program, layout: Layout, features: Features) -> Image:
    symbols = list(image_symbols(program, layout))
    code = startup.start_up(start_up_calls(program, layout), layout.first_stack_pointer)
    if code:
        symbols.append(ImageSymbol(startup.START_SYMBOL, 0, len(code), ".text", "local"))
    for piece in layout.code:
        code += [instruction("NOP")] * (piece.address - len(code))
        code += unpack_code(program.relocated(piece))
    constants = _contents(program, layout.constants, 0, layout.constants_end)
    variables = _contents(program, layout.variables, layout.constants_end, layout.variables_end)
    if layout.zeros_end > layout.constants_end:
        zeros = layout.zeros_end - layout.variables_end
        routine = startup.set_variables(len(code), layout.constants_end, variables, zeros)
        symbols.append(ImageSymbol(startup.VARIABLES_SYMBOL, len(code), len(routine), ".text", "local"))
        code += routine
    symbols.sort(key=ImageSymbol.order)
    stack_limit = layout.zeros_end if program.entry else 0
    lines = image_lines(layout.code)
    return Image(code, constants, layout.local_size, features, symbols, lines, stack_limit, variables)


def _contents(program: Program, pieces: list[Piece], start: int, end: int) -> bytes:
    data = bytearray(end - start)
    for piece in pieces:
        data[piece.address - start : piece.address - start + piece.section.size] = program.relocated(piece)
    return bytes(data)
