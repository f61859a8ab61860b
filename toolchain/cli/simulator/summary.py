"""What trax-sim says at the end of a run."""

import argparse

from toolchain.sim.core.chip import Chip
from toolchain.sim.run import Outcome, Simulation
from toolchain.support.diagnostics import Diagnostic
from toolchain.target import intrinsics

_STOPWATCH = intrinsics.BY_NAME["profile"].instruction


def bad_pixels(chip: Chip) -> list[Diagnostic]:
    first = chip.pixels.first_bad
    if not (first and (count := chip.pixels.count_bad())):
        return []
    pixels = "1 pixel ends" if count == 1 else f"{count} pixels end"
    advice = Diagnostic("note", f"{pixels} up NaN or outside 0 to 1; --check-pixels gives a backtrace")
    warning = chip.reporter.warning(first.thread, first.description, first.pc)
    return [warning._replace(notes=(advice,))]


def stray_stores(simulation: Simulation) -> list[Diagnostic]:
    memory = simulation.chip.memory
    if memory.has_changed_only_pictures():
        return []
    from toolchain.scene.regions import Regions

    regions = Regions(memory)
    if (address := regions.first_changed()) is None:
        return []
    advice = Diagnostic("note", "--check-memory stops at the store")
    return [
        Diagnostic(
            "warning", f"the program has changed {regions.at(address).describe(address)}", notes=(advice,)
        )
    ]


def unwritten_pixels(simulation: Simulation) -> list[Diagnostic]:
    chip = simulation.chip
    is_whole = not (simulation.fault or chip.unfinished_threads())
    missed = chip.pixels.never_written() if is_whole else b""
    if not (total := missed.count(1)):
        return []
    y, x = divmod(missed.index(1), chip.memory.width)
    count = "1 pixel was" if total == 1 else f"{total} pixels were"
    return [
        Diagnostic(
            "warning",
            f"{count} never written, of {chip.memory.width} by {chip.memory.height}; the first is ({x}, {y})",
        )
    ]


def wrong_stride(simulation: Simulation) -> list[Diagnostic]:
    """Any other stride misses pixels or reaches the scene. This one only runs on into the depth buffer."""
    if not simulation.chip.memory.has_pixels_of_four_words():
        return []
    return [Diagnostic("warning", "the pixels were stored 4 words apart, and a pixel is 3 words")]


def cut_off(simulation: Simulation, outcome: Outcome) -> list[Diagnostic]:
    """The threads that had work left when the run ended as it was told to."""
    if outcome.fault or not (simulation.has_ended and (unfinished := simulation.chip.unfinished_threads())):
        return []
    if outcome.cycles == simulation.settings.stop_cycle:
        return [Diagnostic("note", f"stopped at cycle {outcome.cycles}, before the program's end")]
    cause = "as on simtrax, a core halts once one thread of each processor has"
    return [Diagnostic("warning", f"{unfinished} of the threads did not finish: {cause}")]


def measurements(command: str, options: argparse.Namespace, simulation: Simulation, outcome: Outcome) -> str:
    if not simulation.settings.counts_cycles:
        return ""
    table = ""
    if options.profile and outcome.profile:
        from toolchain.sim.report.profile_text import summary

        table = summary(outcome.profile)
    lines = [
        f"{_STOPWATCH} {number}: {stopwatch.cycles} cycles in {stopwatch.laps} spans"
        for number, stopwatch in sorted(simulation.chip.thread_unit.stopwatches.items())
    ]
    lines.append(f"{outcome.cycles} cycles, {outcome.instructions} instructions")
    text = table + "".join(f"{command}: {line}\n" for line in lines)
    if options.stats and outcome.statistics:
        from toolchain.sim.report.statistics_text import tables

        text += tables(outcome.statistics)
    return text
