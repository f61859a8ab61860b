"""Exact arithmetic, against the host's floats and Python's fractions."""

import math
import random
import struct
from fractions import Fraction

import pytest

from toolchain.support import floats, integers


@pytest.mark.parametrize(("a", "b", "quotient", "rest"), [(7, 2, 3, 1), (-7, 2, -3, -1), (7, -2, -3, 1)])
def test_division_truncates_toward_zero(a, b, quotient, rest):
    assert (integers.divide(a, b), integers.remainder(a, b)) == (quotient, rest)


def test_ratios_round_as_the_host_rounds_them():
    rng = random.Random(1)
    for _ in range(3000):
        ratio = Fraction(rng.getrandbits(70) - 2**69, rng.getrandbits(60) + 1) * Fraction(2) ** rng.randint(
            -1100, 900
        )
        (expected,) = struct.unpack("<Q", struct.pack("<d", float(ratio)))
        assert floats.from_ratio(ratio.numerator, ratio.denominator, 64) == expected


@pytest.mark.parametrize(
    ("ratio", "bits"),
    [
        (Fraction(2**24 + 1), 0x4B800000),  # a tie goes to the even neighbour
        (Fraction(2**24 + 3), 0x4B800002),
        (Fraction(2**60 + 2**36 + 1), 0x5D800001),  # rounding to a double first would make this a tie
        (Fraction(1, 2**150), 0),
        (Fraction(3, 2**151), 1),
        (Fraction(2**128 - 2**103), 0x7F800000),
        (Fraction(2**128 - 2**103 - 1), 0x7F7FFFFF),
    ],
)
def test_singles_are_rounded_once(ratio, bits):
    assert floats.from_ratio(ratio.numerator, ratio.denominator, 32) == bits


def test_operations_that_python_refuses():
    assert floats.divide(1.0, -0.0) == -math.inf
    assert math.isnan(floats.divide(0.0, 0.0))
    assert math.isnan(floats.square_root(-1.0))
    assert floats.from_float(-1e39, 32) == 0xFF800000
