"""Derives the constants in libtrax/src/math and prints them as C.

Each polynomial interpolates its function at Chebyshev's nodes, which is close to the best fit.
"""

import math
import struct
from fractions import Fraction
from functools import cache
from itertools import pairwise, starmap
from math import comb, factorial

from tests.harness.routines import to_bits

TERMS = 60


def odd_series(x, sign, bits=1300):
    """atan(x) for a sign of -1, and atanh(x) for 1, where |x| < 1."""
    total, power, n = 0, math.floor(x * 2**bits), 1
    while abs(power) > 4:
        total += power // n
        power, n = math.floor(power * sign * x * x), n + 2
    return Fraction(total, 2**bits)


def shortened(x):
    return Fraction(round(x * 2**160), 2**160)


def log(x):
    return 2 * odd_series(shortened((Fraction(x) - 1) / (x + 1)), 1, bits=200)


def bernoulli_numbers(count):
    numbers = [Fraction(1)]
    for n in range(1, count):
        numbers.append(-sum(comb(n + 1, k) * b for k, b in enumerate(numbers)) / (n + 1))
    return numbers


PI = 16 * odd_series(Fraction(1, 5), -1) - 4 * odd_series(Fraction(1, 239), -1)
LN2, LN10 = log(2), log(10)
B = bernoulli_numbers(2 * TERMS + 6)


def tangent_term(n):
    return abs(B[2 * n + 4]) * 4 ** (n + 2) * (4 ** (n + 2) - 1) / factorial(2 * n + 4)


def arcsine_term(n):
    return Fraction(comb(2 * n + 2, n + 1), 4 ** (n + 1) * (2 * n + 3))


# Name: the series' term, the interval and the number of coefficients.
POLYNOMIALS = {
    "sine": (lambda n: Fraction((-1) ** (n + 1), factorial(2 * n + 3)), 0, 0.62, 3),
    "cosine": (lambda n: Fraction((-1) ** n, factorial(2 * n + 4)), 0, 0.62, 3),
    "tangent": (tangent_term, 0, 0.62, 7),
    "cotangent": (lambda n: abs(B[2 * n + 2]) * 4 ** (n + 1) / factorial(2 * n + 2), 0, 0.62, 5),
    "arcsine": (arcsine_term, 0, 0.25, 5),
    "arctangent": (lambda n: Fraction((-1) ** (n + 1), 2 * n + 3), 0, 0.25, 5),
    "exponential": (lambda n: Fraction(1, factorial(n + 2)), -0.0217, 0.0217, 2),
    "power of two": (lambda n: LN2 ** (n + 1) / factorial(n + 1), -0.0313, 0.0313, 3),
    "expm1": (lambda n: Fraction(1, factorial(n + 2)), -0.7, 0.7, 7),
    "logarithm": (lambda n: Fraction((-1) ** (n + 1), n + 2), -0.293, 0.415, 9),
    "powf's logarithm": (lambda n: 2 / LN2 / (2 * n + 3), 0, 0.0018, 2),
    "hyperbolic sine": (lambda n: Fraction(1, factorial(2 * n + 3)), 0, 4, 5),
    "hyperbolic tangent": (lambda n: tangent_term(n) * (-1) ** (n + 1), 0, 0.5625, 6),
    "asinh": (lambda n: arcsine_term(n) * (-1) ** (n + 1), 0, 0.5625, 7),
    "acosh": (lambda n: arcsine_term(n) / (-2) ** (n + 1), 0, 1, 7),
    "atanh": (lambda n: Fraction(1, 2 * n + 3), 0, 0.25, 7),
    "erf": (lambda n: 2 / square_root(PI) * (-1) ** n / factorial(n) / (2 * n + 1) - (n == 0), 0, 0.25, 5),
}


def power_series(term):
    series = [term(n) for n in range(TERMS)]
    return lambda x: sum(c * x**n for n, c in enumerate(series))


def interpolate(function, low, high, count):
    nodes = [
        Fraction((low + high + (high - low) * math.cos(math.pi * (i + 0.5) / count)) / 2)
        for i in range(count)
    ]
    result = [Fraction(0)] * count
    for node in nodes:
        basis = [function(node)]
        for other in nodes:
            if other != node:
                basis = [
                    (a - other * b) / (node - other) for a, b in zip([0, *basis], [*basis, 0], strict=True)
                ]
        result = [a + b for a, b in zip(result, basis, strict=True)]
    return result


