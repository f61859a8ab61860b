"""trax-ld: objects and archives to an image."""

from toolchain.cli import common
from toolchain.cli.ld_arguments import FILE, Arguments, help_text
from toolchain.driver.link_request import link_files
from toolchain.driver.outputs import DEFAULT_IMAGE, write_outputs
from toolchain.support.diagnostics import ToolError

COMMAND = "trax-ld"


def main(argv: list[str] | None = None) -> int:
    return common.run(COMMAND, _link, argv)


def answer_questions(arguments: Arguments) -> bool:
    """Print the help or the version, if asked. True if that was all there is to do."""
    if arguments.has("-h"):
        print(help_text())
        return True
    if arguments.has("-v"):
        print(common.version_line(COMMAND))
        return not arguments.has(FILE, "-l")
    return False


def _link(words: list[str]) -> None:
    arguments = Arguments(words)
    if answer_questions(arguments):
        return
    if not arguments.has(FILE, "-l"):
        raise ToolError("no input files")
    runner = None
    if paths := arguments.values("--load-pass"):
        from toolchain.cli.passes import load_passes, make_runner

        runner = make_runner(False, {}, load_passes(paths))
    products = link_files(arguments.request(), arguments.last("-o", DEFAULT_IMAGE), {}, runner)
    if runner and not runner.seconds:
        raise ToolError("--load-pass has no IR to work on: compile with -flto, or give it to trax-cc")
    write_outputs(products.outputs)


if __name__ == "__main__":
    raise SystemExit(main())
