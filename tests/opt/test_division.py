"""The arithmetic behind the cheaper divisions, against exact integers."""

import random
import struct

import pytest

from tests.harness.evaluator import Machine
from tests.harness.host import run_on_host
from tests.harness.ir_text_tests import transform
from tests.harness.programs import run_c
from toolchain.ir import ops


def single(number):
    return struct.unpack("f", struct.pack("f", number))[0]


def test_the_biased_reciprocal_is_exact_around_every_kind_of_multiple():
    rng, limit = random.Random(1), 1 << 21
    divisors = [*range(1, 3000), *(rng.randrange(1, 1 << bits) for bits in range(12, 32) for _ in range(300))]
    for divisor in divisors:
        reciprocal = single((1 + 2**-23) / single(divisor))
        last = (limit - 1) // divisor * divisor
        for dividend in (divisor - 1, divisor, last - 1, last, limit - 1):
            if 0 <= dividend < limit:
                assert int(single(dividend * reciprocal)) == dividend // divisor, (dividend, divisor)


def test_the_split_reciprocal_is_exact_for_every_pair():
    source = """
        int main(void) {
            int wrong = 0;
            for (float y = 1; y <= 2048; y++) {
                union { float value; unsigned bits; } high = {1 / y};
                high.bits = (high.bits + 2048) & -4096;
                float low = (1 - high.value * y) / y;
                for (float x = 0; x <= 4096; x++)
                    wrong += x * high.value + x * low != x / y;
            }
            printf("%d", wrong);
        }"""
    assert run_on_host("gcc", source, "-O1") == "0"


@pytest.mark.parametrize(("word", "test"), [("int", "<"), ("int", "!="), ("unsigned", "!=")])
def test_pixels_are_placed_as_gcc_places_them_on_both_sides_of_every_limit(word, test):
    source = """
        #include <stdio.h>
        unsigned bits(float x) { union { float value; unsigned bits; } u = {x}; return u.bits; }
        __attribute__((noinline)) unsigned place(WORD first, WORD w, WORD h) {
            unsigned sum = 0;
            for (WORD p = first; p TEST first + 70; p++) {
                sum = sum * 31 + bits((p % w + 0.5f) / w) + 3 * bits((2.0f * (p / w) - h) / h);
                if (sum & 1) sum += bits((p & 255) / 255.0f) + bits((float)p / h) + p % w * 256 / w;
            }
            for (WORD x = 0; first == 2000 && w < 4000u && x < w; x++)
                sum = sum * 3 + bits((x + 0.5f) / w);
            return sum;
        }
        int main(void) {
            static const int sides[] = {1, 64, 150, 2023, 2047, 2048, 2049, 3147, 100001, -7};
            for (int i = 0; i < 10; i++)
                for (int j = 0; j < 10; j++) {
                    int w = sides[i], h = sides[j], firsts[] = {-35, 2000, 2048 * w - 35, (1 << 21) - 35};
                    for (int k = 0; k < 4; k++)
                        printf("%u ", place(firsts[k], w, h));
                }
        }"""
    macros = f"-DWORD={word}", f"-DTEST={test}"
    assert run_c(source, "-O2", *macros).stdout == run_on_host("gcc", source, *macros)


@pytest.mark.parametrize("divisor", [2, 3, 7, 8, 10, 100, 255, 1000])
def test_a_short_dividend_needs_no_division(divisor):
    text = f"""
        options O2
        function @f(i15 %x) -> (i32, i32) {{
        entry:
          %word = sext i32 %x
          %q = sdiv i32 %word, {divisor}
          %r = srem i32 %word, {divisor}
          return %q, %r
        }}"""
    module = transform(text, ["divide"])
    assert not any(inst.op in (ops.SDIV, ops.SREM) for inst in module.functions[0].instructions())
    machine, last = Machine(module), 16383 // divisor * divisor
    for size in (0, 1, divisor - 1, divisor, last - 1, last, 16383):
        for sign in (1, -1):
            expected = tuple(sign * part % 2**32 for part in divmod(size, divisor))
            assert machine.run("f", sign * size % 2**15) == expected
