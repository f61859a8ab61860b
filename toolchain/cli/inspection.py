"""What the commands that list files share."""

from collections.abc import Callable, Iterable

from toolchain.cli.common import report
from toolchain.objects.views import View, views_of
from toolchain.support import files
from toolchain.support.demangle import demangle
from toolchain.support.diagnostics import ToolError, printable


def for_each_view(command: str, paths: list[str], show: Callable[[View], None]) -> int:
    """As binutils do, this goes on after a bad file, and returns the status."""
    status = 0
    for path in paths or ["a.out"]:
        try:
            for view in views_of(files.read_bytes(path), path):
                show(view)
        except ToolError as error:
            report(command, error.diagnostics)
            status = 1
    return status


def shown_names(view: View, demangled: bool) -> dict[str, str]:
    names = [symbol.name for symbol in view.object.symbols]
    return demangle(names) if demangled else {name: name for name in names}


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))
