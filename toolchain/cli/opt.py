"""trax-opt: IR to IR."""

from toolchain.cli.arguments import Parser
from toolchain.cli.common import run
from toolchain.cli.ir_tool import add_ir_arguments, load_module
from toolchain.cli.passes import (
    LOAD_HELP,
    load_passes,
    make_runner,
    passes_named,
    print_time_report,
    refuse_backend_passes,
    report_remarks,
)
from toolchain.driver import pipelines
from toolchain.driver.stages import as_stopped
from toolchain.ir.printer import print_module
from toolchain.support.diagnostics import printable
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
    parser.add_argument("--load-pass", action="append", default=[], metavar="FILE", help=LOAD_HELP)
    parser.add_argument(
        "--run",
        action="append",
        default=[],
        metavar="CALL",
        help="evaluate a call such as 'f(3)' after the passes, and print its result in place of the IR",
    )
    parser.add_argument(
        "-fopt-info", action="store_true", help="say what was and was not inlined or unrolled"
    )
    return parser


def _optimise(words: list[str]) -> None:
    arguments = _parser().parse(words)
    loaded = load_passes(arguments.load_pass)
    if arguments.list_passes:
        for name, row in (pipelines.all_passes() | loaded).items():
            print(f"{name:24} {printable(row.summary)}")
        for name, step in pipelines.backend_passes().items():
            print(f"{name:24} in the backend: {step.summary}")
        return
    runner = make_runner(
        arguments.verify_each,
        vars(arguments),
        loaded,
        by_name=arguments.passes is not None,
        is_timed=arguments.ftime_report,
    )
    refuse_backend_passes([runner.stop_after])
    names = passes_named(arguments.passes or (), loaded)
    module = load_module("trax-opt", arguments)
    if arguments.passes is None:
        pipelines.optimise(module, runner)
    else:
        pipelines.run_passes(module, names, runner)
    text = as_stopped(module, runner) if runner.stop_after else print_module(module)
    if arguments.run:
        from toolchain.evaluate.calls import evaluate

        write_text("-", evaluate(module, arguments.run))
    if not arguments.run or arguments.output != "-":
        write_text(arguments.output, text)
    if arguments.fopt_info:
        report_remarks(runner, "")
    if arguments.ftime_report:
        print_time_report(runner)


def main(argv: list[str] | None = None) -> int:
    return run("trax-opt", _optimise, argv)


if __name__ == "__main__":
    raise SystemExit(main())
