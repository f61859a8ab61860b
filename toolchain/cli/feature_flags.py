"""The `-m` flags, which choose the machine and what code is tuned for."""

import os
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from toolchain.support.diagnostics import ToolError
from toolchain.target.features import ARCHITECTURES, UNTUNED, Features, tuning_word
from toolchain.target.units import Tuning, Unit

if TYPE_CHECKING:
    from toolchain.target.config import Config

FEATURE_HELP = "as trax-cc's -msoft-float, -mno-barrel-shift, -mnum-regs, -march, -mtune and -mtune-threads"

Warn = Callable[[str], object]


class MachineFlags(NamedTuple):
    words: tuple[str, ...]  # for `Features.with_word`
    files: tuple[str, ...]  # that were read to make them


def machine_flags(flags: Iterable[str], warn: Warn) -> MachineFlags:
    """The flags, with or without their `-m`, checked. The last `-march` and `-mtune` count."""
    words: list[str] = []
    chosen: dict[str, str] = {}
    for flag in (each.removeprefix("-m") for each in flags):
        key, _, name = flag.partition("=")
        if flag.startswith(("arch=", "tune=")):
            chosen[key] = name
        else:
            words.append(flag)
    machine = _architecture(chosen["arch"], warn) if "arch" in chosen else MachineFlags((), ())
    # -mtune comes second, so that it overrides a machine's own.
    tuning = _tuning(chosen["tune"], machine, warn) if "tune" in chosen else MachineFlags((), ())
    words[:0] = [*machine.words, *tuning.words]
    _features(words)
    return MachineFlags(tuple(words), machine.files + tuning.files)


def features_of(flags: Iterable[str], warn: Warn) -> Features:
    return _features(machine_flags(flags, warn).words)


def _features(words: Iterable[str]) -> Features:
    features = Features()
    for word in words:
        try:
            features = features.with_word(word)
        except ValueError as error:
            raise ToolError(f"-m{word[:80]}: {error}") from None
    return features


def _architecture(name: str, warn: Warn) -> MachineFlags:
    if name.endswith(".toml") or os.sep in name:
        from toolchain.driver.custom_machine import load_machine

        machine = load_machine(name)
        config = machine.extension.default_config()
        words = (f"arch={machine.base}", f"extension={machine.extension.text()}")
        return MachineFlags(words + (_tuned_for(config) if config else ()), machine.files)
    if name in ARCHITECTURES:
        return MachineFlags((f"arch={name}",), ())
    if name.startswith("trax"):
        raise ToolError(f"-march={name}: no such machine; give {', '.join(ARCHITECTURES)} or a FILE.toml")
    warn(f"-march={name} names no TRaX machine; using 'trax'")
    return MachineFlags((), ())


def _tuning(name: str, machine: MachineFlags, warn: Warn) -> MachineFlags:
    if name.endswith(".config") or os.sep in name or os.path.isfile(name):
        from toolchain.target.config import read_config

        units = _features(machine.words).unit_names()
        return MachineFlags(_tuned_for(read_config(name, units)), (name,))
    if name not in ("generic", *ARCHITECTURES):
        warn(f"-mtune={name} names no simtrax configuration file; tuning for the usual one")
    return MachineFlags((UNTUNED,), ())


def _tuned_for(config: "Config") -> tuple[str, ...]:
    new_units = [Unit(name, each["latency"], each["count"]) for name, each in config.overrides.items()]
    tuning = Tuning().with_units([*config.units.values(), *new_units])
    return UNTUNED, *map(tuning_word, tuning.units)
