"""The arguments that trax-opt and trax-llc have in common, and reading the module that they name."""

from argparse import Namespace

from toolchain.cli.arguments import Parser
from toolchain.cli.feature_flags import FEATURE_HELP, with_machine_flags
from toolchain.cli.passes import optimisation_level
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
    parser.add_argument(
        "--print-after",
        action="append",
        default=[],
        metavar="PASS",
        help="show the IR after a pass, or 'all'",
    )
    parser.add_argument("--verify-each", action="store_true", help="check the IR after every pass")
    parser.add_argument("-ftime-report", action="store_true", help="show what each pass cost")


def load_module(arguments: Namespace) -> Module:
    refuse_overwrite(arguments.output, [arguments.input])
    module = read_ir(arguments.input)
    recorded = module.options
    module.options = recorded._replace(
        opt_level=recorded.opt_level if arguments.level is None else optimisation_level(arguments.level),
        features=with_machine_flags(recorded.features, arguments.features),
        fast_math=recorded.fast_math or arguments.ffast_math or arguments.level == "fast",
        lto=recorded.lto or arguments.flto,
    )
    return module
