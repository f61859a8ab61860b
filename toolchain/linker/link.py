"""Resolved objects to an image: drop what is unused, lay out, relocate, and check."""

from typing import NamedTuple

from toolchain.linker import capacity, startup
from toolchain.linker.features import misfits
from toolchain.linker.layout import Layout, lay_out, place
from toolchain.linker.options import LinkOptions
from toolchain.linker.output import build_image, start_up_calls
from toolchain.linker.program import Program
from toolchain.linker.resolve import Definition, Resolution
from toolchain.linker.stack import StackUse, stack_use
from toolchain.linker.symbols import name_at
from toolchain.linker.undefined import refuse_undefined
from toolchain.objects.code import unpack_code
from toolchain.objects.image import Image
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


def link(resolution: Resolution, options: LinkOptions) -> Linked:
    program = Program(resolution)
    program.mark_live(options)
    refuse_undefined(program, resolution.offered, options, _PROVIDED)
    _refuse_wrong_start(program, options)
    _refuse_misfits(program, resolution.features)
    layout = lay_out(program, options.local_size)
    capacity.refuse_large_data(program, layout)
    place(layout.code, len(startup.start_up(start_up_calls(program, layout), layout.first_stack_pointer)))
    _provide_symbols(program, layout, resolution.undefined, stack_depth=0)
    image = build_image(program, layout, resolution.features)
    stack = _stack_use(program, layout, image)
    capacity.refuse_deep_stack(program, layout, stack)
    if _STACK_BOTTOM in resolution.undefined:
        _provide_symbols(program, layout, resolution.undefined, stack.depth)
        image = build_image(program, layout, resolution.features)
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
            function = name_at(piece, address)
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
    calls = start_up_calls(program, layout)
    return stack_use(image, frames, {calls.exit: calls.destructors} if calls.exit else {})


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
