"""trax-size: list the sizes of code and data."""

from collections.abc import Iterator

from toolchain.cli.arguments import Parser
from toolchain.cli.common import run
from toolchain.cli.inspection import for_each_view
from toolchain.objects.listings import Sizes, sizes_of
from toolchain.objects.views import View
from toolchain.support.diagnostics import printable

COMMAND = "trax-size"


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _list, argv)


def _list(arguments: list[str]) -> int:
    description = (
        "List sizes in bytes. An instruction has 16. Constants count as data,\n"
        "so data and bss together are what the program takes of the local store, besides its stack."
    )
    parser = Parser(COMMAND, description, "trax-size prog")
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="objects, archives and images (default: a.out)"
    )
    parser.add_argument("-A", dest="by_section", action="store_true", help="list each section")
    parser.add_argument(
        "-B", dest="by_section", action="store_false", help="one line for each file (the default)"
    )
    parser.add_argument("-t", "--totals", action="store_true", help="end with the sums")
    options = parser.parse(arguments)
    views: list[View] = []
    status = for_each_view(COMMAND, options.files, views.append)
    if views:
        print("\n".join(_by_section(views) if options.by_section else _by_file(views, options.totals)))
    return status


def _title(view: View) -> str:
    return printable(f"{view.name} (ex {view.archive})" if view.archive else view.name)


def _by_file(views: list[View], with_totals: bool) -> Iterator[str]:
    rows = [(sizes_of(view), _title(view)) for view in views]
    if with_totals:
        rows.append((Sizes(*map(sum, zip(*(sizes for sizes, _ in rows), strict=True))), "(TOTALS)"))
    yield "   text\t   data\t    bss\t    dec\t    hex\tfilename"
    for sizes, title in rows:
        yield "\t".join([*(f"{size:7}" for size in (*sizes, sum(sizes))), f"{sum(sizes):7x}", title])


def _by_section(views: list[View]) -> Iterator[str]:
    for view in views:
        sections = view.object.sections
        yield f"{_title(view)}  :\n{'section':24} {'size':>8} {'addr':>8}"
        for index, section in enumerate(sections):
            yield f"{printable(section.name):24} {section.size:8} {view.start_of(index):8}"
        yield f"{'Total':24} {sum(section.size for section in sections):8}\n"


if __name__ == "__main__":
    raise SystemExit(main())
