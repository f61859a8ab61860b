"""Seeded programs whose threads talk through main memory, and count what sequential consistency forbids.

A program plays a few protocols in turn, each between two threads and in words of its own. Every access and
every wait is spelled in one of many ways. Each thread prints its count, so the only allowed output is zeros.
"""

import random
import re
from typing import NamedTuple

WORDS_FOR_EACH = 16

# `WINDOW` is a loop, in which trax-sim can change threads, and whose length never settles.
# `LOAD(word)`, `STORE(word, value)`, `UNTIL(condition)`, `PAUSE` and `TRIPS` are spelled afresh at each use.
PROTOCOLS = {
    "flag": (
        "PAUSE; STORE(1, 41); STORE(1, 42); STORE(2, 43); STORE(0, 1);",
        "int early = LOAD(1); UNTIL(LOAD(0)); bad += LOAD(1) != 42; bad += LOAD(2) < early;",
    ),
    "payload in the loop": (
        "PAUSE; STORE(1, 42); STORE(0, 1);",
        "int ready, result; UNTIL((ready = LOAD(0), result = LOAD(1), ready)); bad += result != 42;",
    ),
    "pointer": (
        "STORE(2, 7); STORE(0, 1); PAUSE; STORE(3, 2); STORE(4, 42); STORE(0, 3);",
        "int next; UNTIL((next = LOAD(0), next && LOAD(next))); bad += LOAD(next + 1) != 42;",
    ),
    "seqlock": (
        """for (int n = 1; n <= TRIPS; n++) { STORE(0, 2 * n - 1); STORE(1, n); STORE(2, n);
            STORE(0, 2 * n); }
        STORE(3, 1);""",
        """int before, left, right;
        UNTIL((before = LOAD(0), left = LOAD(1), right = LOAD(2),
               bad += before % 2 == 0 && LOAD(0) == before && left != right, LOAD(3)));""",
    ),
    "order of loads": (
        "for (int n = 1; n <= TRIPS; n++) { STORE(0, n); STORE(1, n); } STORE(2, 1);",
        """for (int done = 0; !done;) {
            int late = LOAD(zero / divisor + 1), early = LOAD(0);
            if (early > 0) bad += late > early;
            done = LOAD(2);
        }""",
    ),
    "change": (
        "int n = 0; UNTIL((STORE(0, ++n), LOAD(1)));",
        "int a, b; do { a = LOAD(0); WINDOW; b = LOAD(0); } while (a == b); STORE(1, 1);",
    ),
    "busy mark": (
        "do { STORE(0, 1); WINDOW; STORE(0, 0); } while (!LOAD(1));",
        "UNTIL(LOAD(0)); STORE(1, 1);",
    ),
    "overwritten": (
        "int mine; do { STORE(0, 1); WINDOW; mine = LOAD(0); } while (mine == 1); STORE(1, 1);",
        "UNTIL((STORE(0, 2), LOAD(1)));",
    ),
    "queue": (
        "for (int n = 0; n < 6; n++) { UNTIL(n - LOAD(1) < 4); STORE(2 + n % 4, n); STORE(0, n + 1); }",
        "for (int n = 0; n < 6; n++) { UNTIL(LOAD(0) > n); bad += LOAD(2 + n % 4) != n; STORE(1, n + 1); }",
    ),
    "Peterson's lock": tuple(
        f"""for (int n = 0; n < 6; n++) {{
            STORE({me}, 1); STORE(2, {1 - me});
            UNTIL(!LOAD({1 - me}) || LOAD(2) == {me});
            int count = LOAD(3); PAUSE; STORE(3, count + 1);
            STORE({me}, 0);
        }}
        STORE({4 + me}, 1); UNTIL(LOAD({5 - me})); bad += LOAD(3) != 12;"""
        for me in (0, 1)
    ),
}

_LOADS = ("loadi(box, {0})", "loadi(box + ({0}))", "bits(loadf(box, {0}))", "near_load(box + ({0}))",
          "apart_load(box + ({0}))", "far_load(box + ({0}))", "chosen_load(box + ({0}))")  # fmt: skip
_STORES = ("storei({1}, box, {0})", "storef(number({1}), box + ({0}))", "near_store(box + ({0}), {1})",
           "apart_store(box + ({0}), {1})", "far_store(box + ({0}), {1})")  # fmt: skip
_LOADS_IN_C = ("TRAX_GLOBAL(int, box)[{0}]", "TRAX_GLOBAL(const int, box)[{0}]", "copied(box + ({0})).value",
               "TRAX_GLOBAL(volatile int, box)[{0}]", "restricted(TRAX_GLOBAL(int, box), {0})")  # fmt: skip
_STORES_IN_C = ("(void)(TRAX_GLOBAL(int, box)[{0}] = {1})",
                "(void)(TRAX_GLOBAL(struct word, box)[{0}] = (struct word){{{1}}})")  # fmt: skip
