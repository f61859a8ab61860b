"""`#pragma omp simd`."""

import shutil

import pytest

from tests.bench.suite import Benchmark
from tests.harness.commands import require, trax
from tests.harness.machine_code import values
from tests.harness.programs import load_image, run_image
from tests.harness.random_vectors import PRELUDE, printed_with_gcc
from tests.tools.vectors import disagreements
from toolchain.opt.simd import costs

FLAGS = ("-O2", "-march=trax2016")
HEAD = "#include <math.h>\n#include <trax.h>\nint g, a[64], b[64]; float x[64]; void other(int);\n"


def compiled(body, tmp_path, *flags, clauses=""):
    loop = f"\n#pragma omp simd {clauses}\n{body}"
    source = f"{HEAD}float f(int n) {{ float s = 0; int t = 0; {loop} return s + t; }}"
    (tmp_path / "test.c").write_text(source)
    return trax("cc", *FLAGS, *flags, "-S", "-o-", "test.c", cwd=tmp_path)


@pytest.mark.skipif(not shutil.which("g++"), reason="g++ gives the expected values")
def test_random_loops(monkeypatch):
    monkeypatch.setattr(costs, "check", lambda divergence: None)
    assert disagreements(range(4), "-O2", verify=True, kind="simd") == []


@pytest.mark.parametrize("name", ["simd_mandelbrot", "simd_spheres"])
def test_a_scalar_program_gets_packets_and_keeps_every_bit(name, tmp_path):
    benchmark = Benchmark(name, {"width": 23, "height": 17, "scene": False})
    packets, scalar = (
        benchmark.render(benchmark.build(tmp_path / "program", *FLAGS, "-Werror", flag), cycles=True)
        for flag in ("-USCALAR", "-DSCALAR")
    )
    assert packets.framebuffer == scalar.framebuffer
    assert packets.cycles < 0.75 * scalar.cycles


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("for (int i = 0; i < n; i++) other(i);", "it calls 'other'"),
        ("for (int i = 0; i < n; i++) x[i] = trax_rand();", "it uses 'rand'"),
        ("for (int i = 0; i < n; i++) { if (a[i]) break; b[i] = 1; }", "another way out"),
        ("for (int i = 1; i < n; i *= 2) a[i] = 1;", "does not count"),
        ("for (int i = 0; i < a[i]; i++) b[i] = 1;", "fixed bound"),
        ("for (int i = 0; i < n; i++) a[i] = t = t * 3 + b[i];", "a value from the one before"),
        ("for (int i = 0; i < n; i++) if (a[i] > t) t = a[i], b[i] = 1;", "a value from the one before"),
        ("for (int i = 0; i < n; i++) if (a[i]) t = i;", "a value from the one before"),
        ("for (int i = 0; i < n; i++) a[i + 2] = a[i] * a[i];", "a value from the one before"),
        ("for (int i = 0; i < n; i += a[i]) b[i] = 1;", "does not count"),
        ("for (int i = 0; i < n; i++) s += x[i];", "a 'reduction' clause"),
        ("for (int i = 0; i < n; i++) g = a[i];", "one place"),
        ("for (int i = 0; i < n; i++) a[b[i]]++;", "that the trips share"),
        ("for (int i = 0; i < n; i++) x[i] = sinf(cosf(x[i]));", "would not pay"),
        ("while (n--) a[n] = 1;", "no 'for' follows"),
    ],
)
def test_a_warning_says_why_a_loop_stays_scalar(body, reason, tmp_path):
    done = compiled(body, tmp_path).check()
    assert reason in done.stderr and "[-Wopenmp-simd]" in done.stderr and "ld_w" not in done.stdout


def test_the_warning_follows_the_flags(tmp_path):
    body = "for (int i = 0; i < n; i++) other(i);"
    assert compiled(body, tmp_path, "-Wno-openmp-simd", "-fopenmp-simd").check().stderr == ""
    assert compiled(body, tmp_path, "-Werror").status == 1
    assert "at least 4" in compiled(body, tmp_path, clauses="safelen(2)").stderr


def test_a_clause_lets_floats_be_summed_in_lanes(tmp_path):
    done = compiled("for (int i = 0; i < n; i++) s += x[i];", tmp_path, clauses="reduction(+: s)").check()
    assert done.stderr == "" and "fadd_w" in done.stdout


@pytest.mark.parametrize(
    "body",
    [
        "for (int i = 0; i < n; i++) if (a[i] * b[i] > t) t = a[i] * b[i];",
        "for (int i = 0; i < n; i++) s = x[i] * x[i] <= s ? x[i] * x[i] : s;",
        "for (int i = 0; i < n; i++) if (x[i] * x[i] > 2) t = 1;",
        "for (int y = 0; y < n; y++) for (int i = 0; i < g; i++) x[y * g + i] *= 1.f / y / i / y;",
        "for (int i = 0; i < n; i += g) t += i * i * i * i * i * i;",
    ],
)
def test_extremes_flags_and_steps_known_at_run_time_are_widened(body, tmp_path):
    done = compiled(body, tmp_path, "-Werror", "-fopt-info-vec", clauses="reduction(min: s)").check()
    assert "four trips at once" in done.stderr


