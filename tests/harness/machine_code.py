"""Runs short assembly programs on the simulator, and chooses how soon it translates them."""

import re

from toolchain.driver.load_assembly import load_assembly
from toolchain.sim.run import simulate
from toolchain.sim.settings import Settings
from toolchain.sim.translate.python import engine, planner


def program_text(body, **functions):
    """`main` runs `body` and halts. A `;` ends an instruction or a label."""
    lines = [".globl main"]
    for name, text in {"main": f"{body}; HALT", **functions}.items():
        lines += [
            f".type {name}, @function",
            f"{name}:",
            *re.split(r"\s*;\s*", text),
            f".size {name}, .-{name}",
        ]
    return "\n".join([*lines, ""])


def program(body, **functions):
    return load_assembly(program_text(body, **functions), "test.s")


def run(image, **settings):
    return simulate(image, Settings(**{"width": 4, "height": 4, "max_instructions": 2_000_000, **settings}))


def repeated(body, times):
    """In the loop, r30 counts down from `times` to 1."""
    return f"ADDI r30, r0, {times}; again:; {body}; ADDI r30, r30, -1; bgtid r30, again; NOP"


def values(output):
    """Of each PRINT."""
    text = output.decode() if isinstance(output, bytes) else output
    return [int(value) for value in re.findall(r"has value (-?\d+),", text)]


def never_translate(monkeypatch):
    monkeypatch.setattr(engine, "_FIRST_REVIEW", 10**12)


def record_regions(monkeypatch):
    """Returns a list that gets each region."""
    regions = []

    class Recorded(planner.Region):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            regions.append(self)

    monkeypatch.setattr(planner, "Region", Recorded)
    return regions


def translate_eagerly(monkeypatch):
    """Returns a list that gets each region."""
    monkeypatch.setattr(engine, "_FIRST_REVIEW", 300)
    monkeypatch.setattr(planner, "_TRANSLATION_COST", 5)
    monkeypatch.setattr(planner, "_FIRST_CREDIT", 10**12)
    monkeypatch.setattr(planner, "_FIXED_COST", 0)
    return record_regions(monkeypatch)
