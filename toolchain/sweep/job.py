"""One run of a sweep. It holds all that it needs, since a worker may share no files with the caller."""

import gc
from hashlib import blake2b
from typing import Any

from attrs import field, frozen

from toolchain.objects.image_file import read_image
from toolchain.scene.memory import MainMemory
from toolchain.sim.core.chip import Channels
from toolchain.sim.run import Outcome, Simulation
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError
from toolchain.support.version import VERSION


@frozen
class Job:
    image: bytes = field(repr=False)
    memory: bytes = field(repr=False)  # its first words
    settings: Settings = field(repr=False)
    version: str = VERSION

    def digest(self) -> str:
        """Of all that decides its result. Both engines give the same."""
        parts = (self.version, len(self.image), self.settings._replace(native=False))
        return blake2b(repr(parts).encode() + self.image + self.memory, digest_size=16).hexdigest()


@frozen
class Result:
    statistics: dict[str, Any] | None = None  # of a run that has ended well
    error: str = ""
    is_repeatable: bool = True  # and not the fault of the computer that it ran on


def run_job(job: Job) -> Result:
    if job.version != VERSION:
        return Result(error=f"the worker has version {VERSION}, and not {job.version}", is_repeatable=False)
    try:
        return _simulate(job)
    except (ToolError, MemoryError) as error:
        return Result(error=str(error) or "out of memory", is_repeatable=False)
    finally:
        gc.collect()  # a chip refers to itself, and may have mapped gigabytes


def _simulate(job: Job) -> Result:
    memory = MainMemory(job.memory, job.settings.config.memory_words)
    simulation = Simulation(read_image(job.image, "the program"), job.settings, memory, Channels(id, id, id))
    simulation.run()
    outcome = simulation.outcome()
    error = _error(outcome, simulation)
    return Result(None if error else outcome.statistics, error)


def _error(outcome: Outcome, simulation: Simulation) -> str:
    if fault := outcome.fault:
        return f"{fault.position}: {fault.message}" if fault.position else fault.message
    if outcome.status:
        return f"the program's exit status is {outcome.status}"
    if unfinished := simulation.chip.unfinished_threads():
        return f"the run ended at cycle {outcome.cycles}, with {unfinished} of its threads unfinished"
    return ""