def test_the_default_machine_says_which_flag_the_pragma_needs(tmp_path):
    done = compiled("for (int i = 0; i < n; i++) a[i] = 1;", tmp_path, "-march=trax").check()
    assert "needs -march=trax2016 [-Wopenmp-simd]" in done.stderr


@pytest.mark.parametrize(
    ("clause", "is_widened"), [("\\\n reduction(+: s)", True), ("// reduction(+: s)", False), ("", False)]
)
def test_cxx_reorders_floats_only_with_a_clause(clause, is_widened, tmp_path):
    require("clang")
    loop = f"#pragma omp simd {clause}\nfor (int i = 0; i < n; i++) s += x[i];"
    (tmp_path / "test.cpp").write_text(f"float f(int n, float *x) {{ float s = 0;\n{loop} return s; }}")
    assert (
        "fadd_w" in trax("c++", *FLAGS, "-S", "-o-", "test.cpp", cwd=tmp_path).check().stdout
    ) == is_widened


def test_in_cxx(tmp_path):
    require("clang")
    (tmp_path / "test.cpp").write_text("""
        #include <trax.hpp>
        struct Steps {
            int limit;
            int from(int n) const { int k = 0; while (n < limit) n *= 3, k++; return k; }
        };
        int counts[11];
        volatile int limit = 30;
        int main() {
            const Steps steps{limit};
        #pragma omp simd
            for (int i = 0; i < 11; i++) counts[i] = steps.from(i + 1);
            for (int count : counts) trax_printi(count);
        }""")
    done = trax("c++", *FLAGS, "-fopt-info-vec", "test.cpp", "-o", "program", cwd=tmp_path).check()
    assert "four trips at once" in done.stderr
    assert values(run_image(load_image(tmp_path / "program")).stdout) == [4, 3, 3, 2, 2, 2, 2, 2, 2, 1, 1]


LIFETIMES = {
    # Only the loop names the array, yet it must last from one run of the loop to the next.
    "outlives-the-loop": """
        int sums[16];
        for (int pass = 0; pass < 3; pass++) {
            #pragma omp simd
            for (int i = pass; i < n; i++) out[i] = sums[i] = (pass ? sums[i] * 3 : 0) + i * i;
        }""",
    # Both large arrays may be given one slot.
    "shares-a-slot": """
        { int before[40]; fill(before); out[15] = before[n]; }
        #pragma omp simd
        for (int i = 0; i < n; i++) {
            int own[40];
            own[i] = i * i, own[i + 1] = -i, own[i + 2] = 7;
            out[i] = own[i + (out[i] + i) % 3];
        }""",
    "private-clause": """
        int pair[2];
        #pragma omp simd private(pair)
        for (int i = 0; i < n; i++) { pair[0] = i * i, pair[1] = -i; out[i] = pair[(out[i] + i) & 1]; }""",
    "impossible-default": """
        #pragma omp simd
        for (int i = 0; i < n; i++)
            switch (i % 3) {
            case 0: out[i] = i * i; break;
            case 1: out[i] = -i; break;
            case 2: out[i] = 7 * i; break;
            default: __builtin_unreachable();
            }""",
}


@pytest.mark.parametrize("suffix", ["c", "cpp"])
def test_trips_share_an_array_only_if_it_is_declared_outside(suffix, tmp_path, monkeypatch):
    require("g++"), require("clang")
    monkeypatch.setattr(costs, "check", lambda divergence: None)
    source = f"{PRELUDE} int out[16]; APART void fill(int *to) {{ for (int i = 0; i < 40; i++) to[i] = i; }}"
    for number, body in enumerate(LIFETIMES.values()):
        source += (
            f"APART void f{number}(int n) {{ {body} for (int i = 0; i < 16; i++) trax_printi(out[i]); }}"
        )
    source += f"int main(void) {{ {''.join(f'f{n}(14);' for n in range(len(LIFETIMES)))} }}"
    (tmp_path / f"test.{suffix}").write_text(source)
    done = trax("cc", *FLAGS, "-Werror", "-fopt-info-vec", f"test.{suffix}", "-o", "program", cwd=tmp_path)
    assert done.check().stderr.count("four trips at once") == len(LIFETIMES)
    assert "'_Z" not in done.stderr
    assert values(run_image(load_image(tmp_path / "program")).stdout) == printed_with_gcc(source)


@pytest.mark.parametrize("suffix", ["c", "cpp"])
def test_a_loop_whose_trips_may_meet_stays_scalar(suffix, tmp_path):
    require("clang")
    loop = "#pragma omp simd\nfor (int i = 0; i < n; i++) {\n#pragma omp atomic\ncounts[i * i & 7] += i; }"
    (tmp_path / f"test.{suffix}").write_text(f"void f(int n, int *counts) {{\n{loop} }}")
    done = trax("cc", *FLAGS, "-S", "-o-", f"test.{suffix}", cwd=tmp_path).check()
    assert "'omp atomic' are not supported [-Wopenmp-simd]" in done.stderr
