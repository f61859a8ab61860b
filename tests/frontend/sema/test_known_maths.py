"""Maths functions of constants in static initialisers. The bits are those that gcc 12 gives."""

from tests.harness.programs import run_c

SOURCE = r"""
#include <math.h>
#include <stdio.h>
static const double pi = 4 * atan(1), root = pow(2, 0.5), nothing = ceil(-0.5);
static const float slope = tanf(0.5f);
int main(void) { printf("%a %a %a %a", pi, root, nothing, slope); }
"""


def test_calls_are_constants():
    assert run_c(SOURCE).stdout == "0x1.921fb54442d18p+1 0x1.6a09e667f3bcdp+0 -0x0p+0 0x1.17b4f6p-1"
