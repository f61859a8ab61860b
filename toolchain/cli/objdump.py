"""trax-objdump: disassemble, and list sections, symbols and relocations."""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from toolchain.assembler.disassemble import disassemble
from toolchain.cli.arguments import Parser
from toolchain.cli.common import run, warn
from toolchain.cli.inspection import for_each_view, print_lines, shown_names
from toolchain.objects import listings
from toolchain.objects.views import View
from toolchain.objects.whole_program import as_whole_program
from toolchain.support import files
from toolchain.support.source import Position

COMMAND = "trax-objdump"
_TABLES = {
    "-f --file-headers": "show the target features and the local store's size",
    "-h --section-headers --headers": "list the sections and their sizes",
    "-t --syms": "list the symbols",
    "-r --reloc": "list the relocations",
    "-x --all-headers": "all four of these",
    "-s --full-contents": "show the sections' bytes",
}
_SWITCHES = {
    "-d -D --disassemble --disassemble-all": "write assembly that assembles again (the default)",
    "-S --source": "the same, with the source beside the code (needs -g)",
    "-l --line-numbers": "the same, with files and lines (needs -g)",
    "-C --demangle": "show C++ names in the lists as they were written",
}


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _dump, argv)


def _dump(arguments: list[str]) -> int:
    example = "trax-objdump -S prog\ntrax-objdump -d main.o > main.s"
    parser = Parser(COMMAND, "Show what objects, archives and images hold.", example, add_help=False)
    parser.add_argument("files", nargs="*", metavar="FILE", help="what to show (default: a.out)")
    for flags, text in (_SWITCHES | _TABLES).items():
        parser.add_argument(*flags.split(), action="store_true", help=text)
    options = parser.parse(arguments)
    return for_each_view(COMMAND, options.files, lambda view: _show(view, options))


def _show(view: View, options: Namespace) -> None:
    name = f"{view.archive}({view.name})" if view.archive else view.name
    tables = list(_tables(view, options))
    lines = [f"{name}:     file format elf32-trax", *tables]
    only_tables = options.reloc or options.full_contents or tables
    if only_tables and not (options.disassemble or options.source or options.line_numbers):
        print_lines([*lines, ""])
        return
    print_lines(f"# {line}" for line in lines)
    if view.image:
        print(f"# linked with --local-size={view.image.local_size}")
    if (options.source or options.line_numbers) and not any(each.lines for each in view.object.sections):
        warn(COMMAND, f"{name} has no line table; compile with -g")
    annotate = _SourceLines(options.source).comment if options.source or options.line_numbers else None
    file = as_whole_program(view) if view.image else view.object
    print("\n".join(disassemble(file.machine, file, annotate)))


def _tables(view: View, options: Namespace) -> Iterator[str]:
    names = shown_names(view, options.demangle)
    if options.file_headers or options.all_headers:
        yield from listings.file_header(view)
    if options.section_headers or options.all_headers:
        yield from listings.section_table(view)
    if options.syms or options.all_headers:
        yield from listings.symbol_table(view, names)
    if options.reloc or options.all_headers:
        yield from listings.relocation_table(view, names)
    if options.full_contents:
        yield from listings.contents(view)


class _SourceLines:
    def __init__(self, with_text: bool) -> None:
        self._with_text = with_text
        self._files: dict[str, Sequence[str]] = {}
        self._last = ""

    def comment(self, position: Position) -> list[str]:
        place = f"{position.file}:{position.line}"
        if place == self._last:
            return []
        self._last = place
        text = self._read(position.file)[position.line - 1 : position.line] if self._with_text else []
        return [": ".join([place, *text])]

    def _read(self, path: str) -> Sequence[str]:
        if path not in self._files:
            self._files[path] = files.source_lines(path)
            if not self._files[path]:
                warn(COMMAND, f"cannot read the source file {path} from this folder")
        return self._files[path]


if __name__ == "__main__":
    raise SystemExit(main())
