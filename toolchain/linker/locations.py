"""Where a function's variables are, as DWARF's expressions."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from toolchain.objects.dwarf_codes import encode_expression, operation
from toolchain.objects.image import ImageSymbol
from toolchain.objects.unwinding import State, Unwinder
from toolchain.support.debug_entries import Entry, Ranges, spans_in
from toolchain.target.registers import STACK_ALIGNMENT


class Locator:
    """`placement` is what the backend said of the function, and `addresses` has its object's symbols."""

    def __init__(
        self,
        unwinder: Unwinder,
        function: ImageSymbol,
        placement: Entry,
        addresses: Mapping[str, int],
        constants: Mapping[int, int],
    ) -> None:
        """`constants` has the argument words that every caller gives alike, by their origins."""
        self._unwinder = unwinder
        self._function = function
        self._places = {(each.tag, each.number("number")): each for each in placement.children}
        self._constants = constants
        self._tracked: defaultdict[tuple[int, int], dict[int, bytes]] = defaultdict(dict)
        self._in_memory: set[bytes] = set()
        for each, span in tracked_in(placement, "value", function):
            if expression := encode_expression(each.text("location"), addresses):
                self._tracked[each.number("depth"), each.number("number")] |= dict.fromkeys(span, expression)
                if "piece" not in each.text("location"):
                    self._in_memory.add(expression)

    def locate(self, variable: Entry, function: Entry, depth: int, addresses: Collection[int]) -> None:
        """It is in a function with these addresses, and that in so many inlined calls."""
        known = (
            self._tracked.get((depth, variable.number("number")), {})
            if "number" in variable.attributes
            else {}
        )
        tracked = {address: known[address] for address in addresses if address in known} if known else {}
        location: bytes | Ranges | None
        if not function.number("APPLE_optimized"):
            location = (not depth and self._home(variable)) or next(iter(tracked.values()), None)
        elif (value := variable.get("only_value", int)) is not None:
            location = operation("implicit_value", value.to_bytes(variable.number("size"), "little"))
        else:
            received = {} if depth else self._as_argument(variable, function)
            start = self._function.address
            rows = received | tracked | ({start: received[start]} if start in received else {})
            location = Ranges(runs_of(dict(sorted(rows.items())))) if rows else None
            if not self._in_memory.isdisjoint(tracked.values()):
                variable.attributes["APPLE_optimized"] = True
        if location:
            variable.attributes["location"] = location

    def _home(self, variable: Entry) -> bytes | None:
        """Without optimisation, each is in the frame throughout."""
        kind = "home" if "home" in variable.attributes else "slot"
        if not (place := self._places.get((kind, variable.number(kind)))):
            return None
        alignment = variable.number("slot_alignment")
        rounding = f",plus_uconst:{alignment - 1},consts:{-alignment},and" * (alignment > STACK_ALIGNMENT)
        return encode_expression(f"fbreg:{place.number('offset')}{rounding}", {})

    def _as_argument(self, variable: Entry, function: Entry) -> dict[int, bytes]:
        """On entry, before any line has started; and throughout if it is never set."""
        if not variable.number("origin"):
            return {}
        start = self._function.address
        lasts = variable.number("is_unchanged") and not function.number("is_looped")
        states = self._unwinder.states(self._function)
        expressions = {}
        for address in range(start, start + (self._function.size if lasts else 1)):
            if address in states and (found := self._argument(variable, states[address], address == start)):
                expressions[address] = found
        return expressions

    def _argument(self, variable: Entry, state: State, is_entry: bool) -> bytes:
        size, first = variable.number("size"), variable.number("origin")
        words = [self._word(first + offset // 4, state, is_entry) for offset in range(0, size, 4)]
        if len(words) == 1 or not any(words):
            return b"".join(words)
        return b"".join(
            word + operation("piece", min(size - 4 * index, 4)) for index, word in enumerate(words)
        )

    def _word(self, origin: int, state: State, is_entry: bool) -> bytes:
        if origin in self._constants:
            return operation("implicit_value", self._constants[origin].to_bytes(4, "little"))
        if not (place := self._places.get(("word", origin))):
            return b""
        if (register := place.get("register", int)) is None:
            return operation("fbreg", place.number("offset")) if is_entry else b""
        holder = state.holder_of(register)
        return b"" if holder is None else operation("regx", holder)


def tracked_in(placement: Entry, tag: str, function: ImageSymbol) -> Iterator[tuple[Entry, range]]:
    """The backend's facts, with the addresses where they hold; but none if the code has been edited."""
    for each in placement.tagged(tag) if placement.number("size") == function.size else ():
        for span in spans_in(each.text("at")):
            if not 0 <= span.start < span.stop <= function.size:
                raise ValueError
            yield each, range(function.address + span.start, function.address + span.stop)


def constant_location(digits: str) -> bytes:
    """For a variable that has been dropped. Each unknown byte is `??`."""
    runs = re.findall(r"[?]+|[^?]+", digits)
    values = (b"" if "?" in run else operation("implicit_value", bytes.fromhex(run)) for run in runs)
    return b"".join(
        value + operation("piece", len(run) // 2) for value, run in zip(values, runs, strict=True)
    )


def runs_of(values: Mapping[int, bytes]) -> list[tuple[range, bytes]]:
    """Joins neighbouring addresses that have the same value. They come in order."""
    runs: list[tuple[range, bytes]] = []
    for address, value in values.items():
        joins = runs and runs[-1][0].stop == address and runs[-1][1] == value
        runs.append((range(runs.pop()[0].start if joins else address, address + 1), value))
    return runs
