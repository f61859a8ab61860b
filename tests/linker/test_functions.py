"""What the link must keep true of functions: their alignment, and the registers of a `longjmp`'s callers."""

import pytest

from tests.harness.assembly import archive, calls, function, linked, refusal, status_of
from tests.harness.commands import require
from tests.harness.programs import build, run_c, run_image


@pytest.mark.parametrize("flags", ["-O0", "-O2 -flto"])
def test_aligned_functions(flags):
    source = """
        __attribute__((aligned(64))) int first(void);
        int first(void) { return 1; }
        __attribute__((aligned(32), aligned(16))) static int second(void) { return 2; }
        int main(void) {
            volatile unsigned a = (unsigned)first + 3, b = (unsigned)second;
            return a % 64 + b % 32 + __alignof__(first) + ((int (*)(void))(a & -64))();
        }
    """
    assert run_c(source, *flags.split()).status == 3 + 64 + 1


def test_alignment_among_instructions_is_filled_with_nops():
    main = function("main", "ADDI r3, r0, 5; .p2align 4; here: ADDI r4, r0, here; ANDI r4, r4, 15")
    assert status_of(main.replace("LWI r15", "ADD r3, r3, r4; LWI r15")) == 5


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_clang_is_right_about_the_low_bits_of_a_function_s_address(level):
    require("clang")
    files = {
        "a.c": """int one(int x) { return x; }
            int two(int x) { return x * x + 1; }
            int three(int x) { return -x; }""",
        "b.cc": """extern "C" int one(int), two(int), three(int);
            __attribute__((aligned(64))) int wide(int x) { return x; }
            struct S { int a() { return 1; } int b() { return 2; } virtual int c() { return 4; } } s;
            int (S::*volatile members[])() = {&S::a, &S::b, &S::c};
            volatile unsigned kept;
            #define DIFFERS(f, mask) (kept = (unsigned)f, (kept & mask) != ((unsigned)f & mask))
            int main() {
                if (DIFFERS(one, 3) || DIFFERS(two, 3) || DIFFERS(three, 3) || DIFFERS(wide, 63) || kept % 64)
                    return 99;
                return (s.*members[0])() + (s.*members[1])() + (s.*members[2])();
            }""",
    }
    assert run_image(build(files, level)).status == 7


@pytest.mark.parametrize(
    ("library", "in_main", "in_work", "is_lost"),
    [
        (36, "r80", "r80", True),
        (90, "r86", "r86", True),
        (90, "r85", "r85", False),
        (128, "r123", "r123", False),
        (36, "r31", "r80", False),
        (36, "r80", "r31", False),
        (36, "r79", "r79", False),
    ],
)
def test_a_setjmp_that_cannot_save_its_callers_registers_is_refused(library, in_main, in_work, is_lost):
    guard = f".features num-regs={library}" + function("guard", calls("setjmp", "work"))
    inputs = [
        function("main", f"MOV {in_main}, r0; {calls('guard')}"),
        function("work", f"MOV {in_work}, r0; {calls('longjmp')}"),
        archive("lib.a", guard=guard, jumps=function("setjmp") + function("longjmp")),
    ]
    if is_lost:
        assert f"-mnum-regs={library}, so a longjmp would lose its callers' register {in_main}" in refusal(
            linked, *inputs
        )
    else:
        assert linked(*inputs).image
