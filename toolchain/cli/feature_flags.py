"""The `-m` flags, which choose the machine and what code is tuned for."""

import os
from collections.abc import Callable, Iterable
from functools import reduce

from toolchain.support.diagnostics import ToolError
from toolchain.target.features import UNTUNED, Features

FEATURE_HELP = "as trax-cc's -msoft-float, -mno-barrel-shift, -mnum-regs, -march, -mtune and -mtune-threads"

Warn = Callable[[str], object]


def feature_words(flags: Iterable[str], warn: Warn) -> tuple[str, ...]:
    """The flags, with or without their `-m`, checked and turned into words for `Features.with_word`."""
    words = []
    for flag in (each.removeprefix("-m") for each in flags):
        match flag.partition("="):
            case "arch", "=", name:
                words += _architecture(name, warn)
            case "tune", "=", name:
                words += _tuning(name, warn)
            case _:
                words.append(_checked(flag))
    return tuple(words)


def features_of(flags: Iterable[str], warn: Warn) -> Features:
    return reduce(Features.with_word, feature_words(flags, warn), Features())


def _checked(word: str) -> str:
    try:
        Features().with_word(word)
    except ValueError as error:
        raise ToolError(f"-m{word}: {error}") from None
    return word


def _architecture(name: str, warn: Warn) -> list[str]:
    if name != "trax" and (name.startswith("trax") or name.endswith(".toml")):
        raise ToolError(f"-march={name}: no such machine; the only one is 'trax'")
    if name != "trax":
        warn(f"-march={name} names no TRaX machine; using 'trax'")
    return []


def _tuning(name: str, warn: Warn) -> list[str]:
    if name.endswith(".config") or os.sep in name or os.path.isfile(name):
        from toolchain.target.config import read_config

        units = read_config(name).units.values()
        return [UNTUNED, *Features(tuning=Features().tuning.with_units(units)).words()]
    if name not in ("generic", "trax"):
        warn(f"-mtune={name} names no simtrax configuration file; tuning for the usual one")
    return [UNTUNED]
