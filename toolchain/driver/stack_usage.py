"""The report of `-fstack-usage`, in gcc's format."""

from toolchain.ir.module import Module
from toolchain.objects.object_file import ObjectFile
from toolchain.support.diagnostics import printable
from toolchain.support.source import Position


def stack_usage_report(module: Module, compiled: ObjectFile) -> str:
    lines = []
    for symbol in compiled.symbols:
        if symbol.frame:
            function = module.symbols.get(symbol.name)
            position = (function and function.position) or Position(module.source_name)
            kind = "dynamic" if symbol.frame.dynamic else "static"
            place = printable(f"{position}:{symbol.name}")
            lines.append((position, f"{place}\t{symbol.frame.size}\t{kind}\n"))
    return "".join(line for _, line in sorted(lines))
