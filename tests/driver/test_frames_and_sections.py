"""Shared stack slots, `musttail` and named sections, from the source to the run."""

from pathlib import Path

import pytest

from tests.harness.clang import CLANGS
from tests.harness.commands import require, trax
from tests.harness.programs import load_image, run_image

each_level = pytest.mark.parametrize("level", ["-O0", "-O2", "-Os -flto"])

# Three arrays of 6,000 bytes fit the local store only if at most two are apart.
BLOCKS = """
__attribute__((noinline)) void fill(int *a, int n, int x) { while (n--) a[n] = x; }
__attribute__((noinline)) int ends(const int *a, int n) { return a[0] + a[n - 1]; }
#define INLINED(name, n) __attribute__((always_inline)) static inline int name(int x) \\
    { int name##s[n]; fill(name##s, n, x); return ends(name##s, n); }
INLINED(small, 300) INLINED(medium, 400) INLINED(large, 500)
volatile int rounds = 3;
int main(void)
{
    int total = 0;
    for (int i = 0; i < rounds; i++) {
        int outer[1500];
        if (i == 0) { int a[1500]; fill(outer, 1500, 1); fill(a, 1500, 2); total += ends(a, 1500); }
        else if (i == 1) { int b[1400]; fill(outer, 1500, 3); fill(b, 1400, 4); total += ends(b, 1400); }
        else { int c[1450]; fill(outer, 1500, 5); fill(c, 1450, 6); total += ends(c, 1450); }
        total += ends(outer, 1500);
    }
    { int d[1500]; fill(d, 1500, 7); total += ends(d, 1500); }
    return total + small(1) + medium(2) + large(3);
}
"""
# A variable lives from the start of its block, before its declaration is reached again.
BACKWARDS = """
void *memset(void *, int, __SIZE_TYPE__);
int main(void)
{
    char *kept = 0;
again:
    { char scratch[200]; memset(scratch, 1, 200); if (kept) return kept[0] + *(volatile char *)scratch; }
    char late[200];
    memset(kept = late, 40, 200);
    goto again;
}
"""
TAIL_CALLS = """
#define NEXT(...) [[clang::musttail]] return __VA_ARGS__
volatile int steps = 5000;
using Step = long long (*)(int, long long);
static long long first(int, long long), second(int, long long);
Step volatile table[] = {first, second};
static long long first(int n, long long sum) { if (!n) return sum; NEXT(table[1](n - 1, sum + (1ll << 32))); }
static long long second(int n, long long sum)
{
    volatile int local[4] = {n};
    switch (n % 8) {
    case 0: local[1] = 9; break;   case 1: local[2] = 8; break;   case 2: local[3] = 7; break;
    case 3: local[1] = 6; break;   case 4: local[2] = 5; break;   case 5: local[3] = 4; break;
    case 6: NEXT(table[0](n - 1, sum));
    }
    NEXT(first(local[0] - 1, sum));
}
__attribute__((noinline)) static bool odd(int n);
__attribute__((noinline)) static bool even(int n) { if (!n) return true; NEXT(odd(n - 1)); }
static bool odd(int n) { if (!n) return false; NEXT(even(n - 1)); }
int main() { return (first(steps, 0) == 2500ll << 32) + 2 * even(steps) + 4 * !odd(steps); }
"""
DIGITS = """
#ifdef __cplusplus
extern "C"
#else
extern
#endif
const int __start_digits[], __stop_digits[];
__attribute__((used, section("digits"))) static const int one = 1;
int between = 7;
__attribute__((section("digits"))) int zero;
int main(void)
{
    int number = 0;
    for (const int *digit = __start_digits; digit != __stop_digits; digit++)
        number += *digit + 10;
    return number + between;
}
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=CLANGS)
def each_clang(request, monkeypatch):
    monkeypatch.setenv("TRAX_CLANG", require(request.param))


def status_of(flags, sources):
    for name, text in sources.items():
        Path(name).write_text(text)
    trax("cc", *flags.split(), "--verify-each", *sources, "-o", "program").check()
    return run_image(load_image("program")).status


@each_level
def test_blocks_that_are_never_open_together_share_the_stack(level):
    assert status_of(level, {"a.c": BLOCKS}) == 68
    assert status_of(level, {"a.c": BACKWARDS}) == 41


def test_clang_s_lifetimes_share_the_stack(each_clang):
    assert status_of("-O2", {"a.cc": BLOCKS}) == 68


@each_level
def test_a_musttail_call_is_a_jump(each_clang, level):
    assert status_of(level, {"a.cc": TAIL_CALLS}) == 7


def test_a_musttail_call_that_cannot_be_a_jump_is_refused():
    require("clang")
    Path("a.cc").write_text(
        "struct S { int a[9]; }; int g(S); int f(S s) { [[clang::musttail]] return g(s); }"
    )
    assert "musttail" in trax("cc", "-c", "a.cc").refusal()


@each_level
@pytest.mark.parametrize("name", ["a.c", "a.cc"])
def test_a_named_section_gathers_every_object_s_variables(name, level):
    require("clang")
    text = DIGITS.replace("static const", "static") if name == "a.cc" else DIGITS
    others = {
        "b.c": '__attribute__((used, section("digits"))) static const int two = 2;',
        "c.s": '.section digits, "a"\n.balign 4\n.word 3\n',
    }
    assert status_of(level, {name: text, **others}) == 53


@pytest.mark.parametrize(
    ("name", "type_"), [("lround.i64", "i64"), ("llrint.i32", "i32"), ("lrint.i16", "i16")]
)
def test_a_rounding_may_give_any_integer_type(name, type_):
    text = f"""declare {type_} @llvm.{name}.f32(float)
        define i32 @main() {{
          %whole = call {type_} @llvm.{name}.f32(float -2.75)
          %right = icmp eq {type_} %whole, -3
          %status = zext i1 %right to i32
          ret i32 %status
        }}"""
    assert status_of("-O0", {"a.ll": text}) == 1
