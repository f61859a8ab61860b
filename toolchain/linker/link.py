"""Objects and archives to an image: resolve, drop what is unused, lay out, relocate, and check."""

from collections.abc import Sequence
from typing import NamedTuple

from toolchain.linker import capacity, startup
from toolchain.linker.features import misfits
from toolchain.linker.inputs import Input
from toolchain.linker.layout import Layout, lay_out, place
from toolchain.linker.options import ENTRIES, LinkOptions
from toolchain.linker.program import Piece, Program
from toolchain.linker.resolve import Definition, Resolution, resolve
from toolchain.linker.stack import StackUse, stack_use
from toolchain.linker.symbols import image_lines, image_symbols
from toolchain.linker.undefined import refuse_undefined
from toolchain.objects.code import unpack_code, unpack_words
from toolchain.objects.image import Image, ImageSymbol
from toolchain.objects.object_file import COMMON
from toolchain.support.demangle import demangle
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.target.features import Features

_STACK_BOTTOM = "__stack_bottom"
_PROVIDED = ("__heap_start", "__stack_top", "__fini_array_start", "__fini_array_end", _STACK_BOTTOM)


class Linked(NamedTuple):
    image: Image
    warnings: list[Diagnostic]
    resolution: Resolution
    program: Program
    layout: Layout
    stack: StackUse


def link(inputs: Sequence[Input], options: LinkOptions) -> Linked:
    resolution = resolve(inputs, options)
    program = Program(resolution)
    program.mark_live(options)
    refuse_undefined(program, inputs, options, _PROVIDED)
    _refuse_wrong_start(program, options)
    _refuse_misfits(program, resolution.features)
    layout = lay_out(program, options.local_size)
    capacity.refuse_large_data(program, layout)
    place(layout.code, len(startup.start_up(_calls(program, layout), layout.first_stack_pointer)))
    _provide_symbols(program, layout, resolution.undefined, stack_depth=0)
    image = _image(program, layout, resolution.features)
    stack = _stack_use(program, layout, image)
    capacity.refuse_deep_stack(program, layout, stack)
    if _STACK_BOTTOM in resolution.undefined:
        _provide_symbols(program, layout, resolution.undefined, stack.depth)
        image = _image(program, layout, resolution.features)
    return Linked(image, _warnings(resolution), resolution, program, layout, stack)


def _refuse_wrong_start(program: Program, options: LinkOptions) -> None:
    whole = [each.name for each in program.objects if each.object.whole_program]
    if len(whole) > 1:
        raise ToolError(f"{whole[0]} and {whole[1]} are both whole programs, each with its own start-up code")
    if whole and options.entry:
        raise ToolError(f"{whole[0]} is a whole program, which starts at its first instruction; drop -e")
    if whole and not any(
        program.is_whole_program(each) and each.section.size for each in program.live("code")
    ):
        raise ToolError(f"{whole[0]}: the program has no instructions")
    entry = program.piece_of(program.definitions.get(program.entry))
    if program.entry and not (entry and entry.section.kind == "code"):
        raise ToolError(f"the entry point '{program.entry}' is not a function")


def _refuse_misfits(program: Program, features: Features) -> None:
    for piece in program.live("code") if features != Features() else ():
        for address, used, word in misfits(unpack_code(piece.section.data), features):
            function = piece.function_at(address)
            user = f"'{demangle([function])[function]}'" if function else "its code"
            askers = [each.name for each in program.objects if word in each.object.features.words()]
            reason = f"{askers[0]} was built with" if askers else "the link was given"
            raise ToolError(
                f"{program.objects[piece.file].name}: {user} uses {used}, but {reason} -m{word}; "
                "build every object with the same target features"
            )


def _provide_symbols(program: Program, layout: Layout, wanted: list[str], stack_depth: int) -> None:
    destructors_size = sum(piece.section.size for piece in layout.destructors)
    stack_bottom = max(layout.first_stack_pointer - stack_depth, layout.heap_start)
    values = (
        layout.heap_start,
        layout.stack_top,
        layout.constants_end - destructors_size,
        layout.constants_end,
        stack_bottom,
    )
    for name, value in zip(_PROVIDED, values, strict=True):
        if name in wanted:
            program.definitions[name] = Definition.number(name, value)


def _stack_use(program: Program, layout: Layout, image: Image) -> StackUse:
    frames = {each.address + s.value: s.frame for each in layout.code for s in each.symbols if s.frame}
    calls = _calls(program, layout)
    return stack_use(image, frames, {calls.exit: calls.destructors} if calls.exit else {})


def _calls(program: Program, layout: Layout) -> startup.Calls:
    def listed(pieces: list[Piece]) -> list[int]:
        return [address for piece in pieces for address in unpack_words(program.relocated(piece))]

    code_end = layout.code[-1].address + layout.code[-1].section.extent
    exit_function = program.exit_function()
    return startup.Calls(
        set_variables=code_end if layout.zeros_end > layout.constants_end else None,
        constructors=listed(layout.constructors),
        entry=program.address_of(program.definitions[program.entry]) if program.entry else None,
        has_status=program.entry not in ENTRIES[2:],
        destructors=listed(layout.destructors),
        exit=program.address_of(exit_function) if exit_function else None,
    )


def _image(program: Program, layout: Layout, features: Features) -> Image:
    symbols = list(image_symbols(program, layout))
    code = startup.start_up(_calls(program, layout), layout.first_stack_pointer)
    if code:
        symbols.append(ImageSymbol(startup.START_SYMBOL, 0, len(code), ".text", "local"))
    for piece in layout.code:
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


def _warnings(resolution: Resolution) -> list[Diagnostic]:
    """A common symbol that is larger than its definition would overwrite its neighbours."""
    return [
        Diagnostic(
            "warning",
            f"'{symbol.name}' has {symbol.size} bytes in {each.name}, but only {size} where it is defined",
        )
        for each in resolution.objects
        for symbol in each.object.symbols
        if symbol.section == COMMON
        and 0 < (size := resolution.definitions[symbol.name].symbol.size) < symbol.size
    ]
