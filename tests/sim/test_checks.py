"""The checks find each planted bug at the line marked BUG, and pass what only looks like one."""

import re

import pytest

from tests.bench.suite import ROOM_FLAGS
from tests.harness.commands import require, trax
from tests.harness.programs import run_c

HEADING = """#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <trax.h>
#define FREE (loadi(TRAX_END_MEMORY) + 8)
struct vec { float x, y, z; };
struct gappy { char c; double d; };
struct flags { unsigned a : 1, b : 1; };
typedef float float3 __attribute__((ext_vector_type(3))); int sink, table[4];
float pick(int n) { float t; if (n) t = 1; return t; }
int fill(void) { volatile int v[8]; for (int i = 0; i < 8; i++) v[i] = i; return v[7]; }
int stale(void) { int old[8]; return old[3]; }
int main(void) { int me = GetThreadID();
"""
ALL = dict.fromkeys(("check_uninitialised", "check_races", "check_memory"), True)

UNINITIALISED = {
    "a branch": ("int n;\nif (n > 3) sink++; //BUG", "decides a branch: it comes from 'n'"),
    "a loop's bound": ("int n;\nfor (int i = 0; i < n; i++) sink++; //BUG", "'n'"),
    "a switch": ("int k;\nswitch (k) { case 1: sink++; } //BUG", "'k'"),
    "an index": ("int i;\nsink = table[i & 3]; //BUG", "decides an address: it comes from 'i'"),
    "a pointer": ("int *p;\n*p = 1; //BUG", "decides an address"),
    "a word address": ("int a;\nsink = loadi(a); //BUG", "decides an address"),
    "a function pointer": ("void (*f)(void);\nf(); //BUG", "target of a jump"),
    "a sum": (
        "float sum;\nsum += 0.5f;\nstoref(sum, GetFrameBuffer()); //BUG",
        "main memory: it comes from 'sum'",
    ),
    "a member": ("struct vec v, w; v.x = v.y = 0;\nw = v;\nstoref(w.z, FREE); //BUG", "'v.z'"),
    "an element": ("int a[4];\nfor (int i = 0; i < 3; i++) a[i] = i;\nstorei(a[3], FREE); //BUG", "'a[3]'"),
    "a lane": ("float3 v; v.x = 0;\nstoref(v.z, FREE); //BUG", "'v[2]'"),
    "a bit-field": ("struct flags f; f.a = 1;\nif (f.b) sink++; //BUG", "'f."),
    "a result": ("float t = pick(0);\nif (t > 0) sink++; //BUG", "'t'"),
    "an earlier call's frame": ("fill();\nif (stale()) sink++; //BUG", "'old[3]'"),
    "a printed number": ('int n;\nprintf("%d\\n", n); //BUG', "'n'"),
    "a string without an end": ("char s[4]; s[0] = 'a';\nsink = strlen(s); //BUG", "'s[1]'"),
    "a double": ("double d;\nif (d * 2 > 1) sink++; //BUG", "'d'"),
    "a new block": (
        "int *p = malloc(16);\nif (p[2]) sink++; //BUG",
        "byte 8 of the block allocated in main at",
    ),
    "a block used before": ("free(calloc(16, 4)); int *p = malloc(64);\nif (p[9]) sink++; //BUG", "byte 36"),
    "a global register": ("int n;\ntrax_semrel(n); //BUG", "'n'"),
}
RACES = {
    "a counter": (
        "storei(loadi(GetFrameBuffer()) + 1, GetFrameBuffer()); //BUG",
        "word 0 of the frame buffer",
    ),
    "two stores": ("storei(me, FREE); //BUG", "thread 0 wrote that in main at test.c:14"),
    "no barrier": ("if (!me) storei(1, FREE);\nelse { fill(); sink = loadi(FREE); } //BUG", "it reads"),
    "a store after a load": (
        "if (!me) sink = loadi(FREE);\nelse { fill(); storei(1, FREE); } //BUG",
        "0 read that",
    ),
    "a barrier too soon": (
        "barrier(1); if (!me) storei(1, FREE);\nelse { fill(); sink = loadi(FREE); } //BUG",
        "",
    ),
    "two locks": ("trax_semacq(1 + me);\nstorei(me, FREE); //BUG\ntrax_semrel(1 + me);", ""),
    "a store after the lock": ("trax_semacq(1); trax_semrel(1); fill();\nstorei(me, FREE); //BUG", ""),
    "tiles that overlap": (
        "for (int i = 0; i <= 4; i++)\nstoref(1, GetFrameBuffer() + 4 * me + i); //BUG",
        "word 4 of",
    ),
    "a search": (
        "int a = FREE; if (!me) storei(0, a + 2); else { fill();\nwhile (!loadi(a)) a++; } //BUG",
        "",
    ),
}
MEMORY = {
    "no frame buffer": ("storef(1, 3 * 4); //BUG", "word 12 of the header"),
    "swapped arguments": ("storef(GetFrameBuffer(), 0.5f); //BUG", "word 0 of the header"),
    "a wrong stride": ("storef(1, GetFrameBuffer() + 4 * 128 * 128 + 1); //BUG", "word 1 of the noise table"),
    "no model": ("sink = loadf(GetBVH()) > 0; //BUG", "there is no --model"),
    "free memory": ("sink = loadi(FREE + 1); //BUG", "nothing has filled"),
    "past what was stored": (
        "storei(1, FREE);\nsink = loadi(FREE) + loadi(FREE, 1); //BUG",
        "9 words into free",
    ),
}
PLANTED = [
    pytest.param(check, *case, id=name)
    for check, cases in zip(ALL, (UNINITIALISED, RACES, MEMORY), strict=True)
    for name, case in cases.items()
]
SOUND = """
    struct gappy g, h; g.c = 1; g.d = 2; h = g; sink += h.c;
    struct flags f; f.a = 1; if (f.a) sink++;
    char text[9]; strcpy(text, "ab"); char *copy = strdup(text); printf("%s %g\\n", copy, h.d);
    int base = FREE, flag = GetFrameBuffer();
    *TRAX_GLOBAL(struct gappy, base + 8 + 4 * me) = g;
    if (!me) storei(0, base);
    barrier(1);
    trax_semacq(2); storei(loadi(base) + 1, base); trax_semrel(2);
    if (!me) { fill(); storei(7, base + 1); storef(1, flag); }
    else { while (!loadi(flag)) {} sink += loadi(base + 1); }
"""