_WAITS = (
    "while (!({0})) {{}}",
    "do {{ }} while (!({0}))",
    "for (;;) {{ if ({0}) break; PAUSE; }}",
    "{{ int i = 0; for (; i < 1 << 28 && !({0}); i++) {{}} bad += i == 1 << 28; }}",
    "{{ int i = 0; for (; i < 1 << 28; i++) if ({0}) break; bad += i == 1 << 28; }}",
    "for (int seen = 0; !seen;) for (int i = 0; i < 4 && !seen; i++) seen = {0}",
)
_PAUSES = (
    "(void)0",
    "for (volatile int k = 0; k < 20; k++) {}",
    "for (int k = 0; k < 9; k++) noise = noise * 33 + k",
    "noise += zero / divisor",
)

_COMMON = """\
#include <trax.h>
#ifdef __cplusplus
extern "C" {
#endif
int far_load(int at);
void far_store(int at, int value);
#ifdef __cplusplus
}
#else
struct word { int value; };
static inline struct word copied(int at) { return *TRAX_GLOBAL(struct word, at); }
static inline int restricted(__global const int *restrict words, int n) { return words[n]; }
#endif
union cell { int whole; float number; };
static inline int bits(float x) { union cell c; c.number = x; return c.whole; }
static inline float number(int n) { union cell c; c.whole = n; return c.number; }
static inline int near_load(int at) { return loadi(at); }
static inline void near_store(int at, int value) { storei(value, at); }
__attribute__((noinline)) static int apart_load(int at) { return loadi(at); }
__attribute__((noinline)) static void apart_store(int at, int value) { storei(value, at); }
int (*chosen_load)(int) = near_load;
int zero, divisor = 3;
unsigned noise;
#define WINDOW do noise = noise * 1664525 + 12345; while (noise >> 29)
"""
_FAR = """\
#include <trax.h>
int far_load(int at) { return loadi(at); }
void far_store(int at, int value) { storei(value, at); }
"""


class Program(NamedTuple):
    files: dict[str, str]
    threads: int


def random_program(seed, cxx=False):
    rng = random.Random(seed)
    threads = rng.randint(2, 4)
    # Each program keeps to a few spellings, so that most have no call to hide behind.
    loads = rng.sample(_LOADS + (() if cxx else _LOADS_IN_C), rng.randint(1, 2))
    stores = rng.sample(_STORES + (() if cxx else _STORES_IN_C), rng.randint(1, 2))
    spellings = {"LOAD": loads, "STORE": stores, "UNTIL": _WAITS}
    functions, calls = [], []
    for turn, name in enumerate(rng.sample(list(PROTOCOLS), 3)):
        for thread, role in zip(rng.sample(range(threads), 2), PROTOCOLS[name], strict=True):
            function, body = f"turn{turn}_thread{thread}", _spell(role, spellings, rng)
            kind = rng.choice(("static", "__attribute__((noinline))"))
            functions.append(
                f"/* {name} */\n{kind} int {function}(int box) {{\nint bad = 0;\n{body}\nreturn bad;\n}}"
            )
            calls.append(f"if (me == {thread}) bad += {function}(boxes + {turn * WORDS_FOR_EACH});")
    main = [
        "int main(void) {",
        "int me = GetThreadID(), boxes = loadi(TRAX_END_MEMORY) + 16, bad = 0;",
        f"for (int n = 0; me == 0 && n < {3 * WORDS_FOR_EACH}; n++) storei(0, boxes + n);",
        "barrier();",
        *calls,
        "trax_printi(bad);",
        "}\n",
    ]
    text = "\n".join([_COMMON, *functions, *main])
    return Program({"main.cpp" if cxx else "main.c": text, "far.c": _FAR}, threads)


def _spell(text, spellings, rng):
    while starts := list(re.finditer(r"\b(LOAD|STORE|UNTIL)\(", text)):
        last = starts[-1]  # so its arguments are already spelled
        arguments, end = _arguments(text, last.end())
        text = text[: last.start()] + rng.choice(spellings[last[1]]).format(*arguments) + text[end:]
    text = re.sub("PAUSE", lambda _: rng.choice(_PAUSES), text)
    return re.sub("TRIPS", lambda _: str(rng.choice((3, 40, 400))), text)


def _arguments(text, start):
    """Those that start here, and the place after their closing bracket."""
    arguments, depth = [], 0
    for index in range(start, len(text)):
        if depth == 0 and text[index] in ",)":
            arguments.append(text[start:index].strip())
            start = index + 1
            if text[index] == ")":
                return arguments, start
        depth += {"(": 1, ")": -1}.get(text[index], 0)
    raise ValueError(f"no closing bracket in {text}")
