"""trax-sim's command line: our own flags, and those of simtrax that people's scripts pass."""

import argparse
import math
from collections.abc import Callable, Collection, Iterator
from itertools import zip_longest
from typing import TypeVar

from toolchain.cli.arguments import Parser
from toolchain.cli.simulator.spans import parse_span
from toolchain.scene.parameters import Records
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError
from toolchain.target.cache_prices import read_cache_prices
from toolchain.target.config import read_config
from toolchain.target.registers import GLOBAL_REGISTERS

_Value = TypeVar("_Value")

# simtrax's flags for parts of the machine that we do not model, each with its number of values.
_IGNORED = {
    "--simulation-threads": 1, "--num-regs": 1, "--usimm-config": 1, "--vi-file": 1, "--tile-width": 1,
    "--tile-height": 1, "--issue-verbosity": 1, "--atominc-report": 1, "--wait-usimm": 0, "--no-cpi": 0,
    "--verbose": 0, "--use-png-ext": 0, "--with-per-cycle": 0, "--print-instructions": 0,
    "--print-symbols": 0, "--incremental-output": 1, "--write-dot": 1, "--memory-trace": 0,
    "--proc-register-trace": 1, "--rebuild-every": 1,
    "--scheduling": 1, "--serial-execution": 0, "--simd-width": 1, "--cache-snoop": 0,
}  # fmt: skip
# Those of them that change simtrax's cycles, each with any value at which it does not.
_CHANGE_CYCLES = {
    "--scheduling": ["simple"], "--simd-width": ["1"], "--serial-execution": None, "--cache-snoop": None,
}  # fmt: skip
# Those that would change what a program finds in main memory, each with any value at which it does not.
_REFUSED = {
    "--usegrid": "-1", "--first-keyframe": None, "--num-frames": "1", "--custom-mem-loader": "0",
}  # fmt: skip
_FIXED_IN_A_DUMP = ("model", "view_file", "light_file", "background", "far_value", *Records._fields)

_EXAMPLE = """\
trax-sim prog --model room.obj --view-file room.view --light-file room.light -o room.png
trax-sim prog --width 32 --height 32 --profile"""


def parse(command: str, arguments: list[str]) -> argparse.Namespace:
    description = "Run a TRaX program, and write the picture that it renders."
    return parse_with(Parser(command, description, _EXAMPLE), arguments)


def parse_with(parser: Parser, arguments: list[str]) -> argparse.Namespace:
    """The parser may have flags of its own already."""
    parser.usage = "%(prog)s [options] (IMAGE | --load-assembly FILE)"
    parser.add_argument("image", nargs="?", metavar="IMAGE", help="a linked program")
    parser.add_argument(
        "--load-assembly", metavar="FILE", help="run simtrax text instead, as simtrax 2014 would"
    )
    parser.add_argument(
        "--native", action="store_true", help="the same run, far faster, through the host's C compiler"
    )
    _add_scene_flags(parser)
    _add_machine_flags(parser)
    _add_output_flags(parser)
    _add_inspection_flags(parser)
    for flag, count in _IGNORED.items():
        parser.add_argument(
            flag, nargs=count, action=_Ignore, dest="ignored", default=[], help=argparse.SUPPRESS
        )
    for flag in _REFUSED:
        parser.add_argument(flag, action=_Refuse, help=argparse.SUPPRESS)
    parser.add_argument("--pack-stream-boundaries", nargs=0, action=_Refuse, help=argparse.SUPPRESS)
    parser.set_defaults(ignored_values=[], unmodelled=None)
    options = parser.parse(list(_with_traced_thread(arguments)))
    if options.image and options.load_assembly:
        parser.error("give an image or --load-assembly, not both")
    if not (options.image or options.load_assembly or options.write_mem_file):
        parser.error("no program to run")
    if options.load_mem_file or options.write_mem_file:
        options.mem_file = options.mem_file or "memory.mem"
    if options.load_mem_file and options.write_mem_file:
        parser.error("--write-mem-file would overwrite the dump that --load-mem-file reads")
    if options.write_mem_file and options.dump_memory:
        parser.error("--dump-memory needs a run, and --write-mem-file runs nothing")
    if options.load_mem_file:
        for name in _FIXED_IN_A_DUMP:
            if getattr(options, name) is not None:
                flag = f"--{name.replace('_', '-')}"
                parser.error(f"{flag} cannot change the scene in a dump: give it when the dump is written")
    return options


