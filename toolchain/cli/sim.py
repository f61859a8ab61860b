"""trax-sim: runs a program on the simulator."""

import argparse

from toolchain.cli.common import INTERRUPTED, run
from toolchain.cli.simulator import flags, outputs, signals
from toolchain.cli.simulator.job import prepare, report_end
from toolchain.cli.simulator.terminal import Terminal
from toolchain.objects.image import Image
from toolchain.scene.memory import MainMemory
from toolchain.sim.run import Simulation
from toolchain.sim.settings import Settings
from toolchain.support.files import backdate, write_bytes

COMMAND = "trax-sim"


def main(argv: list[str] | None = None) -> int:
    return run(COMMAND, _body, argv)


def _body(arguments: list[str]) -> int:
    if "--debug" in arguments:
        from toolchain.cli.dbg import debug

        return debug(arguments)
    options = flags.parse(COMMAND, arguments)
    image, settings, memory = prepare(COMMAND, options)
    if not image:
        write_bytes(options.mem_file, bytes(memory.initial))
        return 0
    return _simulate(options, settings, image, memory)


def _simulate(options: argparse.Namespace, settings: Settings, image: Image, memory: MainMemory) -> int:
    terminal = Terminal(COMMAND, settings)
    simulation = Simulation(image, settings, memory, terminal.channels(), terminal.trace)
    with signals.deferred() as received:

        def goes_on() -> bool:
            terminal.refresh(simulation)
            return not (received or terminal.failure)

        try:
            simulation.run(goes_on)
            simulation.chip.console.drain()
            terminal.finish()
        finally:
            outcome = simulation.outcome()
            writer = outputs.Writer(options, simulation, outcome)
            writer.write_all()
            if outcome.fault or not simulation.has_ended:
                for path in writer.written:
                    backdate(path)
        report_end(COMMAND, options, terminal, simulation, outcome, writer)
    if terminal.failure:
        raise terminal.failure
    return INTERRUPTED if received else outcome.status or int(writer.has_failed)


if __name__ == "__main__":
    raise SystemExit(main())
