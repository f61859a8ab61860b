"""The arithmetic behind the cheaper divisions, against exact integers."""

import random
import struct

import pytest

from tests.harness.evaluator import Machine
from tests.harness.ir_text_tests import transform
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
