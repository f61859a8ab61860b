"""Vectors on a machine whose registers hold them."""

import re
import shutil

import pytest

from tests.bench.suite import benchmarks
from tests.harness.commands import trax
from tests.harness.machine_code import values
from tests.harness.programs import build, run_image
from tests.tools.vectors import disagreements

TYPES = "#include <msa.h>\ntypedef float v8f32 __attribute__((vector_size(32)));\n"


def mnemonics(source, tmp_path):
    (tmp_path / "test.c").write_text(TYPES + source)
    text = trax("cc", "-O2", "-march=trax2016", "-S", "-o-", "test.c", cwd=tmp_path).check().stdout
    return re.findall(r"(?m)^\t(\w+)", text)


@pytest.mark.skipif(not shutil.which("g++"), reason="g++ gives the expected values")
@pytest.mark.parametrize(("first", "flags"), [(0, "-O2"), (4, "-O2 -mnum-regs=36"), (8, "-O0")])
def test_random_programs(first, flags):
    assert disagreements(range(first, first + 3), flags, verify=True) == []


@pytest.mark.parametrize("benchmark", benchmarks(listing="vectors"), ids=lambda each: each.name)
def test_programs_are_exact_in_half_the_cycles(benchmark, tmp_path):
    rendering = benchmark.render(benchmark.build(tmp_path / "program", "-O2", "-march=trax2016"), cycles=True)
    assert benchmark.is_exact(rendering)
    assert rendering.cycles < benchmark.reference["scalar_cycles_1"] / 2


def test_eight_lanes_are_two_registers(tmp_path):
    found = mnemonics("void f(v8f32 *v) { v[0] = v[1] * v[2]; }", tmp_path)
    assert [found.count(each) for each in ("ld_w", "fmul_w", "st_w")] == [4, 2, 2]


def test_lanes_that_are_used_singly_stay_scalar(tmp_path):
    found = mnemonics("float f(float a, float b) { v4f32 v = {a, b, a, 1}; v *= v; return v[1]; }", tmp_path)
    assert found.count("FPMUL") == 1 and not [each for each in found if each.endswith(("_w", "_v"))]


@pytest.mark.parametrize("linkage", ["static", "extern"])
def test_a_function_of_this_file_takes_and_gives_whole_vectors(linkage, tmp_path):
    source = """
        typedef struct { v4f32 x, y; } pair;
        LINKAGE __attribute__((noinline)) pair turn(pair p, v4f32 s) { return (pair){p.y * s, p.x / s}; }
        void f(pair *p, v4f32 *s) { p[1] = turn(turn(p[0], s[0]), s[1]); }"""
    assert "fdiv_w fmul_w rtsd" in " ".join(mnemonics(source.replace("LINKAGE", linkage), tmp_path))


@pytest.mark.parametrize(
    "body",
    [
        "pair q = *p; while (n--) q = turn(q, *s); *p = q;",
        "for (int i = 0; i < n; i++) p[i + 1] = turn(p[i], s[i]);",
        "p[1] = turn(turn(p[0], (v4f32){1, 2, 3, 5}), (v4f32){1, 2, 3, 5});",
    ],
)
def test_vectors_that_only_pass_through_calls_are_never_taken_apart(body, tmp_path):
    source = """
        typedef struct { v4f32 x, y; } pair;
        static __attribute__((noinline)) pair turn(pair p, v4f32 s) { return (pair){p.y * s, p.x / s}; }
        void f(pair *p, v4f32 *s, int n) { BODY }"""
    assert {"insert_w", "copy_s_w"}.isdisjoint(mnemonics(source.replace("BODY", body), tmp_path))


@pytest.mark.parametrize("machine", ["trax", "trax2016"])
def test_the_functions_of_mips(machine):
    source = """
        #include <msa.h>
        #include <trax.h>
        volatile int three = 3;
        static void show(v4i32 v) { for (int i = 0; i < 4; i++) trax_printi(v[i]); }
        int main(void) {
            v4i32 a = __builtin_msa_insert_w((v4i32){1, -7, 255, 0}, 3, three);
            v4i32 b = __builtin_msa_fill_w(three);
            v4f32 x = __builtin_msa_ffint_s_w(a), y = __builtin_msa_ffint_s_w(b);
            show(__builtin_msa_pcnt_w(a));
            show(__builtin_msa_bsel_v(__builtin_msa_fclt_w(x, y), a, b));
            show(__builtin_msa_msubv_w(a, b, __builtin_msa_mod_s_w(a, b)));
            show(__builtin_convertvector(__builtin_msa_fmsub_w(x, y, y), v4i32));
        }"""
    run = run_image(build({"test.c": source}, "-O2", f"-march={machine}"))
    assert values(run.stdout) == [1, 30, 8, 2, 3, 3, 255, 3, -2, -4, 255, 3, -8, -16, 246, -6]


def test_a_machine_file_may_extend_this_machine(tmp_path):
    (tmp_path / "twice.c").write_text("int twice(int x) { return x + x; }")
    (tmp_path / "own.toml").write_text(
        'base = "trax2016"\nsource = "twice.c"\n[instructions.TWICE]\nfunction = "twice"\nunit = "INTADD"\n'
    )
    (tmp_path / "test.c").write_text(
        TYPES + "int twice(int); v4i32 a = {1, 2, 3, 4}, b;"
        "int main(void) { b = a * a + a; return twice(*(volatile int *)&b); }"
    )
    trax("cc", "-O2", "-march=own.toml", "test.c", "-o", "program", cwd=tmp_path).check()
    listing = trax("objdump", "-d", "program", cwd=tmp_path).check().stdout
    assert "TWICE" in listing and "mulv_w" in listing
    assert trax("sim", "program", cwd=tmp_path).status == 4


@pytest.mark.skipif(not shutil.which("g++"), reason="g++ gives the expected values")
def test_a_tail_call_spares_vectors_in_registers_that_the_epilogue_restores():
    assert disagreements([184], "-O2 -mnum-regs=36") == []
