"""What passes say of their decisions, for -fopt-info."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from toolchain.support.source import Position


class Remark(NamedTuple):
    topic: Literal["inline", "loop", "vec"]
    position: Position | None
    is_done: bool  # or else it was missed
    text: str


def final_remarks(remarks: Iterable[Remark]) -> list[Remark]:
    """In the sources' order. Of several tries at one place, a miss counts only if none succeeds."""
    by_place: dict[object, list[Remark]] = {}
    for remark in remarks:
        by_place.setdefault((remark.topic, remark.position), []).append(remark)
    final = []
    for tries in by_place.values():
        final += [each for each in tries if each.is_done] or tries[-1:]
    return sorted(final, key=lambda each: each.position[:3] if each.position else ())
