"""The `section` attribute. There is one section of each kind, so a name can only be ignored or refused."""

_ORDINARY = (".text", ".data", ".rodata", ".bss", ".sdata", ".sbss", ".noinit")


def is_ordinary_section(name: str) -> bool:
    """Whether GNU ld would just put it among the other code or data, where no program can tell."""
    return any(name == each or name.startswith(f"{each}.") for each in _ORDINARY)
