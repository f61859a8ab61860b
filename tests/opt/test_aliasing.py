"""Ways in which C programs reach one object by two routes. Each returns 0 under `gcc -m32 -O0`."""

import pytest

from tests.harness.programs import run_c

PRELUDE = """
#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>
static volatile int three = 3;
"""
PROGRAMS = {
    "a last member runs on": """
        struct list { int count, items[2]; };
        static struct { struct list list; int more[4]; } big;
        int main(void) {
            for (int i = 0; i < three; i++) big.more[0] = 1, big.list.items[i] = 7;
            return big.more[0] != 7;
        }""",
    "a pointer to an element leaves its array": """
        static struct { int a[2], after; } s;
        int main(void) {
            for (int i = 0; i < three; i++) { int *p = &s.a[i]; s.after = 1; *p = 7; }
            return s.after != 7;
        }""",
    "a union lays a field over an array": """
        static union { struct { int a[4], end; } s; struct { int x, y, z; } v; } u;
        int main(void) {
            for (int i = 0; i < three; i++) u.v.z++, u.s.a[i] = 10;
            return u.v.z != 10;
        }""",
    "a pointer is one of two statics": """
        static int left, right;
        int main(void) {
            for (int i = 0; i < three; i++) left++, *(i & 1 ? &left : &right) += 10;
            return left != 13 || right != 20;
        }""",
    "a callback counts in a static": """
        static int calls;
        static int compare(const void *a, const void *b) { return calls++, *(int *)a - *(int *)b; }
        int main(void) {
            int key = 1;
            for (int i = 0; i < three; i++) calls++, bsearch(&key, &key, 1, sizeof key, compare);
            return calls != 6;
        }""",
    "a cycle of calls writes a static": """
        static int depth;
        __attribute__((noinline)) static void odd(int n);
        __attribute__((noinline)) static void even(int n) { if (n) odd(n - 1); }
        static void odd(int n) { depth++; even(n); }
        int main(void) {
            for (int i = 0; i < three; i++) depth += 100, even(i);
            return depth != 303;
        }""",
    "a jump leaves a loop": """
        static jmp_buf out;
        static int total;
        __attribute__((noinline)) static void check(int i) { if (i == three) longjmp(out, 1); }
        __attribute__((noinline)) static void count(void) { for (int i = 0;; i++) total += 2, check(i); }
        int main(void) {
            if (!setjmp(out)) count();
            return total != 8;
        }""",
    "a local is passed twice": """
        __attribute__((noinline)) static int both(int *a, int *b) { return *a = 1, *b = 2, *a; }
        __attribute__((noinline)) static int via(int *a, int *b) { return both(a, b + 1); }
        int main(void) { int x[2], y[2]; return via(x, y) != 1 || via(x + 1, x) != 2; }""",
    "a callee keeps a local's address": """
        int *kept;
        __attribute__((noinline)) static void keep(int *p, int n) { if (n) keep(p, n - 1); else kept = p; }
        __attribute__((noinline)) static int both(int *a) { return *a = 1, *kept = 2, *a; }
        int main(void) { int x; keep(&x, three); x = 5, *kept = 6; return x != 6 || both(&x) != 2; }""",
    "a callee writes through its parameter": """
        static int setting = 1;
        __attribute__((noinline)) static void bump(int *p, int n) { if (n) bump(p, n - 1); else ++*p; }
        int main(void) { bump(&setting, three); return setting != 2; }""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name):
    assert run_c(PRELUDE + PROGRAMS[name], "-O2").status == 0
