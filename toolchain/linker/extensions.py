"""Joins the machine files that a link's objects were built for."""

from collections.abc import Callable, Iterable
from operator import eq
from typing import TypeVar

from toolchain.support.diagnostics import ToolError
from toolchain.target.extension import MAX_INSTRUCTIONS, CustomInstruction, Extension, UnitFigures
from toolchain.target.features import Features

Part = TypeVar("Part", CustomInstruction, UnitFigures)


def merged_extension(owners: Iterable[tuple[str, Features]]) -> Extension:
    """Every unit and instruction of each. The name and the configuration are the first that there are."""
    extensions = [(owner, features.extension) for owner, features in owners if features.extension]
    instructions = [(owner, part) for owner, each in extensions for part in each.instructions]
    units = [(owner, part) for owner, each in extensions for part in each.units]
    return Extension(
        name=extensions[0][1].name,
        instructions=_union("instruction", instructions, CustomInstruction.agrees_with),
        units=_union("unit", units, eq),
        config=next((each.config for _, each in extensions if each.config), ""),
    )


def _union(kind: str, parts: list[tuple[str, Part]], agree: Callable[[Part, Part], bool]) -> tuple[Part, ...]:
    firsts: dict[str, tuple[str, Part]] = {}
    for owner, part in parts:
        first_owner, first = firsts.setdefault(part.name, (owner, part))
        if not agree(first, part):
            raise ToolError(
                f"{owner}: its machine and that of {first_owner} disagree about the {kind} '{part.name}'; "
                "build both with the same -march"
            )
    if len(firsts) > MAX_INSTRUCTIONS:
        raise ToolError(f"the objects' machines are past the limit of {MAX_INSTRUCTIONS} {kind}s together")
    return tuple(part for _, part in firsts.values())
