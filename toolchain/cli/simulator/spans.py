"""The words of main memory that --dump-memory names."""

import argparse
import re
from typing import NamedTuple

from toolchain.scene.memory import Header, MainMemory

_NUMBER = r"[0-9]{1,20}|0[xX][0-9a-fA-F]{1,16}"


class Span(NamedTuple):
    first: str  # a number, "free", or "data" and a file's number
    length: int
    path: str

    def words(self, memory: MainMemory) -> memoryview:
        """A name means the address that it had at the start of the run."""
        if self.first == "free":
            address = memoryview(memory.initial).cast("I")[Header.FIRST_FREE]
        elif self.first.startswith("data"):
            address = memory.data_words(int(self.first.removeprefix("data"))).start
        else:
            address = _value(self.first)
        return memory.view(address, self.length)


def parse_span(text: str) -> Span:
    if not (match := re.fullmatch(rf"({_NUMBER}|free|data[0-9]{{1,9}}):({_NUMBER}):(.+)", text, re.DOTALL)):
        raise argparse.ArgumentTypeError(f"expected FIRST:COUNT:FILE, as in 4096:256:out.bin, not '{text}'")
    return Span(match[1], _value(match[2]), match[3])


def _value(number: str) -> int:
    return int(number, 10 if number.isdecimal() else 16)
