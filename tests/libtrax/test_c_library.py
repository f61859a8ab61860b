from pathlib import Path

import pytest

from tests.harness.commands import require, shell
from tests.harness.programs import build, run_c, run_image
from tests.harness.scenes import LIGHT, VIEW
from tests.harness.simtrax import GENERATIONS, run_simtrax

PROGRAMS = Path(__file__).with_name("programs")
BUILDS = [*((path.stem, "-fno-builtin") for path in sorted(PROGRAMS.glob("*.c"))), ("extremes", "-O2")]


@pytest.mark.parametrize(("name", "flag"), BUILDS)
def test_program_does_what_it_does_on_the_host(name, flag, tmp_path):
    program = PROGRAMS / f"{name}.c"
    (tmp_path / "test.c").write_text(program.read_text())
    shell(f"{require('gcc')} -w -fno-builtin -fsigned-char test.c -lm", tmp_path).check()
    run = run_c(program.read_text(), flag)
    assert (run.status, run.stdout, run.stderr) == shell("./a.out", tmp_path)


def names_in(source):
    return {symbol.name for symbol in build({"test.c": f"#include <stdio.h>\n{source}"}).symbols}


def test_only_a_program_that_passes_a_double_links_the_float_formatter():
    assert "__trax_printf_float" in names_in('int main(void) { printf("%f", 1.5f); }')
    assert "__trax_printf_float" not in names_in('double x; int main(void) { printf("%d", (int)x); }')


def test_printing_the_longest_double_takes_at_most_3_kb():
    source = '#include <stdio.h>\nint main(void) { printf("%.1074f", 0x1.fffffffffffffp-1022); }'
    run = run_c(source, "-O2", "-Wl,--local-size=3072")
    assert (run.status, run.stdout) == (0, f"{float.fromhex('0x1.fffffffffffffp-1022'):.1074f}")


@pytest.mark.parametrize("generation", GENERATIONS)
def test_simtrax_shows_whole_lines(generation):
    source = r"""
    #include <stdio.h>
    int main(void) { printf("%s", "a"); putchar('b'); printf(" %5.1f%% %#x%%\n", 99.5, 255); printf("end"); }
    """
    assert run_simtrax(generation, build({"test.c": source})).printed == ["ab  99.5% 0xff%", "end"]


def test_threads_do_not_mix_their_lines():
    source = (
        '#include <trax.h>\nint main(void) { printf("thread "); barrier(); printf("%d\\n", GetThreadID()); }'
    )
    assert sorted(run_c(source, threads=3).stdout.splitlines()) == ["thread 0", "thread 1", "thread 2"]


def test_failed_assertion_keeps_earlier_output_and_aborts():
    run = run_c(
        '#include <assert.h>\n#include <stdio.h>\nint main(void) { printf("so far"); assert(1 > 2); }'
    )
    assert (run.status, run.stdout) == (134, "so far")
    assert run.stderr.startswith("test.c:3: main: Assertion `1 > 2' failed.\n")


def test_long_is_read_within_32_bits():
    source = """
    #include <errno.h>
    #include <limits.h>
    #include <stdlib.h>
    int main(void)
    {
        if (strtol("-2147483648", 0, 0) != LONG_MIN || strtoul("-1", 0, 0) != ULONG_MAX || errno)
            return 1;
        return strtol("2147483648", 0, 0) != LONG_MAX || strtoul("4294967296", 0, 0) != ULONG_MAX
            || errno != ERANGE;
    }
    """
    assert run_c(source).status == 0


HEAP = r"""
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int fill_and_free(void)
{
    int count = 0;
    void **list = NULL;
    for (void **node; (node = malloc(60)); list = node, count++)
        *node = list;
    printf("%.1f\n", 0.5); /* there is still room for the deepest calls */
    for (void **next; list; list = next)
        next = *list, free(list);
    return count;
}

int main(void)
{
    int capacity = fill_and_free(), sizes[16] = {0};
    unsigned char *blocks[16] = {0};
    assert(capacity > 150 && !malloc(-1) && !calloc(0x10000, 0x10001) && !aligned_alloc(3, 8));
    for (int step = 0; step < 400; step++) {
        int i = rand() % 16, size = 1 + rand() % 90, action = rand() % 4;
        if (action == 0)
            assert(!realloc(blocks[i], 1 << 20)), blocks[i] = realloc(blocks[i], size);
        for (int k = 0; k < sizes[i] && k < size; k++)
            assert(blocks[i][k] == i + 1);
        if (action) {
            free(blocks[i]);
            blocks[i] = action == 1 ? malloc(size) : action == 2 ? calloc(size, 1) : aligned_alloc(64, size);
        }
        assert(blocks[i] && (uintptr_t)blocks[i] % (action == 3 ? 64 : 8) == 0);
        assert(action != 2 || !blocks[i][size - 1]);
        memset(blocks[i], i + 1, sizes[i] = size);
    }
    for (int i = 0; i < 16; i++)
        free(blocks[i]);
    return fill_and_free() != capacity;
}
"""


def test_heap_keeps_contents_runs_out_safely_and_is_whole_again():
    run = run_image(build({"heap.c": HEAP}, "-O1", "-fno-builtin"))
    assert (run.status, run.stdout, run.stderr) == (0, "0.5\n0.5\n", "")


@pytest.mark.parametrize("generation", GENERATIONS)
def test_both_simtraxes_count_the_materials(generation, tmp_path):
    files = {
        "a.obj": "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n#\n",
        "a.mtl": "newmtl a\nnewmtl b\nKd 1 1 1\n\n#\n",
    }
    for name, text in (files | {"a.view": VIEW, "a.light": LIGHT}).items():
        (tmp_path / name).write_text(text)
    scene = (
        "--model",
        tmp_path / "a.obj",
        "--view-file",
        tmp_path / "a.view",
        "--light-file",
        tmp_path / "a.light",
    )
    image = build({"test.c": "#include <trax.h>\nint main(void) { trax_printi(GetNumMaterials()); }"})
    assert run_simtrax(generation, image, *scene).values == [3]


def test_binary_numbers():
    run = run_c('#include <stdio.h>\nint main(void) { printf("%#b %llb %d", 5, -1ll, 7); }', "-w")
    assert run.stdout == f"0b101 {2**64 - 1:b} 7"


def test_a_float_conversion_without_its_formatter_is_a_fault():
    run = run_c('#include <stdio.h>\nint main(void) { printf("%f", 1ll); }', "-w")
    assert (run.status, run.stdout) == (134, "")
