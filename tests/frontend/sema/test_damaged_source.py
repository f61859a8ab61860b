"""Whatever is done to a program, it is refused or becomes sound IR."""

import os
import random
from pathlib import Path

import pytest

from tests.frontend.sema.test_diagnostics import read_cases
from tests.harness.syntax import preprocessed
from toolchain.frontend.compile import compile_c
from toolchain.frontend.options import Options
from toolchain.ir.verifier import verify
from toolchain.support.diagnostics import ToolError
from toolchain.support.reporter import Reporter
from toolchain.support.warnings import WarningPolicy

PROGRAMS = Path(__file__).with_name("programs")
# To swap a word for another of its row keeps most programs past the parser.
ALIKE = [
    row.split()
    for row in (
        "int char float double void _Bool long unsigned int* __typeof__(a) __auto_type struct{int*a;}",
        "static extern const volatile register typedef inline __global _Alignas(8) __attribute__((packed))",
        "+ - * / % & | << == < && , = += ?: ?a: ?0:",
        '0 1 -1 1.5 1LL<<40 "a" a f p s n &a *p sizeof(a) (void)0 f() ({a;}) (int[]){1} (__global*)0 s.a',
        ". ->",
    )
]


def mutated(rng, words):
    words = words.copy()
    for _ in range(rng.randint(1, 2)):
        index = rng.randrange(len(words))
        row = next((row for row in ALIKE if words[index] in row), None)
        if row or words[index].isalnum():
            words[index] = rng.choice(row or ALIKE[3])
        elif words[index] in "{;":
            words[index] += f" {rng.choice(ALIKE[1])}"
    return " ".join(words)


def is_accepted(text):
    try:
        verify(compile_c(text, "a.c", Options(), Reporter(WarningPolicy(["-Wall", "-Wextra"]))))
    except ToolError as error:
        return not any("error:" in each.render("cc") for each in error.diagnostics)
    except Exception as error:
        error.add_note(text)
        raise
    return True


def words_of(text):
    return [token.text for token in preprocessed(text).tokens if token.kind not in ("pragma", "end")]


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRAX_SEEDS", "1"))))
def test_small_programs_with_words_changed(seed):
    rng = random.Random(seed)
    cases = [case for name in ("errors", "refusals", "extensions", "warnings") for case in read_cases(name)]
    outcomes = [is_accepted(mutated(rng, words_of(case.source))) for case in cases * 2]
    assert 50 < sum(outcomes) < len(outcomes) - 50


@pytest.mark.parametrize("seed", range(int(os.environ.get("TRAX_SEEDS", "1"))))
@pytest.mark.parametrize("name", ["declarations", "initialisers", "statements", "swizzles", "vectors"])
def test_large_programs_with_words_changed_or_cut_short(name, seed):
    rng = random.Random(seed)
    text = (
        (PROGRAMS / f"{name}.c").read_text().replace('#include "check.h"', "#define CHECK(...) (__VA_ARGS__)")
    )
    words = words_of(text)
    outcomes = [is_accepted(mutated(rng, words)) for _ in range(15)]
    outcomes += [is_accepted(text[: rng.randrange(len(text))]) for _ in range(3)]
    assert not all(outcomes)
