"""trax-llc: IR to assembly."""

from toolchain.cli.arguments import Parser
from toolchain.cli.common import run
from toolchain.cli.ir_tool import add_ir_arguments, load_module
from toolchain.cli.passes import make_runner, print_time_report
from toolchain.driver import pipelines
from toolchain.driver.stages import as_stopped, to_assembly
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import write_text


def _generate(words: list[str]) -> None:
    parser = Parser(
        "trax-llc", "Legalizes IR and turns it into assembly.", "trax-opt a.tir | trax-llc -o a.s"
    )
    add_ir_arguments(parser)
    arguments = parser.parse(words)
    runner = make_runner(arguments.verify_each, vars(arguments), {}, is_timed=arguments.ftime_report)
    stop = runner.stop_after
    if stop and stop not in {*pipelines.legalization_passes(), *pipelines.backend_passes()}:
        raise ToolError(f"'{stop}' is a pass of the optimiser; use 'trax-opt --stop-after={stop}'")
    module = load_module("trax-llc", arguments)
    write_text(arguments.output, as_stopped(module, runner) if stop else to_assembly(module, runner))
    if arguments.ftime_report:
        print_time_report(runner)


def main(argv: list[str] | None = None) -> int:
    return run("trax-llc", _generate, argv)


if __name__ == "__main__":
    raise SystemExit(main())
