"""The errors for a program that does not fit in the local store."""

from toolchain.linker.layout import Layout
from toolchain.linker.program import Program
from toolchain.linker.stack import StackUse
from toolchain.support.demangle import demangle
from toolchain.support.diagnostics import Diagnostic, ToolError

_LARGEST_SHOWN = 3
_MAX_CHAIN = 40


def refuse_large_data(program: Program, layout: Layout) -> None:
    if layout.zeros_end > (layout.first_stack_pointer if program.entry else layout.local_size):
        raise _too_large(
            f"the program's data takes {layout.zeros_end} bytes", _largest_data(program, layout), layout
        )


def refuse_deep_stack(program: Program, layout: Layout, stack: StackUse) -> None:
    if program.entry and layout.zeros_end + stack.depth > layout.first_stack_pointer:
        need = f"the stack needs {layout.stack_bytes(stack.depth)} bytes and the data {layout.zeros_end}"
        data = _largest_data(program, layout) if layout.zeros_end > layout.local_size // 16 else []
        start = f"the start-up code keeps {layout.stack_bytes(0)} bytes above the first frame"
        raise _too_large(need, [*describe_chain(stack), start, *data], layout)


def _too_large(need: str, notes: list[str], layout: Layout) -> ToolError:
    advice = "keep large arrays in main memory, or give a larger local store with --local-size=BYTES"
    message = f"{need}, which is past the local store's limit of {layout.local_size} bytes"
    return ToolError(message, notes=tuple(Diagnostic("note", text) for text in [*notes, advice]))


def describe_chain(stack: StackUse) -> list[str]:
    chain = list((stack.chain.rest or stack.chain).frames())  # the start-up code has no frame
    readable = demangle(name for name, _ in chain)
    lines = [f"the deepest call chain is {' -> '.join(readable[name] for name, _ in chain)}"]
    largest_first = sorted(range(len(chain)), key=lambda index: -chain[index][1].size)
    for index in sorted(largest_first[:_MAX_CHAIN]):
        name, frame = chain[index]
        line = f"'{readable[name]}' has a frame of {frame.size} bytes"
        if frame.largest_variable:
            line += f"; its largest variable is '{frame.largest_variable}', of {frame.variable_size} bytes"
        lines.append(line)
    return lines


def _largest_data(program: Program, layout: Layout) -> list[str]:
    pieces = [*layout.constants, *layout.variables, *layout.zeros]
    sized = [
        (symbol.size or piece.section.size, symbol.name, piece.file)
        for piece in pieces
        for symbol in piece.symbols
        if symbol.size or len(piece.symbols) == 1
    ]
    largest = sorted(sized, key=lambda each: -each[0])[:_LARGEST_SHOWN]
    readable = demangle(name for _, name, _ in largest)
    return [
        f"'{readable[name]}' in {program.objects[file].name} takes {size} bytes"
        for size, name, file in largest
    ]
