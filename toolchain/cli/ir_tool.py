"""The arguments that trax-opt and trax-llc have in common, and reading the module that they name."""

from argparse import Namespace
from functools import partial

from toolchain.cli.arguments import Parser
from toolchain.cli.code_flags import optimisation_level
from toolchain.cli.common import warn
from toolchain.cli.feature_flags import FEATURE_HELP, machine_flags
from toolchain.cli.passes import CONTROLS
from toolchain.driver.request import CodeOptions
from toolchain.driver.sources import read_ir
from toolchain.ir.module import Module
from toolchain.support.files import refuse_overwrite


def add_ir_arguments(parser: Parser) -> None:
    parser.add_argument("input", nargs="?", default="-", help="IR text (default: standard input)")
    parser.add_argument("-o", dest="output", default="-", metavar="FILE", help="(default: standard output)")
    parser.add_argument(
        "-O", dest="level", metavar="LEVEL", help="0, 1, 2, 3 or s (default: what the IR records)"
    )
    parser.add_argument(
        "-m",
        dest="features",
        action="append",
        default=[],
        metavar="FEATURE",
        help=FEATURE_HELP,
    )
    parser.add_argument("-ffast-math", action="store_true", help="allow reciprocals and reassociation")
    parser.add_argument("-flto", action="store_true", help="leave the IR for the linker to finish optimising")
    for flag, text in CONTROLS.items():
        parser.add_argument(flag, dest=flag, action="append", default=[], metavar="PASS", help=text)
    parser.add_argument("--verify-each", action="store_true", help="check the code after every pass")
    parser.add_argument("-ftime-report", action="store_true", help="show what each pass cost")


def load_module(command: str, arguments: Namespace) -> Module:
    refuse_overwrite(arguments.output, [arguments.input])
    module = read_ir(arguments.input)
    code = CodeOptions(
        level=optimisation_level(arguments.level),
        features=machine_flags(arguments.features, partial(warn, command)).words,
        fast_math=arguments.ffast_math or arguments.level == "fast" or None,
        lto=arguments.flto or None,
    )
    module.options = code.applied_to(module.options)
    return module
