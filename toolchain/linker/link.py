"""Resolved objects to an image: drop what is unused, lay out, relocate, and check."""

from typing import NamedTuple

from toolchain.linker import capacity
from toolchain.linker.call_graph import CallGraph, call_graph
from toolchain.linker.commons import fit_definitions
from toolchain.linker.layout import Layout, lay_out, place
from toolchain.linker.long_jumps import refuse_lost_registers
from toolchain.linker.misfits import refuse_misfits
from toolchain.linker.named_sections import bound_named_sections
from toolchain.linker.options import LinkOptions
from toolchain.linker.output import build_image, start_up_code
from toolchain.linker.program import Program
from toolchain.linker.provided import PROVIDED, provide_bounds, reserve_exit_slots
from toolchain.linker.resolve import Resolution
from toolchain.linker.stack import StackUse, stack_use
from toolchain.linker.undefined import refuse_undefined
from toolchain.objects.image import Image
from toolchain.support.diagnostics import ToolError
from toolchain.target.entries import POINTED_ALIGNMENT
from toolchain.target.machine import machine_for
from toolchain.target.spelling import DEBUG_SECTION


class Linked(NamedTuple):
    image: Image
    resolution: Resolution
    program: Program
    layout: Layout
    stack: StackUse


def link(resolution: Resolution, options: LinkOptions) -> Linked:
    machine = machine_for(resolution.features)
    program = Program(resolution)
    bound_named_sections(program)
    program.mark_live(options)
    refuse_undefined(program, resolution.offered, options, PROVIDED)
    _refuse_wrong_start(program, options)
    refuse_misfits(program, machine)
    graph = call_graph(program, machine)
    refuse_lost_registers(program, machine, graph)

    fit_definitions(program)
    reserve_exit_slots(program)
    layout = lay_out(program, options.local_size)
    capacity.refuse_large_data(program, layout)
    stack = stack_use(graph, room=layout.first_stack_pointer - layout.zeros_end)
    capacity.refuse_deep_stack(program, layout, stack)
    provide_bounds(program, layout, stack, resolution.undefined)

    _align_pointed_functions(program, graph)
    place(layout.code, len(start_up_code(program, layout, machine)))
    image = build_image(program, layout, machine, stack.checks)
    if any(each.object.section_named(DEBUG_SECTION) for each in program.objects):
        from toolchain.linker.debugging import with_debugging

        image = with_debugging(image, program)
    return Linked(image, resolution, program, layout, stack)


def _align_pointed_functions(program: Program, graph: CallGraph) -> None:
    for call in graph.address_taken:
        if call.entry % POINTED_ALIGNMENT == 0 and not program.is_whole_program(call.callee.piece):
            call.callee.piece.align(POINTED_ALIGNMENT)


def _refuse_wrong_start(program: Program, options: LinkOptions) -> None:
    whole = [each.name for each in program.objects if each.object.whole_program]
    if len(whole) > 1:
        raise ToolError(f"{whole[0]} and {whole[1]} are both whole programs, each with its own start-up code")
    if whole and options.entry:
        raise ToolError(f"{whole[0]} is a whole program, which starts at its first instruction; drop -e")
    sizes = [piece.section.size for piece in program.live("code") if program.is_whole_program(piece)]
    if whole and not any(sizes):
        raise ToolError(f"{whole[0]}: the program has no instructions")
    entry = program.piece_of(program.definitions.get(program.entry))
    if program.entry and not (entry and entry.section.kind == "code"):
        raise ToolError(f"the entry point '{program.entry}' is not a function")
