"""Turns each combination of a sweep into a build's arguments and a run's settings."""

import argparse
import shlex
from collections.abc import Collection, Iterator
from functools import cache, partial

from toolchain.cli.cc import build_program
from toolchain.cli.common import note, report
from toolchain.cli.simulator import flags
from toolchain.cli.simulator.memory import MemoryLoader
from toolchain.objects.image_file import write_image
from toolchain.scene.layout import starting_words
from toolchain.sim.settings import Settings
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import protect, read_bytes
from toolchain.sweep.job import Job
from toolchain.sweep.plan import Combination, Plan, Value, spelling
from toolchain.target.config import with_figure

_BUILD_KEYS = ("cflags", "march", "mtune", "mtune-threads")
# trax-sim's options that write files or read a program, by their destinations.
_NOT_FOR_SWEEPS = (
    "output", "output_prefix", "dump_framebuffer", "dump_memory", "stats_json", "trace", "trace_thread",
    "trace_function", "trace_cycles", "trace_pixel", "debug", "profile", "annotate", "callgrind", "heat_map",
    "write_mem_file",
)  # fmt: skip

_Words = tuple[str, ...]


class Designs:
    """Making one checks every combination, and builds each distinct program."""

    def __init__(self, command: str, plan: Plan) -> None:
        self._plan = plan
        self._loader = MemoryLoader(command)
        combinations = plan.combinations()
        parse = cache(_parse)
        self._options = [parse(self._run_words(each)) for each in combinations]
        if ignored := dict.fromkeys(flag for options in self._options for flag in options.ignored):
            if varied := [key for key in plan.vary if f"--{key}" in ignored]:
                raise ToolError(f"varying '{varied[0]}' would change nothing: it is not modelled")
            note(command, f"ignoring {', '.join(ignored)}: that part of simtrax is not modelled")

        builds = [self._build_words(each) for each in combinations]
        images = {words: build_program(words, partial(report, command)) for words in dict.fromkeys(builds)}
        encoded = {words: write_image(image) for words, image in images.items()}
        self._images = [encoded[words] for words in builds]
        units = {name: None for image in images.values() for name in image.machine.units}
        self._settings = [
            _with_figures(flags.settings(options, units).for_image(images[words]), combination, units)
            for combination, options, words in zip(combinations, self._options, builds, strict=True)
        ]
        protect(path for options in self._options for path in flags.named_inputs(options))
        scenes = ((each.model, each.view_file, each.light_file, *each.data) for each in self._options)
        for path in dict.fromkeys(path for paths in scenes for path in paths if path):
            read_bytes(path)  # a missing one is better known now than halfway

    def jobs(self) -> Iterator[Job]:
        laid_out, memory = None, b""
        for image, options, settings in zip(self._images, self._options, self._settings, strict=True):
            if (
                laid_out != (wanted := (flags.named_inputs(options), settings.parameters))
                or options.load_mem_file
            ):
                laid_out, memory = wanted, starting_words(self._loader.load(options, settings))
            yield Job(image, memory, settings)

    def _build_words(self, combination: Combination) -> _Words:
        words = [*self._plan.cflags, *shlex.split(spelling(combination.get("cflags", "")))]
        words += [f"-{key}={spelling(combination[key])}" for key in _BUILD_KEYS[1:] if key in combination]
        return (*words, *self._plan.sources)

    def _run_words(self, combination: Combination) -> _Words:
        plan = self._plan
        words = [*plan.run, *_option("config-file", plan.config or False)]
        for key, value in combination.items():
            if key in _BUILD_KEYS or "." in key:
                continue
            if value is False:
                _parse((f"--{key}",))  # it must be a switch all the same
                words = [word for word in words if word != f"--{key}"]
            words += _option("config-file" if key == "config" else key, value)
        return tuple(words)


def _option(key: str, value: Value) -> list[str]:
    if isinstance(value, bool):
        return [f"--{key}"] * value
    return [f"--{key}", *map(str, value)] if isinstance(value, list) else [f"--{key}={value}"]


def _parse(words: _Words) -> argparse.Namespace:
    if refused := {"-h", "--help", "--version", "--load-assembly", "--debug"}.intersection(words):
        raise ToolError(f"a sweep's runs cannot take {min(refused)}")
    options = flags.parse("trax-sim", ["-", "--stats", *words])
    for name in _NOT_FOR_SWEEPS:
        if getattr(options, name) is not False and getattr(options, name) not in (None, []):
            flag = "-o" if name == "output" else f"--{name.replace('_', '-')}"
            raise ToolError(f"a sweep's runs cannot take {flag}: they write only their figures")
    return options


def _with_figures(settings: Settings, combination: Combination, units: Collection[str]) -> Settings:
    config = settings.config
    for key, value in combination.items():
        if "." not in key:
            continue
        if not isinstance(value, int | float):
            raise ToolError(f"the values of '{key[:64]}' must be numbers, as it names a figure")
        config = with_figure(config, key, value, units)
    return settings._replace(config=config)
