"""Seeded random macros and conditions must give the tokens that `gcc -E` gives."""

import random
import re
import shutil
import subprocess

import pytest

from tests.harness.syntax import expanded
from toolchain.support.diagnostics import ToolError

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")

OBJECTS, FUNCTIONS = ["A", "B", "AB"], {"f": "x", "g": "x, y", "fg": "x, ...", "h": ""}
NUMBERS = [
    "0",
    "1",
    "2",
    "7u",
    "63",
    "-1",
    "0x7fffffffffffffff",
    "0xffffffffffffffff",
    "'a'",
    "'\\377'",
    "010",
    "Z",
]
OPERATORS = ["+", "-", "*", "/", "%", "<<", ">>", "<", ">=", "==", "!=", "&", "|", "^", "&&", "||"]


def gcc(source, *flags):
    command = ["gcc", "-E", "-P", "-w", *flags, "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, timeout=60)


def text(rng, words, depth=2):
    pieces = []
    for _ in range(rng.randrange(4)):
        if depth and rng.random() < 0.4:
            name = rng.choice(list(FUNCTIONS))
            count = {"f": 1, "g": 2, "fg": rng.randint(1, 3), "h": 0}[name]
            pieces.append(f"{name}({','.join(text(rng, words, depth - 1) for _ in range(count))})")
        else:
            pieces.append(rng.choice([*words, *OBJECTS, *FUNCTIONS, "1", "+", '"s\\n"', "(A)"]))
    return " ".join(pieces)


def macro_case(rng):
    lines = [f"#undef {name}\n#define {name} {text(rng, ['A ## B'])}" for name in OBJECTS]
    for name, parameters in FUNCTIONS.items():
        names = parameters.replace("...", "__VA_ARGS__").replace(",", "").split()
        words = [form.format(each) for each in names for form in ("{}", "{}", "#{}", "f ## {}", "{0} ## {0}")]
        words += ["__VA_OPT__(x A)", "(1, ## __VA_ARGS__)"] * ("..." in parameters)
        lines.append(f"#undef {name}\n#define {name}({parameters}) {text(rng, words)}")
    return "\n".join([*lines, text(rng, [], 3), text(rng, [], 3), ";"])


def expression(rng, depth):
    if depth == 0:
        return rng.choice([*NUMBERS, "defined Z", "defined(__STDC__)"])
    a, b, c = (expression(rng, rng.randrange(depth)) for _ in range(3))
    binary = f"{a} {rng.choice(OPERATORS)} {b}"
    return rng.choice([binary, binary, f"({binary})", f"{rng.choice('-~!+')} {a}", f"{a} ? {b} : {c}"])


def condition_case(rng):
    value = expression(rng, 4)
    return "\n".join(f"#if ({value}) {test}\n1\n#else\n0\n#endif" for test in ("", "< 0", "& 1", "> 60"))


def without_spaces_in_strings(tokens):
    """The standard does not say whether a macro that expands to nothing leaves a space for `#` to find."""
    return re.sub(r'"(?:\\.|[^"\\])*"', lambda string: string[0].replace(" ", ""), tokens)


def compare(make_case, seed, count):
    """Valid cases share one run of gcc, which must accept them. A sample of the others must be refused."""
    rng = random.Random(seed)
    accepted, refused = {}, []
    for _ in range(count):
        case = make_case(rng)
        try:
            accepted[case] = expanded(case)
        except ToolError:
            refused.append(case)
    result = gcc("\n@\n".join(accepted))
    assert result.returncode == 0, result.stderr
    for (case, ours), theirs in zip(accepted.items(), result.stdout.split("@"), strict=True):
        assert without_spaces_in_strings(ours) == without_spaces_in_strings(expanded(theirs)), case
    for case in refused[: count // 50]:
        assert gcc(case).returncode != 0, case
    assert len(accepted) > count // 4


def test_macros():
    compare(macro_case, seed=1, count=400)


def test_conditions():
    compare(condition_case, seed=2, count=250)


def test_predefined_limits():
    names = (
        "INT_MAX LONG_MAX LONG_LONG_MAX SIZE_MAX UINT16_MAX UINT64_MAX INTMAX_TYPE PTRDIFF_TYPE UINTPTR_TYPE"
    )
    names += (
        " FLT_MANT_DIG FLT_MIN_EXP DBL_DIG DBL_MIN_10_EXP DBL_MAX_EXP SIZEOF_POINTER BYTE_ORDER STDC_VERSION"
    )
    source = " ".join(f"__{name}__" for name in names.split())
    assert expanded(source) == expanded(gcc(source, "-m32", "-std=gnu17", "-nostdinc").stdout)
    source = " ".join(f"__{p}_{n}__" for p in ("FLT", "DBL") for n in ("MAX", "MIN", "EPSILON", "DENORM_MIN"))
    ours, theirs = (
        [w for w in each.split() if w[0].isdigit()]
        for each in (expanded(source), expanded(gcc(source).stdout))
    )
    assert [float(w.rstrip("F")) for w in ours[:4]] == pytest.approx(
        [float(w[:-1]) for w in theirs[:4]], rel=1e-8, abs=0
    )
    assert [float(w) for w in ours[4:]] == [float(w[:-1]) for w in theirs[4:]]
