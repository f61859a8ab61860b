"""The stages after the front end, joined."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time

from toolchain.driver import pipelines
from toolchain.driver.pass_runner import Runner
from toolchain.ir.module import Module
from toolchain.objects.object_file import ObjectFile


@contextmanager
def timed(runner: Runner, step: str) -> Iterator[None]:
    """Count a step that is no pass among the passes' times."""
    start = process_time()
    yield
    runner.seconds[step] = runner.seconds.get(step, 0.0) + process_time() - start


def to_assembly(module: Module, runner: Runner) -> str:
    """Legalize and generate code. Under `-flto` the assembly also carries the IR, for the linker."""
    from toolchain.backend.pipeline import generate_assembly

    carried = ""
    if module.options.lto:
        from toolchain.driver.carried_ir import as_assembly
        from toolchain.ir.printer import print_module

        carried = as_assembly(print_module(module))
    pipelines.legalize(module, runner)
    return generate_assembly(module, runner.run_on) + carried


def compile_module(module: Module) -> ObjectFile:
    """All the stages, for a module that nobody watches."""
    from toolchain.assembler.assemble import assemble_compiled

    runner = Runner()
    pipelines.optimise(module, runner)
    return assemble_compiled(to_assembly(module, runner), module.source_name)
