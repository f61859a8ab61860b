"""The `-O` flags, which trax-cc, trax-opt and trax-llc share."""

from toolchain.ir.module import OptLevel
from toolchain.support.diagnostics import ToolError

_LEVELS: dict[str, OptLevel] = {
    **{"0": "0", "1": "1", "2": "2", "3": "3", "s": "s"},
    **{"": "1", "g": "1", "z": "s", "fast": "3"},
}


def optimisation_level(value: str | None) -> OptLevel | None:
    """The level that `-OVALUE` asks for."""
    if value is None:
        return None
    if value in _LEVELS:
        return _LEVELS[value]
    if value.isascii() and value.isdecimal():
        return _LEVELS.get(value.lstrip("0") or "0", "3")
    raise ToolError(f"unknown optimisation level '-O{value}'; the levels are 0, 1, 2, 3, s, g, z and fast")
