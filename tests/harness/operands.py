"""Bit patterns for testing arithmetic: the edge cases, and seeded random ones that crowd around them."""

import itertools
import random

from tests.harness.routines import WIDTHS, to_bits

FRACTION_BITS = {"f": 23, "d": 52}


def edge_cases(kind):
    width = WIDTHS[kind]
    if kind in "il":
        powers = [1 << n for n in (15, 16, 24, 25, 31, 32, 53, 54, 63) if n < width]
        ties = [
            ((2 << kept) + odd) << (width - kept - 3) for kept in (24, 53) if kept < width for odd in (2, 6)
        ]
        values = [0, 1, 2, 3, 10, *(n + step for n in powers + ties for step in (-1, 0, 1))]
        return [sign * value % 2**width for value in values for sign in (1, -1)]
    hidden = 1 << FRACTION_BITS[kind]
    infinity = (1 << width - 1) - hidden
    landmarks = [
        to_bits(x, kind) for x in (0.5, 1, 1.5, 2**31, 2**32, 2**63, 2**64, 1 / hidden, 0.5 / hidden)
    ]
    if kind == "d":  # where conversion to float ties, overflows and vanishes
        landmarks += [to_bits(x, kind) for x in (1 + 2**-24, 2**128 - 2**103, 2**-150, 2**-126 - 2**-150)]
    values = [3, *(n + step for n in (1, hidden, infinity, *landmarks) for step in (-1, 0, 1))]
    return [sign << width - 1 | value for value in (*values, infinity + hidden // 2) for sign in (0, 1)]


def _pattern(generator, width):
    """Long runs of zeros and ones make the ties and the carries."""
    bits, first, second = generator.getrandbits(width), generator.randrange(width), generator.randrange(width)
    return (
        generator.choice((bits, bits, bits << first, bits >> first, ~(bits >> first), 2**first - 2**second))
        % 2**width
    )


def random_operand(generator, kind):
    if kind in "il":
        return _pattern(generator, WIDTHS[kind])
    fraction = FRACTION_BITS[kind]
    top = 2 ** (WIDTHS[kind] - fraction - 1) - 1
    bias = top // 2
    low, high = generator.choice(
        ((0, top), (0, 2), (top - 2, top), (bias - 2, bias + 2), (bias - 5, bias + 65))
    )
    exponent = generator.randint(low, high)
    return generator.getrandbits(1) << WIDTHS[kind] - 1 | exponent << fraction | _pattern(generator, fraction)


def operand_rows(kinds, seed, count, edge_limit=None):
    """Each combination of edge cases, or a sample of at most `edge_limit`, then `count` random rows."""
    generator = random.Random(seed)
    rows = list(itertools.product(*map(edge_cases, kinds)))
    if edge_limit is not None and len(rows) > edge_limit:
        rows = generator.sample(rows, edge_limit)
    return rows + [tuple(random_operand(generator, kind) for kind in kinds) for _ in range(count)]


def uniform_rows(kinds, low, high, count):
    generator = random.Random(0)
    return [tuple(to_bits(generator.uniform(low, high), kind) for kind in kinds) for _ in range(count)]
