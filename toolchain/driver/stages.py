"""The stages after the front end, joined."""

from toolchain.driver import pipelines
from toolchain.driver.pass_runner import Runner, text_of
from toolchain.ir.module import Module
from toolchain.objects.object_file import ObjectFile


def to_assembly(module: Module, runner: Runner) -> str:
    """Legalize and generate code. Under `-flto` the assembly also carries the IR, for the linker."""
    from toolchain.backend.pipeline import generate_assembly

    carried = ""
    if module.options.lto:
        from toolchain.driver.carried_ir import as_assembly
        from toolchain.ir.printer import print_module

        pipelines.settle_marks(module)  # one that was read may name a value ahead of it
        carried = as_assembly(print_module(module))
    pipelines.legalize(module, runner)
    return generate_assembly(module, runner.run_on) + carried


def as_stopped(module: Module, runner: Runner) -> str:
    """For --stop-after: the text of an optimised module, at the end of the stage that has that pass."""
    from toolchain.backend.pipeline import compile_functions

    name = runner.stop_after
    if name not in pipelines.legalization_passes() and name not in pipelines.backend_passes():
        return text_of(module)
    pipelines.legalize(module, runner)
    if name in pipelines.legalization_passes():
        return text_of(module)
    return "\n".join(map(text_of, compile_functions(module, runner.run_on)))


def compile_module(module: Module, runner: Runner | None = None) -> ObjectFile:
    """All the stages."""
    from toolchain.assembler.assemble import assemble_compiled

    runner = runner or Runner()
    pipelines.optimise(module, runner)
    return assemble_compiled(to_assembly(module, runner), module.source_name)
