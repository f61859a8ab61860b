"""The `-m` flags, which choose the machine and what code is tuned for."""

import os
from collections.abc import Callable, Iterable
from functools import reduce
from typing import NamedTuple

from toolchain.support.diagnostics import ToolError
from toolchain.target.features import ARCHITECTURES, UNTUNED, Features
from toolchain.target.units import Unit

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
            words.append(_checked(flag))
    parts = [read(chosen[key], warn) for key, read in _READERS.items() if key in chosen]
    return MachineFlags(
        (*(word for part in parts for word in part.words), *words),
        tuple(file for part in parts for file in part.files),
    )


def features_of(flags: Iterable[str], warn: Warn) -> Features:
    return reduce(Features.with_word, machine_flags(flags, warn).words, Features())


def _checked(word: str) -> str:
    try:
        Features().with_word(word)
    except ValueError as error:
        raise ToolError(f"-m{word[:80]}: {error}") from None
    return word


def _architecture(name: str, warn: Warn) -> MachineFlags:
    if name.endswith(".toml") or os.sep in name:
        from toolchain.driver.custom_machine import load_machine

        machine = load_machine(name)
        config = machine.extension.default_config()
        words = (f"arch={machine.base}", f"extension={machine.extension.text()}")
        return MachineFlags(words + (_tuned_for(config.units.values()) if config else ()), machine.files)
    if name in ARCHITECTURES:
        return MachineFlags((f"arch={name}",), ())
    if name.startswith("trax"):
        raise ToolError(f"-march={name}: no such machine; give {', '.join(ARCHITECTURES)} or a FILE.toml")
    warn(f"-march={name} names no TRaX machine; using 'trax'")
    return MachineFlags((), ())


def _tuning(name: str, warn: Warn) -> MachineFlags:
    if name.endswith(".config") or os.sep in name or os.path.isfile(name):
        from toolchain.target.config import read_config

        return MachineFlags(_tuned_for(read_config(name).units.values()), (name,))
    if name not in ("generic", *ARCHITECTURES):
        warn(f"-mtune={name} names no simtrax configuration file; tuning for the usual one")
    return MachineFlags((UNTUNED,), ())


def _tuned_for(units: Iterable[Unit]) -> tuple[str, ...]:
    return UNTUNED, *Features(tuning=Features().tuning.with_units(units)).words()


_READERS = {"arch": _architecture, "tune": _tuning}  # in this order, so that -mtune overrides a machine's own
