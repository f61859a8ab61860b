"""The `-m` flags, which choose target features."""

from collections.abc import Iterable

from toolchain.support.diagnostics import ToolError
from toolchain.target.features import Features

FEATURE_HELP = "a target feature: -msoft-float, -mno-barrel-shift or -mnum-regs=N"


def with_machine_flags(features: Features, flags: Iterable[str]) -> Features:
    """Each flag may be given with or without its `-m`."""
    for word in (flag.removeprefix("-m") for flag in flags):
        try:
            features = features.with_word(word)
        except ValueError as error:
            raise ToolError(f"-m{word}: {error}") from None
    return features
