"""A word's unsigned quotient and remainder by a constant are exact, with or without the divider."""

import random

from tests.harness.commands import trax
from tests.harness.programs import run_c

DIVISORS = (3, 7, 10, 60, 61, 97, 255, 360, 1000, 10007, 65521, 65537, 1000003)


def dividends(divisor):
    rng = random.Random(divisor)
    highest = 2**32 - 1
    near = [highest, 2**31, *(rng.getrandbits(bits) for bits in (16, 21, 25, 31, 32, 32))]
    multiples = [each - each % divisor for each in near]
    all_ones = [highest - (1 << bit) for bit in range(14, 22)]
    return [0, *near, *multiples, *(max(each - 1, 0) for each in multiples), *all_ones]


def test_results_are_exact():
    lines = []
    for divisor in DIVISORS:
        rows = (f"{{{x}u, {x // divisor}, {x % divisor}, {(x >> 7) % divisor}}}" for x in dividends(divisor))
        lines.append(f"""{{
            static const volatile unsigned rows[][4] = {{{", ".join(rows)}}};
            for (unsigned i = 0; i < count; i++) {{
                unsigned x = rows[i][0];
                wrong += x / {divisor} != rows[i][1];
                wrong += x % {divisor} != rows[i][2];
                wrong += (x >> 7) % {divisor} != rows[i][3];
            }}
        }}""")
    body = "".join(lines)
    source = f"volatile int count = {len(dividends(3))};"
    source += f"int main(void) {{ int wrong = 0; {body} return !!wrong; }}"
    assert run_c(source, "-O2", "-fno-unroll-loops").status == 0


def test_a_hash_is_reduced_without_the_divider(tmp_path):
    (tmp_path / "a.c").write_text("unsigned f(unsigned x) { return x % 65521 + x / 10; }")
    assert "DIV" not in trax("cc", "-O2", "-S", "a.c", "-o", "-", cwd=tmp_path).check().stdout
