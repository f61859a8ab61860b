"""trax-as: assembly text to an object file."""

from functools import partial

from toolchain.assembler.assemble import assemble
from toolchain.cli.arguments import Parser
from toolchain.cli.common import run, warn
from toolchain.cli.feature_flags import FEATURE_HELP, features_of
from toolchain.objects.object_codec import write_object
from toolchain.support import files


def main(argv: list[str] | None = None) -> int:
    return run("trax-as", _assemble, argv)


def _assemble(arguments: list[str]) -> None:
    parser = Parser(
        "trax-as", "Assemble TRaX assembly, ours or the old toolchains'.", "trax-as main.s -o main.o"
    )
    parser.add_argument("input", nargs="?", default="-", help="the assembly (default: standard input)")
    parser.add_argument(
        "-o", dest="output", default="a.out", metavar="FILE", help="the object (default: a.out)"
    )
    parser.add_argument("-g", action="store_true", help="record each instruction's line in the assembly")
    parser.add_argument(
        "-m", dest="features", action="append", default=[], metavar="FEATURE", help=FEATURE_HELP
    )
    options = parser.parse(arguments)
    files.refuse_overwrite(options.output, [options.input])
    name = "<stdin>" if options.input == "-" else options.input
    features = features_of(options.features, partial(warn, "trax-as"))
    assembled = assemble(files.read_text(options.input), name, features, own_lines=options.g)
    files.write_bytes(options.output, write_object(assembled))


if __name__ == "__main__":
    raise SystemExit(main())