def erfc_piece(low, high):
    """ln erfc(x) + x^2 as a short number, and a polynomial in x's distance from the middle."""
    middle = (low + high) / 2

    def exponent(distance):
        x = middle + float(distance)
        return Fraction(math.log(math.erfc(x)) + x * x)

    constant, *rest = interpolate(exponent, low - middle, high - middle, 7)
    return f"{{{as_pieces(constant, 11)}, {', '.join(map(as_float, rest))}}}"


@cache
def zeta_tail(power, start=50):
    """The sum of n^-power from 2 on, by Euler and Maclaurin. For a power of 1, Euler's constant less 1."""
    total = sum(Fraction(1, n**power) for n in range(2, start)) + Fraction(1, 2 * start**power)
    total += -log(start) if power == 1 else Fraction(1, (power - 1) * start ** (power - 1))
    total += sum(B[k] / k * comb(power + k - 2, k - 1) / start ** (power + k - 1) for k in range(2, 40, 2))
    return shortened(total)


def lgamma_zero(n, side):
    """The t on one side of 0 with |Gamma(n + t)| = 1, by Newton's method."""
    series = [-zeta_tail(1), *((-1) ** k * zeta_tail(k) / k for k in range(2, TERMS + 10))]
    t = Fraction(side, factorial(-n)) * Fraction(9, 10)
    for _ in range(8):
        product = abs(math.prod(t + k for k in range(n, 2)))
        value = sum(c * t ** (k + 1) for k, c in enumerate(series)) - log(product)
        slope = sum(c * (k + 1) * t**k for k, c in enumerate(series)) - sum(1 / (t + k) for k in range(n, 2))
        t = shortened(t - value / slope)
    return t


def as_float(x):
    single = struct.unpack("f", struct.pack("f", float(x)))[0]
    digits, exponent = single.hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{int(exponent)}f"


def as_pieces(x, *fraction_bits, cut=round):
    """Floats whose sum is x. Each but the last has few bits, so that products with it are exact."""
    pieces = []
    for bits in fraction_bits:
        pieces.append(Fraction(cut(x * 2**bits), 2**bits))
        x -= pieces[-1]
    return ", ".join(map(as_float, [*pieces, x]))


def as_wide(x):
    exponent = math.frexp(x)[1] - 1
    return f"{round(x / Fraction(2) ** (exponent - 63)):#x}, {exponent}"


def square_root(x):
    return Fraction(math.isqrt(math.floor(x * 2**400)), 2**200)


def constants():
    for name, (term, *shape) in POLYNOMIALS.items():
        yield name, ", ".join(map(as_float, interpolate(power_series(term), *shape)))
    yield "erfc", ", ".join(starmap(erfc_piece, pairwise((0.5, 0.75, 1, 1.5, 2, 3, 4, 6, 8, 12))))
    yield "2^(n/16)", ", ".join(hex(to_bits(2 ** (n / 16), "f") - (n << 19)) for n in range(16))
    yield "pi/2 in four", as_pieces(PI / 2, 11, 24, 37, cut=math.floor)
    yield "pi/4 in two", as_pieces(PI / 4, 21)
    for name, x in {"ln 2": LN2, "1/ln 2": 1 / LN2, "1/ln 10": 1 / LN10, "log10 2": LN2 / LN10}.items():
        yield f"{name} in two", as_pieces(x, 11)
    for eighths in range(6, 13):
        yield f"log2({eighths}/8) in two", as_pieces(log(Fraction(eighths, 8)) / LN2, 15)
    wide = {"pi": PI, "ln 2": LN2, "ln 2 after 48 bits": LN2 % Fraction(1, 2**48), "1/ln 2": 1 / LN2}
    wide |= {"1/ln 10": 1 / LN10, "2/sqrt(pi)": 2 / square_root(PI), "sqrt(2 pi)": square_root(2 * PI)}
    wide |= {f"atan({n}/4)": odd_series(Fraction(n, 4), -1) for n in (1, 2, 3)}
    for name, x in wide.items():
        yield name, as_wide(x)
    yield "2/pi", ", ".join(f"{math.floor(2 / PI * 2 ** (32 * n)) % 2**32:#010x}" for n in range(1, 38))
    yield "1 - Euler's constant", as_wide(-zeta_tail(1))
    yield "(zeta(k) - 1) / k", ", ".join(f"{round(zeta_tail(k) / k * 2**63):#x}" for k in range(2, 31))
    zeros = [lgamma_zero(n, side) for n in range(-2, -17, -1) for side in (1, -1) if -16 < n + side / 2 < -2]
    halves = [divmod(round(abs(t) * 2**128), 2**64) for t in zeros]
    yield "lgamma's zeros", ", ".join(f"{{{high:#x}, {low:#x}}}" for high, low in halves)


if __name__ == "__main__":
    for name, text in constants():
        print(f"{name}: {text}")
