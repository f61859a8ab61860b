"""trax-opt: IR to IR."""

from toolchain.cli.arguments import Parser
from toolchain.cli.common import run
from toolchain.cli.ir_tool import add_ir_arguments, load_module
from toolchain.cli.passes import make_runner, pass_names, print_time_report
from toolchain.driver import pipelines
from toolchain.ir.printer import print_module
from toolchain.support.files import write_text


def _parser() -> Parser:
    parser = Parser(
        "trax-opt",
        "Optimises IR at a level, or runs the passes that you name.",
        "trax-cc --emit-ir a.c -o - | trax-opt -O2\n"
        "trax-opt --passes=soft-float,legalize-integers a.tir -o b.tir",
    )
    add_ir_arguments(parser)
    parser.add_argument("--passes", action="append", metavar="A,B", help="run just these, in this order")
    parser.add_argument("--list-passes", action="store_true", help="list the passes")
    return parser


def _optimise(words: list[str]) -> None:
    arguments = _parser().parse(words)
    if arguments.list_passes:
        for name, row in pipelines.all_passes().items():
            print(f"{name:24} {row.summary}")
        for name, step in pipelines.backend_passes().items():
            print(f"{name:24} in the backend: {step.summary}")
        return
    runner = make_runner(arguments.verify_each, arguments.print_after)
    names = pass_names(arguments.passes or ())
    module = load_module("trax-opt", arguments)
    if arguments.passes is None:
        pipelines.optimise(module, runner)
    else:
        pipelines.run_passes(module, names, runner)
    write_text(arguments.output, print_module(module))
    if arguments.ftime_report:
        print_time_report(runner)


def main(argv: list[str] | None = None) -> int:
    return run("trax-opt", _optimise, argv)


if __name__ == "__main__":
    raise SystemExit(main())