def named_inputs(options: argparse.Namespace) -> list[str]:
    """Whether or not this run reads them."""
    programs = (options.image, options.load_assembly)
    scene = (options.model, options.view_file, options.light_file)
    dump = None if options.write_mem_file else options.mem_file
    tables = (options.dcacheparams, options.icacheparams)
    return [
        path for path in (*programs, *scene, *tables, dump, *options.data, *options.ignored_values) if path
    ]


def _with_traced_thread(arguments: list[str]) -> Iterator[str]:
    """`--trace` may have a thread's number, but must not take the image for one."""
    for word, following in zip_longest(arguments, arguments[1:], fillvalue=""):
        has_number = word.startswith("--trace=") or (word == "--trace" and following.isdecimal())
        yield word.replace("--trace", "--trace-thread") if has_number else word


def settings(options: argparse.Namespace, units: Collection[str]) -> Settings:
    """The configuration may name any of `units`, which are the machine's."""
    defaults = Settings()
    chosen = Settings(
        width=options.width or defaults.width,
        height=options.height or defaults.height,
        ray_depth=_given(options.ray_depth, defaults.ray_depth),
        samples=_given(options.num_samples, defaults.samples),
        epsilon=_given(options.epsilon, defaults.epsilon),
        background=tuple(options.background) if options.background else defaults.background,
        far=_given(options.far_value, defaults.far),
        threads=options.num_thread_procs,
        cores=options.num_TMs,
        l2s=options.num_l2s,
        config=read_config(options.config_file, units) if options.config_file else defaults.config,
        lenient=bool(options.load_assembly),
        dram_model=not options.disable_usimm,
        check_pixels=options.check_pixels,
        check_uninitialised=options.check_uninitialised,
        check_races=options.check_races,
        check_memory=options.check_memory,
        max_instructions=options.max_instructions,
        native=options.native,
        cycles=options.cycles,
        profile=bool(options.profile or options.callgrind or options.annotate),
        heat_map=bool(options.heat_map),
        traced_thread=_given(options.trace_thread, options.trace),
        traced_function=options.trace_function,
        traced_cycles=options.trace_cycles,
        traced_pixel=options.trace_pixel and tuple(options.trace_pixel),
        statistics=options.stats,
        stop_cycle=options.stop_cycle,
        threads_per_proc=options.threads_per_proc,
        icaches=options.num_icaches,
        icache_banks=options.num_icache_banks,
        global_registers=options.num_globals,
        l1_off=options.l1_off,
        l2_off=options.l2_off,
        l1_read_copy=options.l1_read_copy,
        ignore_dcache_area=options.ignore_dcache_area,
        records=Records(
            *(getattr(options, name) or usual for name, usual in Records._field_defaults.items())
        ),
    )
    chosen.check()
    if chosen.counts_cycles and chosen.all_threads > 1 and options.unmodelled:
        raise ToolError(f"cycles cannot be counted with {options.unmodelled}, whose timing is not modelled")
    if options.stats or (options.stats_json and chosen.counts_cycles):
        chosen = chosen._replace(
            dcache_prices=read_cache_prices(options.dcacheparams) if options.dcacheparams else None,
            icache_prices=read_cache_prices(options.icacheparams) if options.icacheparams else None,
        )
    return chosen


def _given(value: _Value | None, default: _Value) -> _Value:
    return default if value is None else value


