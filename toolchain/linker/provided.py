"""The symbols that the linker defines for the library."""

from toolchain.linker.layout import Layout
from toolchain.linker.program import Program
from toolchain.linker.resolve import Definition
from toolchain.linker.stack import HEAP_MARGIN_SYMBOL, LEAST_HEAP_MARGIN, StackUse

_BOUNDS = ("__heap_start", "__stack_bottom", "__stack_top", "__fini_array_start", "__fini_array_end")
_EXIT_SLOTS, _EXIT_SLOT_COUNT = "__exit_slots", "__exit_slot_count"
PROVIDED = (*_BOUNDS, HEAP_MARGIN_SYMBOL, _EXIT_SLOTS, _EXIT_SLOT_COUNT)

_REGISTRARS = ("atexit", "at_quick_exit", "__cxa_atexit", "__cxa_thread_atexit")
_EXIT_SLOT_BYTES = 12  # `struct handler` in atexit.c


def reserve_exit_slots(program: Program) -> None:
    """Room for one exit handler from each place that registers one, so that none depends on the heap."""
    uses = program.live_uses()
    if _EXIT_SLOTS in uses and _EXIT_SLOTS not in program.definitions:
        count = sum(len(uses.get(name, ())) for name in _REGISTRARS)
        program.add_variable(_EXIT_SLOTS, uses[_EXIT_SLOTS][0].file, count * _EXIT_SLOT_BYTES)
        program.definitions[_EXIT_SLOT_COUNT] = Definition.number(_EXIT_SLOT_COUNT, count)


def provide_bounds(program: Program, layout: Layout, stack: StackUse, wanted: list[str]) -> None:
    stack_bottom = max(layout.first_stack_pointer - stack.depth, layout.heap_start)
    destructors_start = layout.constants_end - sum(piece.section.size for piece in layout.destructors)
    bounds = (layout.heap_start, stack_bottom, layout.stack_top, destructors_start, layout.constants_end)
    # A whole program's stack may start anywhere, so only the stack pointer can tell the heap where to stop.
    margin = stack.heap_margin if program.entry else max(stack.depth, LEAST_HEAP_MARGIN)
    for name, value in [*zip(_BOUNDS, bounds, strict=True), (HEAP_MARGIN_SYMBOL, margin)]:
        if name in wanted:
            program.definitions[name] = Definition.number(name, value)