@pytest.mark.parametrize(("check", "body", "words"), PLANTED)
def test_a_planted_bug(check, body, words):
    source = f"{HEADING}{body}\n}}"
    run = run_c(source, "-g", "-w", threads=2 if check == "check_races" else 1, **{check: True})
    line = source[: source.index("//BUG")].count("\n") + 1
    assert run.status == 134 and words in run.stderr.partition("\n")[0]
    assert re.search(r"(?m)^test.c:(\d+):", run.stderr)[1] == str(line)


@pytest.mark.parametrize("machine", ["trax", "trax2016"])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_no_false_alarms(level, machine):
    run = run_c(f"{HEADING}{SOUND}}}", "-g", level, f"-march={machine}", threads=4, **ALL)
    assert (run.status, run.stdout, run.stderr) == (0, "ab 2\n" * 4, "")


@pytest.mark.parametrize("lane", range(4))
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_each_lane_is_followed_by_itself(level, lane):
    source = f"""#include <trax.h>
    typedef float float4 __attribute__((vector_size(16)));
    [[gnu::noipa]] void fill(float *p) {{ p[0] = p[1] = p[3] = 1; }}
    [[gnu::noipa]] void grow(float4 *p) {{ *p = ((*p * *p + *p) * *p - *p) * (*p + *p); }}
    int main(void) {{
        float4 v;
        fill((float *)&v);
        grow(&v);
        storef(v[{lane}], GetFrameBuffer());
    }}"""
    run = run_c(source, "-g", level, "-march=trax2016", "-fno-strict-aliasing", check_uninitialised=True)
    assert (run.status, "never written" in run.stderr) == ((134, True) if lane == 2 else (0, False))


@pytest.mark.parametrize("name", UNINITIALISED)
def test_the_2016_machine_finds_the_same(name):
    body, words = UNINITIALISED[name]
    run = run_c(f"{HEADING}{body}\n}}", "-g", "-w", "-march=trax2016", check_uninitialised=True)
    assert run.status == 134 and words in run.stderr.partition("\n")[0]


def simulated(folder, body, *flags):
    (folder / "test.c").write_text(f"{HEADING}{body}\n}}")
    trax("cc", "-g", "-w", "test.c", cwd=folder).check()
    return trax("sim", "a.out", "--no-png", *flags, cwd=folder).check().stderr


def test_a_store_into_the_scene_gets_a_warning_without_the_check(tmp_path):
    assert "which is word 2 of the camera" in simulated(tmp_path, "storef(9, GetCamera(), 2);", *ROOM_FLAGS)


@pytest.mark.parametrize("engine", [(), ("--cycles",), ("--native",)])
def test_black_pixels_are_told_from_those_never_written(tmp_path, engine):
    body = "for (int i = 0; i < 3 * 1600; i++) if (i / 3 != 1530) storef(0, GetFrameBuffer() + i);"
    shown = simulated(tmp_path, body, "--width", 40, "--height", 40, *engine)
    assert "1 pixel was never written, of 40 by 40; the first is (10, 38)" in shown


@pytest.mark.parametrize("stride", [3, 4])
def test_pixels_of_four_words_get_a_warning(tmp_path, stride):
    body = f"for (int i = 0; i < 3 * 15; i++) storef(0.5f, GetFrameBuffer() + i / 3 * {stride} + i % 3);"
    assert ("4 words apart" in simulated(tmp_path, body, "--width", 5, "--height", 3)) == (stride == 4)


def test_swapped_arguments_in_cxx(tmp_path):
    require("clang")
    stores = "storef(1, 50);\nstoref(0.5, 50, 1);\nstoref(0.5f, 50.0f);\nstoref(GetFrameBuffer(), 0.5f);"
    (tmp_path / "test.cc").write_text(f"#include <trax.hpp>\nvoid trax_main() {{\n{stores} }}")
    shown = trax("cc", "-Wall", "-c", "test.cc", cwd=tmp_path).check().stderr
    assert re.findall(r"test.cc:(\d):.* swapped", shown) == ["6"]


def test_the_trace_s_limits(tmp_path):
    body = "for (int i = 0; i < 6; i++) storef(pick(1), GetFrameBuffer() + i);"
    flags = ("--width", 2, "--height", 1)
    whole = simulated(tmp_path, body, *flags, "--trace").splitlines()

    def traced(*limits):
        return trax("sim", "a.out", "--no-png", *flags, *limits, cwd=tmp_path).check().stderr.splitlines()

    stores = [index for index, line in enumerate(whole) if " STORE " in line]
    assert traced("--trace-function", "pick") == [line for line in whole if " pick " in line]
    assert traced("--trace-cycles", "20:40") == [line for line in whole if 20 <= int(line.split()[0]) <= 40]
    assert traced("--trace-pixel", 1, 0) == whole[stores[2] + 1 : stores[5] + 1]
    assert "no function 'pock'" in trax("sim", "a.out", "--trace-function", "pock", cwd=tmp_path).refusal()
