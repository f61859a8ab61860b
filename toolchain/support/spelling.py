"""Suggests what a misspelt name may have meant."""

from collections.abc import Iterable

_LONGEST_NAME = 100  # comparing takes quadratic time


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a message that names the closest of `known`, or nothing if none is close."""
    match = closest(name, known)
    return f"; did you mean '{match}'?" if match else ""


def closest(name: str, known: Iterable[str], likeness: float = 0.72) -> str | None:
    from difflib import get_close_matches

    by_lower_case = {each.lower(): each for each in known if each != name}
    matches = get_close_matches(name.lower()[:_LONGEST_NAME], by_lower_case, n=1, cutoff=likeness)
    return by_lower_case[matches[0]] if matches else None
