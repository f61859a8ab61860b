"""The simulator as one call."""

from typing import NamedTuple

from toolchain.objects.image import Image
from toolchain.scene.layout import lay_out
from toolchain.scene.memory import MainMemory
from toolchain.sim.faults import FAULT_STATUS
from toolchain.sim.machine import Channels, Machine
from toolchain.sim.profile import Cost, Profile, ProfiledCallStack
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import Diagnostic


class Outcome(NamedTuple):
    status: int
    fault: Diagnostic | None
    framebuffer: bytes  # three little-endian floats for each pixel, bottom row first
    instructions: int
    cycles: int | None  # of the slowest thread
    profile: Profile | None
    stdout: bytes = b""
    stderr: bytes = b""
    warnings: tuple[Diagnostic, ...] = ()


def simulate(image: Image, settings: Settings | None = None, memory: MainMemory | None = None) -> Outcome:
    """Run to the end and keep all output. Without `memory` there is no scene."""
    settings = settings or Settings()
    stdout, stderr = bytearray(), bytearray()
    warnings: list[Diagnostic] = []
    channels = Channels(stdout.extend, stderr.extend, warnings.append)
    machine = Machine(image, settings, memory or lay_out(settings.parameters), channels)
    result = outcome(machine, machine.run())
    return result._replace(stdout=bytes(stdout), stderr=bytes(stderr), warnings=tuple(warnings))


def outcome(machine: Machine, fault: Diagnostic | None) -> Outcome:
    """What a machine has done so far. The status is that of the first thread whose own is not 0."""
    settings, threads = machine.settings, machine.threads
    status = FAULT_STATUS if fault else next((thread.status for thread in threads if thread.status), 0)
    cycles = max(thread.clock.pipeline.now for thread in threads) if settings.counts_cycles else None
    profile = _profile(machine) if settings.profile else None
    return Outcome(status, fault, machine.memory.picture(), machine.executed, cycles, profile)


def _profile(machine: Machine) -> Profile:
    ledger = machine.timing.ledger
    ledger.settle()
    for thread in machine.threads:
        assert isinstance(thread.calls, ProfiledCallStack)
        thread.calls.finish()
    costs = {pc: Cost(count, ledger.stalls[pc]) for pc, count in enumerate(ledger.executions) if count}
    return Profile(costs, machine.call_costs, machine.places, machine.program)
