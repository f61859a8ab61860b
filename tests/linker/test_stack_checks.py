"""A stack that the link cannot bound stops the program before it overwrites anything.

Programs run as their export does, where the simulator knows nothing of a stack.
"""

import pytest

from tests.harness.assembly import calls, function, linked
from tests.harness.commands import require
from tests.harness.programs import build, run_image
from tests.harness.simtrax import GENERATIONS, run_simtrax
from toolchain.driver.load_assembly import load_assembly
from toolchain.objects.export import export_simtrax

OVERFLOW = "error: stack overflow"


def exported_run(image):
    return run_image(load_assembly(export_simtrax(2016, image).text, "prog.s"), max_instructions=3_000_000)


def is_checked(image):
    return any(symbol.name == "__stack_overflow" for symbol in image.symbols)


# `work(n)` takes about n bytes of stack. `main` tries more and more, and watches the cells below.
MAIN = """
    #include <stdio.h>
    #include <stdlib.h>
    enum { CELLS = 2500 };
    static volatile int *cells;
    int work(int bytes);
    int main(void) {
        CELLS_FROM;
        for (int i = 0; i < CELLS; i++) cells[i] = 1;
        for (int bytes = 1000; bytes < 9000; bytes += 1000) {
            work(bytes);
            for (int i = 0; i < CELLS; i++) if (cells[i] != 1) return puts("overwritten");
            printf("%d,", bytes);
        }
    }
"""
CELLS = {
    "heap": "-DCELLS_FROM=cells = malloc(4 * CELLS)",
    "data": "-DCELLS_FROM=static int array[CELLS]; cells = array",
}
FRAME = "volatile char frame[160]; for (int i = 0; i < 160; i += 4) frame[i] = 7;"
WORK = {
    "recursion": {"a.c": f"int work(int n) {{ {FRAME} return n > 0 ? work(n - 200) + frame[0] : 0; }}"},
    "across-objects": {
        "a.c": "int other(int); int work(int n) { return n > 0 ? other(n) : 0; }",
        "b.c": f"int work(int); int other(int n) {{ {FRAME} return work(n - 200) + frame[0]; }}",
    },
    "pointer": {
        "a.c": f"""int work(int); int (*volatile again)(int) = work;
            int work(int n) {{ {FRAME} return n > 0 ? again(n - 200) + frame[0] : 0; }}"""
    },
    "qsort": {
        "a.c": f"""#include <stdlib.h>
            int work(int);
            static int order(const void *a, const void *b) {{ {FRAME}
                int n = *(int *)a; *(int *)a = *(int *)b = 0; return work(n) + frame[0] - 7; }}
            int work(int n) {{ int pair[] = {{n - 300, n - 300}};
                if (n > 0) qsort(pair, 2, 4, order); return 0; }}
        """
    },
    "array-then-call": {
        "a.c": f"""__attribute__((noinline)) int leaf(void) {{ {FRAME} return frame[0]; }}
            int work(int n) {{ volatile int a[n / 4];
                for (int i = 0; i < n / 4; i++) a[i] = 7; return leaf(); }}
        """
    },
    "alloca-in-loop": {
        "a.c": """int work(int n) {
            for (; n > 0; n -= 40) *(volatile int *)__builtin_alloca(40) = 7;
            return 0; }"""
    },
    "assembly-recursion": {
        "a.s": """.globl work; work: brid down; NOP
            down: bleid r5, 1f; NOP; ADDI r1, r1, -40; SWI r15, r1, 0; brlid r15, down; ADDI r5, r5, -40
            LWI r15, r1, 0; ADDI r1, r1, 40; 1: rtsd r15, 8; NOP"""
    },
    "assembly-pushes": {
        "a.s": """.globl work; work: MOV r6, r1
            1: ADDI r1, r1, -8; SWI r5, r1, 0; ADDI r5, r5, -8; bgtid r5, 1b; NOP
            rtsd r15, 8; MOV r1, r6"""
    },
    "assembly-delay-slot": {
        "a.s": ".globl work; work: brid 1f; SUB r1, r1, r5; 1: SWI r5, r1, 0; rtsd r15, 8; ADD r1, r1, r5"
    },
}


def assert_stops_in_time(output):
    """10,000 bytes of cells leave the stack over 4,000 bytes, and under 7,000."""
    assert output.startswith("1000,2000,3000,4000,") and "8000" not in output and "overwritten" not in output
    assert OVERFLOW in output


@pytest.mark.parametrize("name", WORK)
@pytest.mark.parametrize(("cells", "flags"), [("heap", "-O2 -flto -s"), ("data", "-O0")])
def test_the_program_stops_itself(name, cells, flags):
    run = exported_run(build({"main.c": MAIN, **WORK[name]}, CELLS[cells], *flags.split()))
    assert_stops_in_time(run.stdout + run.stderr)
    assert run.status


@pytest.mark.parametrize("generation", GENERATIONS)
@pytest.mark.parametrize("name", ["recursion", "array-then-call", "assembly-recursion"])
def test_on_simtrax(generation, name):
    image = build({"main.c": MAIN, **WORK[name]}, CELLS["heap"], "-O2")
    assert_stops_in_time("".join(run_simtrax(generation, image).printed))


def test_virtual_calls():
    require("clang")
    source = f"""struct Node {{ virtual int visit(int n) {{ return 0; }} }};
        Node *volatile next;
        struct Inner : Node {{
            int visit(int n) {{ {FRAME} return n > 0 ? next->visit(n - 200) + frame[0] : 0; }} }};
        extern "C" int work(int n) {{ Inner inner; next = &inner; return next->visit(n); }}
    """
    run = exported_run(build({"main.c": MAIN, "a.cc": source}, CELLS["heap"], "-O2"))
    assert_stops_in_time(run.stdout + run.stderr)


