"""The `section` attribute. It can gather variables under a name; any other use is ignored or refused."""

import re

_ORDINARY = (".text", ".data", ".rodata", ".bss", ".sdata", ".sbss", ".noinit")


def is_ordinary_section(name: str) -> bool:
    """Whether GNU ld would just put it among the other code or data, where no program can tell."""
    return any(name == each or name.startswith(f"{each}.") for each in _ORDINARY)


def is_named_section(name: str) -> bool:
    """Whether the linker gives it the bounds `__start_NAME` and `__stop_NAME`."""
    return bool(re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII))