def _add_scene_flags(parser: Parser) -> None:
    add, usual = parser.add_argument_group("scene").add_argument, Settings()
    add("--width", type=whole_number(1), metavar="N", help=f"of the picture (default {usual.width})")
    add("--height", type=whole_number(1), metavar="N", help=f"of the picture (default {usual.height})")
    add("--model", metavar="FILE.obj", help="the triangles, with their materials and textures")
    add("--view-file", metavar="FILE", help="the camera (default: one that shows the model)")
    add("--light-file", metavar="FILE", help="the light's position (default: at the camera)")
    add("--no-scene", action="store_true", help="as on simtrax, where a model is otherwise required")
    add("--background", type=_real, nargs=3, metavar=("R", "G", "B"), help="(default white)")
    add("--num-samples", type=whole_number(0), metavar="N", help="for the program (default 1)")
    add("--ray-depth", type=whole_number(0), metavar="N", help="for the program (default 1)")
    add("--epsilon", type=_real, metavar="X", help="for the program (default 1e-4)")
    add("--far-value", type=_real, metavar="X", help="the camera's (default 1000)")
    for flag, meaning in (
        ("--pack-split-axis", "an inner node's count is 255 + 256 * the axis of its split"),
        ("--store-parent-pointers", "a table has each node's parent"),
        ("--triangles-store-edges", "a triangle holds p0 - p1, p1 and p2 - p1"),
    ):
        add(flag, action="store_const", const=True, help=meaning)
    add(
        "--subtree-size",
        type=whole_number(0),
        metavar="WORDS",
        help="a node also has its parent and its subtree",
    )
    add("--data", action="append", default=[], metavar="FILE", help="put a file in main memory; may repeat")
    add("--mem-file", metavar="FILE", help="a dump, for one of the next two (default memory.mem)")
    add("--load-mem-file", action="store_true", help="take main memory from the dump")
    add("--write-mem-file", action="store_true", help="write the dump, and run nothing")


def _add_machine_flags(parser: Parser) -> None:
    add = parser.add_argument_group("machine").add_argument
    add(
        "--num-thread-procs",
        type=whole_number(1),
        default=1,
        metavar="N",
        help="threads in each core (default 1)",
    )
    add(
        "--num-TMs",
        "--num-cores",
        type=whole_number(1),
        default=1,
        metavar="N",
        help="cores for each L2 (default 1)",
    )
    add("--num-l2s", type=whole_number(1), default=1, metavar="N", help="(default 1)")
    add(
        "--threads-per-proc", type=whole_number(1), default=1, metavar="N", help="that take turns (default 1)"
    )
    add("--num-icaches", type=whole_number(1), default=1, metavar="N", help="in each core (default 1)")
    add(
        "--num-icache-banks",
        type=whole_number(1),
        default=1,
        metavar="N",
        help="in each of those (default 1)",
    )
    add(
        "--num-globals",
        type=whole_number(1),
        default=GLOBAL_REGISTERS,
        metavar="N",
        help="(default %(default)s)",
    )
    add("--config-file", metavar="FILE", help="simtrax's units, caches and main memory")
    add("--l1-off", action="store_true", help="no load hits the L1, and its latency is 0")
    add("--l2-off", action="store_true", help="no load hits the L2")
    add("--l1-read-copy", action="store_true", help="loads of one word in one cycle share its bank")
    add(
        "--disable-usimm",
        action="store_true",
        help="with --load-assembly, allow what hangs only the DRAM model",
    )


