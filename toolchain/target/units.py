"""The functional units that a core's threads share, and what a program is tuned for."""

from collections.abc import Iterable

from attrs import frozen

MAX_LATENCY = 100_000
MAX_COUNT = 1_000_000  # of one unit in a core, and of the threads that share it

# The units that a stage asks about by themselves, under the names of simtrax's configuration file.
INTEGER_MULTIPLIER = "INTMUL"
FLOAT_ADDER = "FPADD"
FLOAT_MULTIPLIER = "FPMUL"
DIVIDER = "FPINV"  # of integers too
SQUARE_ROOT = "FPSQRT"


@frozen
class Unit:
    name: str
    latency: int
    count: int  # the instructions that it accepts from a core in one cycle
    area: float | None = None  # of each, in mm², where a machine file gives it
    energy: float | None = None  # of an operation, in nJ


# simtrax's usual configuration. L1's latency is that of a hit, and its count is its banks.
USUAL_UNITS = {
    unit.name: unit
    for unit in (
        Unit("INTADD", 1, 1),
        Unit(INTEGER_MULTIPLIER, 1, 1),
        Unit("BITWISE", 1, 1),
        Unit(FLOAT_ADDER, 2, 2),
        Unit(FLOAT_MULTIPLIER, 2, 1),
        Unit(DIVIDER, 16, 1),
        Unit(SQUARE_ROOT, 16, 1),
        Unit("FPMIN", 1, 1),
        Unit("FPCMP", 1, 1),
        Unit("CONV", 1, 1),
        Unit("BLT", 1, 1),
        Unit("L1", 1, 4),
        Unit("GLOBAL", 1, 1),
        Unit("DEBUG", 1, 100),
    )
}


@frozen
class Tuning:
    """What code is chosen and scheduled for. It never changes a result."""

    units: tuple[Unit, ...] = ()  # those that are not as usual, by name
    threads: int = 1  # that share them

    def with_units(self, units: Iterable[Unit]) -> "Tuning":
        by_name = {unit.name: unit for unit in (*self.units, *units)}
        unusual = (unit for name, unit in sorted(by_name.items()) if unit != USUAL_UNITS.get(name))
        return Tuning(tuple(unusual), self.threads)
