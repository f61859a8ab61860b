"""trax-nm: list symbols."""

from argparse import Namespace
from collections.abc import Iterator

from toolchain.cli.arguments import Parser
from toolchain.cli.common import run
from toolchain.cli.inspection import for_each_view, print_lines, shown_names
from toolchain.objects.listings import symbol_letter
from toolchain.objects.object_file import COMMON, UNDEFINED, Symbol
from toolchain.objects.views import View

COMMAND = "trax-nm"
_SWITCHES = {
    "-g --extern-only": "only global symbols",
    "-u --undefined-only": "only undefined symbols",
    "-U --defined-only": "only defined symbols",
    "-S --print-size": "show sizes",
    "-C --demangle": "show C++ names as they were written",
    "-A -o --print-file-name": "start each line with its file",
    "-j --just-symbols": "show names alone",
    "-n -v --numeric-sort": "sort by address",
    "--size-sort": "sort by size, and show it",
    "-p --no-sort": "keep the file's order",
    "-r --reverse-sort": "reverse the order",
}


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _list, argv)


def _list(arguments: list[str]) -> int:
    description = "List symbols. Addresses and sizes count instructions in code, and bytes in data."
    parser = Parser(COMMAND, description, "trax-nm -S --size-sort prog")
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="objects, archives and images (default: a.out)"
    )
    for flags, text in _SWITCHES.items():
        parser.add_argument(*flags.split(), action="store_true", help=text)
    parser.add_argument("-t", "--radix", choices="dox", default="x", help="the base of numbers (default: x)")
    options = parser.parse(arguments)
    return for_each_view(COMMAND, options.files, lambda view: print_lines(_lines(view, options)))


def _lines(view: View, options: Namespace) -> Iterator[str]:
    prefix = "".join(f"{name}:" for name in (view.archive, view.name) if name and options.print_file_name)
    if not prefix and (view.archive or len(options.files) > 1):
        yield from ["", f"{view.name}:"]
    names = shown_names(view, options.demangle)
    for symbol in _chosen(view, options):
        columns = [f"{number:08{options.radix}}" for number in _numbers(view, symbol, options)] or [" " * 8]
        details = [] if options.just_symbols else [*columns, symbol_letter(view, symbol)]
        yield prefix + " ".join([*details, names[symbol.name]])


def _numbers(view: View, symbol: Symbol, options: Namespace) -> list[int]:
    if symbol.section == UNDEFINED:
        return []
    address = symbol.size if symbol.section == COMMON else view.address_of(symbol)
    if options.print_size and symbol.size:
        return [address, symbol.size]
    return [symbol.size if options.size_sort else address]


def _chosen(view: View, options: Namespace) -> list[Symbol]:
    symbols = [
        symbol
        for symbol in view.object.symbols
        if symbol.name
        and not (options.extern_only and symbol.binding == "local")
        and not (options.defined_only if symbol.section == UNDEFINED else options.undefined_only)
        and not (options.size_sort and not symbol.size)
    ]
    if options.size_sort:
        symbols.sort(key=lambda symbol: (symbol.size, symbol.name))
    elif options.numeric_sort:
        symbols.sort(key=lambda symbol: (symbol.section != UNDEFINED, view.address_of(symbol), symbol.name))
    elif not options.no_sort:
        symbols.sort(key=lambda symbol: symbol.name)
    return symbols[::-1] if options.reverse_sort else symbols


if __name__ == "__main__":
    raise SystemExit(main())
