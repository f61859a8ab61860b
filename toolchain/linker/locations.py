"""Where a function's variables are, as DWARF's expressions."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from toolchain.objects.dwarf_codes import encode_expression, operation
from toolchain.objects.image import ImageSymbol
from toolchain.objects.unwinding import State, Unwinder
from toolchain.support.debug_entries import Entry, Ranges, spans_in
from toolchain.target.registers import STACK_ALIGNMENT

_MOST_ZEROS = 1 << 16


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
        self._in_frame: set[bytes] = set()  # those of them that need no register
        for each, span in tracked_in(placement, "value", function):
            if expression := encode_expression(each.text("location"), addresses):
                self._tracked[each.number("depth"), each.number("number")] |= dict.fromkeys(span, expression)
                if "piece" not in each.text("location"):
                    self._in_memory.add(expression)
                    self._in_frame.update([] if "bregx" in each.text("location") else [expression])

    def locate(self, variable: Entry, function: Entry, depth: int, addresses: Collection[int]) -> None:
        """It is in a function with these addresses, and that in so many inlined calls."""
        known = (
            self._tracked.get((depth, variable.number("number")), {})
            if "number" in variable.attributes
            else {}
        )
        tracked = {address: known[address] for address in addresses if address in known} if known else {}
        fixed = self._fixed(variable, function, depth, tracked.values())
        received = {} if depth or fixed else self._as_argument(variable, function)
        start = self._function.address
        rows = {} if fixed else received | tracked | ({start: received[start]} if start in received else {})
        if location := fixed or (rows and Ranges(runs_of(dict(sorted(rows.items()))))):
            variable.attributes["location"] = location
        if function.number("APPLE_optimized") and not self._in_memory.isdisjoint(rows.values()):
            variable.attributes["APPLE_optimized"] = True

    def _fixed(self, variable: Entry, function: Entry, depth: int, tracked: Iterable[bytes]) -> bytes | None:
        """A location that holds throughout."""
        if function.number("APPLE_optimized"):
            value, size = variable.get("only_value", int), variable.number("size")
            return None if value is None else operation("implicit_value", value.to_bytes(size, "little"))
        if 0 < (size := variable.number("unused_size")) <= _MOST_ZEROS:
            return operation("implicit_value", bytes(size))
        return next(filter(self._in_frame.__contains__, tracked), None) if depth else self._home(variable)

    def measure(self, bound: Entry) -> None:
        """Tell a variable-length array's type which slot has its size, or a range which has its count."""
        if (described := bound.get("of", Entry)) and (home := self._home(bound)):
            described.attributes["byte_size" if described.tag == "array_type" else "count"] = (
                home + operation("deref")
            )

    def _home(self, variable: Entry) -> bytes | None:
        """Without optimisation, each is in the frame throughout."""
        kind = "home" if "home" in variable.attributes else "slot"
        if not (place := self._places.get((kind, variable.number(kind)))):
            return None
        alignment = variable.number("slot_alignment")
        rounding = f",plus_uconst:{alignment - 1},consts:{-alignment},and" * (alignment > STACK_ALIGNMENT)
        loading = ",deref" * variable.number("is_indirect")
        return encode_expression(f"fbreg:{place.number('offset')}{rounding}{loading}", {})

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
