"""Which kind of assembly a file is, and so what its register names mean and how strictly it is read."""

import re
from typing import NamedTuple

from toolchain.support.diagnostics import ToolError
from toolchain.support.source import Position
from toolchain.target import registers

_DECLARATION = r"(?m)^[ \t]*REG[ \t]+(?:VEC(\d{1,9})[ \t]+)?([\w.$]+)"


class Dialect(NamedTuple):
    registers: dict[str, int]
    declares_registers: bool = False  # it is text for simtrax's own assembler
    is_lenient: bool = False  # as simtrax is: a number may stand for a register, and a missing operand is 0
    is_2016: bool = False
    has_high_and_low: bool = False  # as its first two registers, which we number otherwise


def dialect_of(text: str, name: str) -> Dialect:
    declarations = list(re.finditer(_DECLARATION, text)) if "REG" in text else []
    if not declarations:
        from_old_backend = ".ent" in text and re.search(r"(?m)^[ \t]*\.ent\s", text)
        return Dialect(registers.BY_NAME, is_lenient=bool(from_old_backend))
    names = {special: index for index, special in enumerate(registers.SPECIAL_NAMES)}
    count = len(names)
    for match in declarations:
        is_repeated = match[2] in names
        names[match[2]] = count
        count += max(int(match[1] or 1), 1)
        if is_repeated or count > registers.COUNT:
            limit = f"past the limit of {registers.COUNT - registers.ZERO} registers"
            position = Position(name, text.count("\n", 0, match.start()) + 1)
            raise ToolError(
                f"'{match[2]}' is {'already declared' if is_repeated else limit}", position, match[0]
            )
    return Dialect(names, declares_registers=True, is_lenient=True, is_2016=is_for_2016(text))


def is_for_2016(text: str) -> bool:
    """simtrax 2016 needs a label `.start`."""
    return bool(re.search(r"(?m)^\.start:", text))
