"""The stages after the front end, joined. Each is imported when it is first needed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time
from typing import TYPE_CHECKING

from toolchain.driver import pipelines
from toolchain.driver.pass_runner import Runner
from toolchain.ir.module import Module
from toolchain.support.files import encode_text

if TYPE_CHECKING:
    from toolchain.objects.object_file import ObjectFile

IR_SECTION = ".trax.ir"


@contextmanager
def timed(runner: Runner, step: str) -> Iterator[None]:
    """Count a step that is no pass among the passes' times."""
    start = process_time()
    yield
    runner.seconds[step] = runner.seconds.get(step, 0.0) + process_time() - start


def to_assembly(module: Module, runner: Runner, lto: bool = False) -> str:
    """Legalize and generate code. With `lto` the assembly also carries the IR, for the linker to optimise."""
    from toolchain.backend.compile import generate_assembly

    carried = _ir_section(module) if lto else ""
    pipelines.legalize(module, runner)
    with timed(runner, "backend"):
        return generate_assembly(module) + carried


def to_object(assembly: str, name: str, runner: Runner) -> ObjectFile:
    from toolchain.assembler.assemble import assemble

    with timed(runner, "assemble"):
        return assemble(assembly, name)


def compile_module(module: Module) -> ObjectFile:
    """All the stages, for a module that nobody watches."""
    runner = Runner()
    pipelines.optimise(module, runner)
    return to_object(to_assembly(module, runner), module.source_name, runner)


def _ir_section(module: Module) -> str:
    from toolchain.ir.printer import print_module

    lines = encode_text(print_module(module)).splitlines(keepends=True)
    escaped = (re.sub(rb"[^ !#-\[\]-~]", lambda found: b"\\%03o" % found[0][0], line) for line in lines)
    return f"\t.section\t{IR_SECTION}\n" + "".join(f'\t.ascii\t"{line.decode()}"\n' for line in escaped)