@pytest.mark.parametrize(
    "start",
    [
        "__attribute__((constructor)) void first(void) { deep(); } int main(void) {}",
        "__attribute__((destructor)) void last(void) { deep(); } int main(void) {}",
        "int atexit(void (*)(void)); int main(void) { atexit(deep); }",
    ],
)
def test_before_and_after_main(start):
    source = f"void deep(void) {{ {FRAME} deep(); frame[0]++; }} {start}"
    assert OVERFLOW in exported_run(build({"a.c": source}, "-O1")).stderr


@pytest.mark.parametrize(
    "allocation",
    [
        "volatile char *a = __builtin_alloca(n - 4)",
        "volatile char *a = __builtin_alloca(n + 0x80000000)",
        "volatile int a[n + 0x40000001]",
        "volatile char a[n + 65536][n + 65536]",
        "_Alignas(64) volatile char a[n - 32]",
    ],
)
def test_a_size_never_wraps_round(allocation):
    source = f"volatile int n; int main(void) {{ {allocation}; *(volatile char *)a = 0; }}"
    assert OVERFLOW in exported_run(build({"a.c": source}, "-O2")).stderr


def test_an_object_that_does_not_limit_its_sizes():
    main = function("main", "ADDI r5, r0, -64; SUB r1, r1, r5; ADD r1, r1, r5", frame="8, dynamic")
    assert OVERFLOW in exported_run(linked(main).image).stderr


@pytest.mark.parametrize("heap", ["", ".bss; .globl __heap_break; __heap_break: .zero 4"])
def test_the_last_byte_may_be_used(heap):
    def run(size):
        body = f"ADDI r5, r0, {size}; SUB r1, r1, r5; {calls('leaf')}; ADD r1, r1, r5"
        main = function("main", f".weak __heap_break; ADDI r3, r0, __heap_break; {body}", frame="8, dynamic")
        texts = (main, function("leaf", frame="100, static"), heap)
        return exported_run(linked(*texts).image).stderr

    room = 16384 - 36 - 8 - 100 - (16 if heap else 12)
    assert OVERFLOW not in run(room) and OVERFLOW in run(room + 1)


FILL_HEAP = """
    #include <stdlib.h>
    struct cell { struct cell *next; int words[6]; } *cells;
    static void fill(void) {
        for (struct cell *cell; (cell = malloc(sizeof *cell)); cells = cell)
            *cell = (struct cell){cells, {1, 1, 1, 1, 1, 1}};
    }
    static int changed(void) {
        int count = !cells;
        for (struct cell *cell = cells; cell; cell = cell->next) count += cell->words[0] != 1;
        return count;
    }
    __attribute__((noinline)) static void large(void) {
        volatile int frame[700];
        for (int i = 0; i < 700; i++) frame[i] = 7;
    }
    void (*volatile pointer)(void) = large;
"""


@pytest.mark.parametrize(
    ("rest", "checked"),
    [
        ("int main(void) { fill(); pointer(); return changed(); }", False),
        (
            """void outer(void) { volatile int frame[500]; frame[0] = 7; pointer(); frame[499] = 7; }
            void (*volatile first)(void) = outer;
            int main(void) { fill(); first(); return changed(); }""",
            True,
        ),
        (
            f"""void down(int n) {{ {FRAME} if (n) down(n - 1); else fill(), large(); frame[0]++; }}
            int main(void) {{ down(30); return changed(); }}""",
            True,
        ),
        (
            """void last(void) { large(); _Exit(changed()); }
            int main(void) { fill(); atexit(last); return 99; }""",
            False,
        ),
    ],
    ids=["pointer", "two-pointers", "under-recursion", "exit-handler"],
)
def test_a_full_heap_leaves_the_stack_that_is_needed(rest, checked):
    image = build({"a.c": FILL_HEAP + rest}, "-O2")
    run = run_image(image)
    assert (run.status, run.stderr, is_checked(image)) == (0, "", checked)


def test_a_bounded_stack_is_not_checked():
    source = """#include <stdio.h>
        #include <stdlib.h>
        #include <setjmp.h>
        jmp_buf back;
        int order(const void *a, const void *b) {
            switch (*(int *)a) { case 7: exit(3); case 8: return 4; case 9: puts("9"); case 10: rand();
                                 case 11: return 7; case 12: longjmp(back, 1); case 13: putchar(1); }
            return printf("%f", 1.5);
        }
        int main(void) { int pair[] = {1, 2}; if (!setjmp(back)) bsearch(malloc(4), pair, 2, 4, order); }
    """
    assert not is_checked(build({"a.c": source}, "-O2"))


def test_assembly_has_the_frame_that_it_takes():
    text = """.globl main; main: ADDI r1, r1, -16; brlid r15, 1f; NOP; HALT
        1: ADDI r1, r1, -200; next: SWI r3, r1, -24; rtsd r15, 8; ADDI r1, r1, 200"""
    stack = linked(text).stack
    assert (stack.depth, stack.checks) == (240, [])


def test_destructors_need_no_heap():
    require("clang")
    source = """extern "C" void *malloc(unsigned), _Exit(int);
        volatile int order;
        struct Log { int n; ~Log() { order = 10 * order + n; if (n == 1) _Exit(order == 321 ? 7 : 8); } };
        Log first{1}, second{2};
        void *volatile kept;
        int main() { while ((kept = malloc(1))); static Log third{3}; }
    """
    assert run_image(build({"a.cc": source}, "-O1")).status == 7
