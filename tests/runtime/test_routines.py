import pytest

from tests.harness.operands import uniform_rows
from tests.harness.routines import Routines
from tests.runtime.oracle import SIGNATURES, mistakes


@pytest.fixture(scope="module")
def routines():
    return Routines(SIGNATURES)


@pytest.mark.parametrize("name", SIGNATURES)
def test_routine_is_exact(routines, name):
    assert mistakes(routines, name, count=400, edge_limit=1000) == []


def test_routines_are_exact_without_floats_or_a_barrel_shifter():
    names = ("__addsf3", "__mulsf3", "__divdf3", "__floatsisf", "__fixdfdi", "__udivdi3")
    routines = Routines({name: SIGNATURES[name] for name in names}, "-msoft-float", "-mno-barrel-shift")
    assert [line for name in names for line in mistakes(routines, name, count=60, edge_limit=100)] == []


@pytest.mark.parametrize(("name", "budget"), [("__adddf3", 100), ("__muldf3", 160), ("__divdf3", 450)])
def test_double_arithmetic_keeps_its_cycle_budget(routines, name, budget):
    assert routines.cycles(name, uniform_rows("dd", -1000, 1000, 100)) <= budget
