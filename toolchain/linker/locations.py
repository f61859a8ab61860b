"""Where a function's variables are, as DWARF's expressions."""

import re
from collections.abc import Mapping

from toolchain.objects import dwarf_codes as dwarf
from toolchain.objects.image import ImageSymbol
from toolchain.objects.unwinding import State, Unwinder
from toolchain.support.debug_entries import Entry, Ranges
from toolchain.target.registers import STACK_ALIGNMENT


class Locator:
    def __init__(
        self, unwinder: Unwinder, function: ImageSymbol, placement: Entry, constants: Mapping[int, int]
    ) -> None:
        """`constants` has the argument words that every caller gives alike, by their origins."""
        self._unwinder = unwinder
        self._function = function
        self._places = {(each.tag, each.number("number")): each for each in placement.children}
        self._constants = constants

    def home(self, variable: Entry) -> bytes | None:
        """Without optimisation, each is in the frame throughout."""
        kind = "home" if "home" in variable.attributes else "slot"
        if not (place := self._places.get((kind, variable.number(kind)))):
            return None
        alignment = variable.number("slot_alignment")
        rounding = dwarf.rounded_up(alignment) if alignment > STACK_ALIGNMENT else b""
        return dwarf.in_frame(place.number("offset")) + rounding

    def optimised(self, variable: Entry, subprogram: Entry) -> bytes | Ranges | None:
        """Only what no pass can have changed: a constant, an argument on entry, and one that is never set."""
        size = variable.number("size")
        if (value := variable.get("only_value", int)) is not None:
            return dwarf.implicit(value.to_bytes(size, "little"))
        if not variable.number("origin"):
            return None
        start = self._function.address
        lasts = variable.number("is_unchanged") and not subprogram.number("is_looped")
        states = self._unwinder.states(self._function)
        expressions = {}
        for address in range(start, start + (self._function.size if lasts else 1)):
            if address in states and (found := self._argument(variable, states[address], address == start)):
                expressions[address] = found
        return Ranges(runs_of(expressions)) if expressions else None

    def _argument(self, variable: Entry, state: State, is_entry: bool) -> bytes:
        size, first = variable.number("size"), variable.number("origin")
        words = [self._word(first + offset // 4, state, is_entry) for offset in range(0, size, 4)]
        if len(words) == 1 or not any(words):
            return b"".join(words)
        return b"".join(word + dwarf.piece(min(size - 4 * index, 4)) for index, word in enumerate(words))

    def _word(self, origin: int, state: State, is_entry: bool) -> bytes:
        if origin in self._constants:
            return dwarf.implicit(self._constants[origin].to_bytes(4, "little"))
        if not (place := self._places.get(("word", origin))):
            return b""
        if (register := place.get("register", int)) is None:
            return dwarf.in_frame(place.number("offset")) if is_entry else b""
        holder = state.holder_of(register)
        return b"" if holder is None else dwarf.in_register(holder)


def constant_location(digits: str) -> bytes:
    """For a variable that has been dropped. Each unknown byte is `??`."""
    runs = re.findall(r"[?]+|[^?]+", digits)
    values = (b"" if "?" in run else dwarf.implicit(bytes.fromhex(run)) for run in runs)
    return b"".join(value + dwarf.piece(len(run) // 2) for value, run in zip(values, runs, strict=True))


def runs_of(values: Mapping[int, bytes]) -> list[tuple[range, bytes]]:
    """Joins neighbouring addresses that have the same value. They come in order."""
    runs: list[tuple[range, bytes]] = []
    for address, value in values.items():
        joins = runs and runs[-1][0].stop == address and runs[-1][1] == value
        runs.append((range(runs.pop()[0].start if joins else address, address + 1), value))
    return runs
