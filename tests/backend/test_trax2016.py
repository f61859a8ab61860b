"""Scalar code for simtrax 2016. The expected values come from exact arithmetic."""

import random
import struct

import pytest

from tests.harness.commands import trax
from tests.harness.machine_code import values
from tests.harness.programs import build, run_image
from tests.harness.simtrax import run_simtrax
from toolchain.support.integers import divide, signed

DIVISORS = (3, 5, 6, 7, 10, 11, 641, 1000, 7919, 0x7FFFFFFE, 0x7FFFFFFF)
RANDOM = random.Random(1)
WORDS = [0, 1, 6, 7, 2**31 - 2, 2**31 - 1, 2**31, 2**32 - 1, *(RANDOM.getrandbits(32) for _ in range(8))]
DIVISIONS = "".join(f"show(x / {d}); show(x % {d}); show(u / {d}u); show((u >> 1) / {d}u);" for d in DIVISORS)
PROGRAM = f"""
#include <trax.h>
#define show trax_printi
volatile unsigned words[] = {{{", ".join(f"{word}u" for word in WORDS)}}};
static void show_long(unsigned long long bits) {{ show(bits >> 32); show(bits); }}
int main(void) {{
    for (int i = 0; i < {len(WORDS)}; i++) {{
        unsigned u = words[i], v = words[{len(WORDS) - 1} - i];
        int x = u, y = v;
        {DIVISIONS}
        show(x % (int)(v % 1000 + 1));
        show((float)x < (float)y ? x : i);
        show_long((unsigned long long)u * v);
        show_long((long long)x * y);
        union {{ double real; unsigned long long bits; }} product = {{ (x + 0.1) * (y + 0.3) }};
        show_long(product.bits);
    }}
}}
"""


def expected():
    for index, (u, v) in enumerate(zip(WORDS, reversed(WORDS), strict=True)):
        x, y = signed(u), signed(v)
        for d in DIVISORS:
            yield from (divide(x, d), x - d * divide(x, d), u // d, u // 2 // d)
        yield x - (v % 1000 + 1) * divide(x, v % 1000 + 1)
        low, high = struct.unpack("2f", struct.pack("2f", x, y))
        yield x if low < high else index
        for bits in (u * v, x * y, *struct.unpack("Q", struct.pack("d", (x + 0.1) * (y + 0.3)))):
            yield from (bits >> 32, bits)


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -mnum-regs=36"])
def test_products_quotients_and_choices(flags):
    image = build({"test.c": PROGRAM}, "-march=trax2016", *flags.split())
    wanted = [signed(each) for each in expected()]
    assert values(run_image(image).stdout) == wanted
    assert run_simtrax("2016", image).values == wanted


def test_objects_for_the_default_machine_link_with_these(tmp_path):
    (tmp_path / "old.c").write_text("int tenth(int); int main(void) { return tenth(425); }")
    (tmp_path / "new.c").write_text("int tenth(int x) { return x / 10; }")
    assert "mult" in trax("cc", "-O2", "-march=trax2016", "-S", "-o-", "new.c", cwd=tmp_path).check().stdout
    trax("cc", "-O2", "-march=trax2016", "-c", "new.c", cwd=tmp_path).check()
    trax("cc", "old.c", "new.o", "-o", "program", cwd=tmp_path).check()
    assert trax("sim", "program", cwd=tmp_path).status == 42
