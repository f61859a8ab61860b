import ctypes
import ctypes.util
import itertools
import math

import pytest

from tests.harness.operands import operand_rows
from tests.harness.programs import build, run_image
from tests.harness.routines import Routines, is_same, to_bits, to_value
from tests.libtrax.accuracy import ORDINARY, c_name, error_in_ulps, signature, worst_error
from tests.libtrax.exact_math import exactly

MAX_ULPS = {"f": 2, "d": 1}

# An x stands for the precision under test.
EXACT = {
    **dict.fromkeys(("floor", "ceil", "trunc", "round", "rint", "nearbyint", "sqrt", "fabs", "logb"), "xx"),
    **dict.fromkeys(("fmod", "remainder", "copysign", "nextafter", "fdim"), "xxx"),
    "ldexp": "xxi",
    "fma": "xxxx",
}
SPECIAL = [sign * x for x in (0.0, 0.5, 1.0, 2.0, 3.0, 1e30, math.inf, math.nan) for sign in (1, -1)]


def signatures(kind):
    rounded = {c_name(name, kind): signature(name, kind) for name in ORDINARY}
    return rounded | {c_name(name, kind): shape.replace("x", kind) for name, shape in EXACT.items()}


@pytest.fixture(scope="module")
def routines():
    return Routines(signatures("f") | signatures("d"), "-Wl,--local-size=32768")


@pytest.fixture(scope="module")
def host():
    """Calls the host's maths library on bit patterns."""
    library = ctypes.CDLL(ctypes.util.find_library("m") or pytest.skip("needs the host's libm"))
    types = {"f": ctypes.c_float, "d": ctypes.c_double, "i": ctypes.c_int}

    def call(name, shape, row):
        function = library[name]
        function.restype, *function.argtypes = (types[kind] for kind in shape)
        values = [
            bits if kind == "i" else to_value(bits, kind) for bits, kind in zip(row, shape[1:], strict=True)
        ]
        return to_bits(function(*values), shape[0])

    return call


@pytest.mark.parametrize("kind", "fd")
@pytest.mark.parametrize("name", ORDINARY)
def test_error_is_within_the_stated_ulps(routines, name, kind):
    error, arguments = worst_error(routines, name, kind, count=40 if kind == "f" else 10)
    assert error <= MAX_ULPS[kind], arguments


@pytest.mark.parametrize("kind", "fd")
@pytest.mark.parametrize("name", ORDINARY)
def test_zeros_infinities_and_nans_are_the_hosts(routines, host, name, kind):
    shape, name = signature(name, kind), c_name(name, kind)
    rows = list(itertools.product([to_bits(x, kind) for x in SPECIAL], repeat=len(shape) - 1))
    wanted = {row: host(name, shape, row) for row in rows}
    wanted = {
        row: bits
        for row, bits in wanted.items()
        if not 0 < abs(to_value(bits, kind)) < math.inf or to_value(bits, kind) == 1
    }
    for row, got in zip(wanted, routines.call(name, wanted), strict=True):
        assert is_same(got, wanted[row], kind), [to_value(bits, kind) for bits in row]


@pytest.mark.parametrize("kind", "fd")
@pytest.mark.parametrize("name", EXACT)
def test_exact_function_is_the_hosts(routines, host, name, kind):
    shape, name = EXACT[name].replace("x", kind), c_name(name, kind)
    rows = operand_rows(shape[1:], name, count=60, edge_limit=90)
    for row, got in zip(rows, routines.call(name, rows), strict=True):
        assert is_same(got, host(name, shape, row), kind), list(map(hex, row))


def test_float_functions_use_no_doubles():
    image = Routines(signatures("f")).image
    assert [each.name for each in image.functions() if "df" in each.name[2:] and each.name[:2] == "__"] == []


def test_sine_and_cosine_of_one_angle_take_one_call_and_give_the_same_bits():
    source = """
    #include <math.h>
    #include <stdio.h>
    int main(void)
    {
        for (float x = -0.3f; fabsf(x) < 1e9f; x *= -1.37f)
            printf("%a %a\\n", sinf(x), cosf(x));
    }
    """
    apart, together = (build({"test.c": source}, level) for level in ("-O0", "-O2"))
    assert "sinf" in {each.name for each in apart.functions()} - {each.name for each in together.functions()}
    assert run_image(together).stdout == run_image(apart).stdout != ""


@pytest.mark.parametrize(
    ("name", "x"), [("sin", "0x1.0dcac6p11"), ("tan", "0x1.f9cbe2p8"), ("cos", "0x1.f37c8ap95")]
)
def test_angles_that_are_hard_to_reduce(routines, name, x):
    x = float.fromhex(x)
    (got,) = routines.call(name + "f", [(to_bits(x, "f"),)])
    assert error_in_ulps(to_value(got, "f"), exactly(name, x), "f") <= MAX_ULPS["f"]
