"""trax-llc: IR to assembly."""

from toolchain.cli.arguments import Parser
from toolchain.cli.common import run
from toolchain.cli.ir_tool import add_ir_arguments, load_module
from toolchain.cli.passes import make_runner, print_time_report
from toolchain.driver.stages import to_assembly
from toolchain.support.files import write_text


def _generate(words: list[str]) -> None:
    parser = Parser(
        "trax-llc", "Legalizes IR and turns it into assembly.", "trax-opt a.tir | trax-llc -o a.s"
    )
    add_ir_arguments(parser)
    arguments = parser.parse(words)
    runner = make_runner(arguments.verify_each, arguments.print_after)
    write_text(arguments.output, to_assembly(load_module("trax-llc", arguments), runner))
    if arguments.ftime_report:
        print_time_report(runner)


def main(argv: list[str] | None = None) -> int:
    return run("trax-llc", _generate, argv)


if __name__ == "__main__":
    raise SystemExit(main())
