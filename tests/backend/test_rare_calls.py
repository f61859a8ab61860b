"""Values outlive a rare call, and the path that makes none pays nothing for it."""

import pytest

from tests.harness.programs import run_c

SOURCE = """
#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14) f(15) \\
    f(16) f(17) f(18) f(19) f(20) f(21) f(22) f(23)
#define READ(n) int v##n = input + n;
#define SUM(n) + v##n * (n + 1)
volatile int input = 3;
__attribute__((noinline)) static int greedy(void) { EACH(READ) input = 4; input = 3; return 0 EACH(SUM); }
__attribute__((noinline, weak)) int sometimes(int a, int b, int c)
{
    if (__builtin_expect(a < 0, 0))
        b += greedy();
    return a + 2 * b + 3 * c;
}
int main(void)
{
    EACH(READ)
    int total = sometimes(FIRST, 20, 300);
    return total EACH(SUM) != EXPECTED;
}
"""
GREEDY = sum((3 + n) * (n + 1) for n in range(24))


@pytest.mark.parametrize("registers", [36, 128])
@pytest.mark.parametrize("first", [1, -1])
def test_nothing_is_lost(registers, first):
    expected = first + 2 * (20 + GREEDY * (first < 0)) + 900 + GREEDY
    flags = f"-mnum-regs={registers}", f"-DFIRST={first}", f"-DEXPECTED={expected}"
    assert run_c(SOURCE, "-O2", *flags).status == 0


def test_the_usual_path_saves_no_register():
    def instructions(source):
        return run_c(source, "-O2", "-mnum-regs=36", "-DFIRST=1", "-DEXPECTED=0").instructions

    assert instructions(SOURCE) - instructions(SOURCE.replace("greedy();", "input;")) <= 3
