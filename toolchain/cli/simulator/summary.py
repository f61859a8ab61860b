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


def measurements(command: str, options: argparse.Namespace, simulation: Simulation, outcome: Outcome) -> str:
    if not simulation.settings.counts_cycles:
        return ""
    table = ""
    if options.profile and outcome.profile:
        from toolchain.sim.report.profile_text import summary

        table = summary(outcome.profile)
    unit = "cycles" if outcome.cycles is not None else "uncontended cycles"
    lines = [
        f"{_STOPWATCH} {number}: {stopwatch.cycles} {unit} in {stopwatch.laps} spans"
        for number, stopwatch in sorted(simulation.chip.thread_unit.stopwatches.items())
    ]
    if outcome.cycles is not None:
        lines.append(f"{outcome.cycles} cycles, {outcome.instructions} instructions")
    else:
        lines += [
            f"{outcome.instructions} instructions; only simtrax can count the cycles of several threads",
            f"the busiest thread, with a core to itself, takes {simulation.uncontended_cycles} {unit}",
        ]
    return table + "".join(f"{command}: {line}\n" for line in lines)
