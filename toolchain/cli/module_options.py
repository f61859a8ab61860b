"""How a command's flags change the options that a module records."""

from collections.abc import Iterable

from toolchain.cli.feature_flags import with_machine_flags
from toolchain.ir.module import Options, OptLevel
from toolchain.support.diagnostics import ToolError

_LEVELS: dict[str, OptLevel] = {
    **{"0": "0", "1": "1", "2": "2", "3": "3", "s": "s"},
    **{"": "1", "g": "1", "z": "s", "fast": "3"},
}


def overridden(
    recorded: Options,
    level: str | None,
    machine_flags: Iterable[str],
    fast_math: bool | None,
    lto: bool | None,
    debug: bool | None = None,
) -> Options:
    """None is for what no flag speaks of, which stays as it was recorded."""
    return recorded._replace(
        opt_level=recorded.opt_level if level is None else _optimisation_level(level),
        features=with_machine_flags(recorded.features, machine_flags),
        fast_math=(recorded.fast_math or level == "fast") if fast_math is None else fast_math,
        lto=recorded.lto if lto is None else lto,
        debug=recorded.debug if debug is None else debug,
    )


def _optimisation_level(value: str) -> OptLevel:
    """The level that `-OVALUE` asks for."""
    if value in _LEVELS or value.isdecimal():
        return _LEVELS.get(value, "3")
    raise ToolError(f"unknown optimisation level '-O{value}'; the levels are 0, 1, 2, 3, s, g, z and fast")
