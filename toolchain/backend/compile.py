"""The backend's steps, in order: from a legal module to assembly text."""

from toolchain.backend.convention import SCRATCH, Conventions
from toolchain.backend.emit_module import ModuleWriter
from toolchain.backend.finish import branches, delay_slots, hazards
from toolchain.backend.finish.frame import build_frame
from toolchain.backend.finish.layout import invert_comparisons, lay_out
from toolchain.backend.finish.liveness import live_in
from toolchain.backend.isel.constants import place_constants
from toolchain.backend.isel.multiples import share_multiples
from toolchain.backend.isel.select import select
from toolchain.backend.lower.prepare import prepare
from toolchain.backend.machine import MFunction
from toolchain.backend.regalloc.allocate import allocate
from toolchain.backend.regalloc.rewrite import rewrite
from toolchain.backend.schedule.scheduler import schedule
from toolchain.ir.cfg import forget_history
from toolchain.ir.module import Function, Module
from toolchain.target.registers import mask_of


def generate_assembly(module: Module) -> str:
    """Uses the module up: its functions are lowered in place."""
    conventions = Conventions(module)
    writer = ModuleWriter(module)
    for function in conventions.order:
        writer.add_function(_compile(function, conventions))
    return writer.finish()


def _compile(function: Function, conventions: Conventions) -> MFunction:
    options = function.module.options
    is_optimising = options.opt_level != "0"
    forget_history(function)
    prepare(function)
    machine = select(function, conventions)
    place_constants(machine, share=is_optimising)
    if options.favours_speed:
        share_multiples(machine)
    if is_optimising:
        schedule(machine)
    rewrite(machine, allocate(machine, conventions))

    preserved = conventions.of(function).preserved & conventions.allocatable
    clobbers = build_frame(machine, preserved) | mask_of(SCRATCH)
    conventions.record(function, clobbers)

    branches.fold_branches(machine)
    if options.favours_speed:
        branches.duplicate_returns(machine)
    if hazards.may_have_hazards(machine):
        hazards.add_waits(machine, live_in(machine, ~clobbers))
    if branches.absorb_short_arms(machine, live_in(machine, ~clobbers)):
        branches.fold_branches(machine)
    lay_out(machine)
    if options.favours_speed and branches.duplicate_tails(machine):
        branches.fold_branches(machine)
        lay_out(machine)
    live = live_in(machine, ~clobbers)
    delay_slots.fill_call_slots(machine)
    delay_slots.fill_branch_slots(machine, live)
    invert_comparisons(machine)
    return machine
