"""Which registers, or stack slots, are busy at each point of a function.

Points are grouped in pages, so that a long range takes one step for each page that it covers.
"""

from functools import reduce
from operator import or_

_PAGE = 64

Spans = list[tuple[int, int]]


class Occupancy:
    def __init__(self, points: int) -> None:
        self._at = [0] * points
        self._throughout = [0] * (points // _PAGE + 1)  # these are not repeated in `_at`
        self._somewhere = list(self._throughout)

    def during(self, spans: Spans) -> int:
        at, mask = self._at, 0
        for start, end in spans:
            first, last = start // _PAGE, (end - 1) // _PAGE
            mask |= self._throughout[first] | self._throughout[last]
            if last - first > 1:
                mask = reduce(or_, self._somewhere[first + 1 : last], mask)
                mask = reduce(or_, at[start : (first + 1) * _PAGE], mask)
                start = last * _PAGE
            mask = reduce(or_, at[start:end], mask)
        return mask

    def take(self, spans: Spans, bits: int) -> None:
        for start, end in spans:
            first, last = start // _PAGE, (end - 1) // _PAGE
            self._somewhere[first] |= bits
            self._somewhere[last] |= bits
            if last - first > 1:
                _mark(self._somewhere, first + 1, last, bits)
                _mark(self._throughout, first + 1, last, bits)
                _mark(self._at, start, (first + 1) * _PAGE, bits)
                start = last * _PAGE
            _mark(self._at, start, end, bits)


def _mark(masks: list[int], start: int, end: int, bits: int) -> None:
    for index in range(start, end):
        masks[index] |= bits