def _add_output_flags(parser: Parser) -> None:
    add = parser.add_argument_group("output").add_argument
    add(
        "-o",
        dest="output",
        metavar="FILE.png",
        help="the picture, in any of Pillow's formats (default out.png)",
    )
    add("--output-prefix", metavar="NAME", help="the picture is NAME.png")
    add("--image-type", choices=("png", "ppm"), default="png", help=argparse.SUPPRESS)
    add("--no-png", action="store_true", help="write no picture")
    add("--dump-framebuffer", metavar="FILE", help="the frame buffer as raw floats")
    add(
        "--dump-memory",
        type=parse_span,
        action="append",
        default=[],
        metavar="FIRST:COUNT:FILE",
        help="words of main memory; FIRST may also be 'free', or 'data0' and so on",
    )
    add("--cycles", action="store_true", help="count cycles, as simtrax 2016 does without its DRAM model")
    add("--stop-cycle", type=whole_number(1, 2**63 - 1), metavar="N", help="end the run after so many cycles")
    add("--stats", action="store_true", help="print issues, stalls, units, caches, area and energy")
    add("--stats-json", metavar="FILE", help="write all the figures that the run has counted")
    add("--dcacheparams", metavar="FILE", help="simtrax's table of the data caches' area and energy")
    add("--icacheparams", metavar="FILE", help="the same for the instruction caches")
    add("--ignore-dcache-area", action="store_true", help="leave the data caches out of the area")


def _add_inspection_flags(parser: Parser) -> None:
    add = parser.add_argument_group("faults and profiles").add_argument
    add(
        "--max-instructions", type=whole_number(0, 2**63), metavar="N", help="stop with a fault after so many"
    )
    add("--check-pixels", action="store_true", help="stop at the first NaN or value outside 0 to 1")
    add(
        "--check-uninitialised",
        "--check-uninitialized",
        action="store_true",
        help="stop where a value that was never written matters",
    )
    add("--check-races", action="store_true", help="stop at a data race in main memory")
    add("--check-memory", action="store_true", help="stop at a store into the scene, or a load of nothing")
    add("--debug", action="store_true", help="run it in the debugger, as trax-dbg does")
    add("--trace", action="store_const", const=0, help="print each instruction of thread 0")
    add("--trace-thread", type=whole_number(0), metavar="N", help="the same for thread N; also --trace N")
    add("--trace-function", metavar="NAME", help="trace only this function, and what it calls")
    add("--trace-cycles", type=_cycles, metavar="FIRST:LAST", help="trace only these cycles")
    add(
        "--trace-pixel",
        type=whole_number(0),
        nargs=2,
        metavar=("X", "Y"),
        help="trace the work for this pixel",
    )
    add("--profile", action="store_true", help="print cycles and stalls by function and source line")
    add("--annotate", metavar="FILE", help="write executions and stalls for each instruction")
    add("--callgrind", metavar="FILE", help="write the profile for KCachegrind and the like")
    add("--heat-map", metavar="FILE.png", help="write a picture of each pixel's cycles")


class _Ignore(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        options: argparse.Namespace,
        values: object,
        flag: str | None = None,
    ) -> None:
        assert isinstance(values, list)
        options.ignored = [*options.ignored, flag]
        options.ignored_values = [*options.ignored_values, *values]
        if flag in _CHANGE_CYCLES and values != _CHANGE_CYCLES[flag]:
            options.unmodelled = flag


class _Refuse(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        options: argparse.Namespace,
        value: object,
        flag: str | None = None,
    ) -> None:
        if value != _REFUSED.get(flag or ""):
            advice = "let simtrax write the scene with --write-mem-file, and run that with --load-mem-file"
            raise ToolError(f"{flag} is not supported: {advice}")


def whole_number(least: int, limit: int = 2**31 - 1) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and len(text) < 30 and int(text) >= least):
            raise argparse.ArgumentTypeError(f"expected a whole number of at least {least}, not '{text}'")
        if int(text) > limit:
            raise argparse.ArgumentTypeError(f"{text} is past the limit of {limit}")
        return int(text)

    return convert


def _cycles(text: str) -> range:
    first, _, last = text.partition(":")
    cycles = range(whole_number(0, 2**62)(first or "0"), whole_number(0, 2**62)(last) + 1 if last else 2**62)
    if ":" not in text or not cycles:
        raise argparse.ArgumentTypeError(f"expected FIRST:LAST, in that order, not '{text}'")
    return cycles


def _real(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number, not '{text}'")
