"""Large vectors and arguments give right results, from code that grows no faster than they do."""

import pytest

from tests.harness.commands import trax
from tests.harness.programs import run_c, run_ir

SHUFFLE = """
typedef {lane} lanes __attribute__((vector_size({count} * sizeof({lane}))));
void permute(lanes *a, const lanes *b, const lanes *order) {{ *a = __builtin_shuffle(*a, *b, *order); }}
"""
SHUFFLE_CHECK = """
lanes a, b, order;
int main(void) {
    for (int n = 0; n < 32; n++) a[n] = n, b[n] = 32 + n, order[n] = n * 5 + 3;
    permute(&a, &b, &order);
    for (int n = 0; n < 32; n++) if (a[n] != (n * 5 + 3) % 64) return 1;
}
"""
ARGUMENTS = """
#include <stdarg.h>
struct block {{ unsigned char bytes[{size}]; }} first, second;
__attribute__((noinline)) int take(int n, struct block a, ...) {{
    va_list rest;
    va_start(rest, a);
    struct block b = va_arg(rest, struct block);
    int wrong = va_arg(rest, int) != 99;
    while (n--) wrong |= a.bytes[n] != n % 251 || b.bytes[n] != n % 241;
    return wrong;
}}
int main(void) {{
    volatile int length = 9;
    volatile char moves_the_stack[length];
    moves_the_stack[0] = 5;
    for (int n = 0; n < {size}; n++) first.bytes[n] = n % 251, second.bytes[n] = n % 241;
    return take({size}, first, second, 99) || moves_the_stack[0] != 5;
}}
"""


def lines_for(folder, source):
    (folder / "f.c").write_text(source)
    return trax("cc", "-O2", "-S", "f.c", "-o", "-", cwd=folder).check().stdout.count("\n")


@pytest.mark.parametrize("lane", ["unsigned char", "int"])
def test_a_shuffle_by_a_run_time_mask(tmp_path, lane):
    small, large = (SHUFFLE.format(lane=lane, count=count) for count in (32, 128))
    assert run_c(small + SHUFFLE_CHECK, "-O2").status == 0
    assert lines_for(tmp_path, large) < 8 * lines_for(tmp_path, small)


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("size", [256, 257, 1002])
def test_a_large_argument_arrives_whole(level, size):
    assert run_c(ARGUMENTS.format(size=size), level).status == 0


def test_code_does_not_grow_with_an_argument(tmp_path):
    small, large = (lines_for(tmp_path, ARGUMENTS.format(size=size)) for size in (1000, 1_000_000))
    assert large < 1.1 * small


@pytest.mark.parametrize(("size", "status"), [(8, 0), (7, 134)])
def test_a_run_time_size_never_loses_bytes_on_the_way_to_main_memory(size, status):
    text = f"""trax-ir 1
    variable @size size 4 align 4 {{
      0: i32 {size}
    }}
    function @main() -> i32 {{
    entry:
      %size = load i32 @size [volatile]
      memset gptr 5000, i32 1, %size
      return i32 0
    }}"""
    assert run_ir(text).status == status
