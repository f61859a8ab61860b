"""Loading passes of one's own, controlling ours, and evaluating IR."""

import re

import pytest

from tests.harness.commands import ROOT, trax
from tests.harness.programs import load_image, run_c, run_image
from toolchain import passes
from toolchain.driver.pipelines import all_passes, backend_passes

SOURCE = """
static int square(int x) { return x * x; }
volatile int limit = 5;
int sum(int n) { int total = 0; for (int i = 0; i < n; i++) total += i % 3 ? square(i) : -i; return total; }
float third(float x) { return x / 3; }
int main(void) { return sum(limit); }
"""
SUM_OF_5 = 1 + 4 - 3 + 16
HEAD = "from toolchain.passes import *\n"
ANNOUNCE = HEAD + "@{}_pass('mine', after={!r})\ndef mine(it):\n    print(getattr(it, 'name', 'module'))\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.c").write_text(SOURCE)
    return tmp_path


@pytest.mark.parametrize(
    ("after", "flags"), [(None, "-O0"), ("unroll", "-O0"), ("simplify", "-O2"), ("prune", "-O2 -flto")]
)
@pytest.mark.parametrize("kind", ["function", "module"])
def test_a_pass_runs_once_on_each_subject(folder, kind, after, flags):
    (folder / "p.py").write_text(ANNOUNCE.format(kind, after))
    seen = trax("cc", *flags.split(), "--load-pass", "p.py", "a.c").check().stdout.split()
    assert len(seen) == len(set(seen)) and ("main" if kind == "function" else "module") in seen
    assert run_image(load_image("a.out")).status == SUM_OF_5


def test_a_pass_runs_right_after_its_anchor(folder):
    (folder / "p.py").write_text(ANNOUNCE.format("function", "promote"))
    shown = trax("cc", "-O2", "--load-pass=p.py", "--print-after=all", "-c", "a.c").check().stderr
    names = re.findall(r"^; after (\S+)", shown, re.MULTILINE)
    assert names[names.index("promote") + 1] == "mine"


def test_the_linker_loads_passes_only_for_ir(folder):
    (folder / "p.py").write_text(ANNOUNCE.format("module", None))
    assert "run in the link" in trax("cc", "-flto", "--load-pass", "p.py", "-c", "a.c").check().stderr
    assert trax("ld", "--load-pass", "p.py", "a.o").check().stdout == "module\n"
    trax("cc", "-c", "a.c").check()
    assert "compile with -flto" in trax("ld", "--load-pass", "p.py", "a.o").refusal()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def f(:\n", r"p.py:1: error: cannot load p.py: SyntaxError"),
        ("x = 1\n", "defines no pass"),
        ("import sys\nsys.exit(0)\n", r"p.py:2: error: cannot load p.py: SystemExit"),
        (HEAD + "p = function_pass('gvn')(print)\n", "already a pass called 'gvn'"),
        (
            HEAD + "p = function_pass('p', after='unrol')(print)\n",
            "cannot run after 'unrol'.*did you mean 'unroll'",
        ),
        (HEAD + "p = function_pass('p', after='schedule')(print)\n", "cannot run after 'schedule'"),
        (
            HEAD + "def g(): return 1 / 0\n@function_pass('p')\ndef p(f): g()\n",
            r"(?s)p.py:2: error: pass 'p' failed on '\w+': ZeroDivisionError.*p.py:4: note: in p.*in g",
        ),
        (HEAD + "@function_pass('p')\ndef p(f): f.entry.terminator.erase()\n", "pass 'p' left invalid code"),
    ],
)
def test_a_bad_file_is_the_users_error(folder, text, message):
    (folder / "p.py").write_text(text)
    assert re.search(message, trax("cc", "--load-pass", "p.py", "-c", "a.c").refusal())
    assert not (folder / "a.o").exists()


def test_the_page_lists_every_public_name():
    page = (ROOT / "docs" / "passes.md").read_text().partition("## The names")[2]
    rows = re.findall(r"(?m)^\| (`.*?) \| (.*) \|$", page)
    assert {name for first, _ in rows for name in re.findall(r"`(\w+)", first)} == set(passes.__all__)


OPTIONAL = [name for name, row in (all_passes() | backend_passes()).items() if not row.is_required]


def test_any_optional_pass_can_be_disabled():
    for names in (*OPTIONAL, ",".join(OPTIONAL)):
        assert run_c(SOURCE, "-O2", f"--disable-pass={names}").status == SUM_OF_5, names


def test_a_disabled_pass_does_not_run(folder):
    assert "square" in trax("cc", "-O2", "--disable-pass=inline", "-S", "a.c", "-o", "-").check().stdout
    assert not trax("cc", "-O2", "--disable-pass=gvn", "--print-before=gvn", "-c", "a.c").check().stderr


@pytest.mark.parametrize("name", ["soft-float", "allocate", "add-waits"])
def test_a_required_pass_cannot_be(folder, name):
    assert "cannot disable" in trax("cc", f"--disable-pass={name}", "-c", "a.c").refusal()


def test_stopping_after_each_stage(folder):
    def stopped(name, *flags):
        return trax("cc", "-O2", *flags, f"--stop-after={name}", "a.c").check().stdout

    assert "alloca" in stopped("cfg")
    assert "alloca" not in stopped("promote") and "call i32 @square" in stopped("promote")
    assert "@__divsf3" in stopped("soft-float", "-msoft-float")
    assert "function @sum" in stopped("lower-selects")
    assert re.search(r"%\d+ = FPDIV", stopped("select")) and re.search(r"r\d+ = FPDIV", stopped("frame"))
    (folder / "a.tir").write_text(stopped("promote"))
    assert "code @sum" in trax("llc", "a.tir", "--stop-after=schedule").check().stdout
    assert "trax-opt" in trax("llc", "a.tir", "--stop-after=unroll").refusal()


def test_what_was_inlined_and_why_not(folder):
    (folder / "b.c").write_text(SOURCE + "int down(int n) { return n ? 1 + down(n / 2) * n : 0; }\n")
    said = trax("cc", "-O2", "-fopt-info", "-c", "b.c").check().stderr
    assert re.search(r"b.c:4:\d+: optimized: inlined 'square' into 'sum'", said)
    assert re.search(r"b.c:7:\d+: missed: did not inline 'down' into 'down': it is recursive", said)
    assert not trax("cc", "-O2", "-fopt-info-inline-missed=log", "-c", "b.c").check().stderr
    assert "optimized" not in (folder / "log").read_text() and "'down'" in (folder / "log").read_text()


def test_running_ir(folder):
    trax("cc", "-O2", "--emit-ir", "a.c").check()
    calls = ("--run", "sum(5)", "--run", "third(1)", "--run", "sum(-1)", "--run", "main()")
    assert trax("opt", "a.tir", *calls).check().stdout.split() == [str(SUM_OF_5), "0.33333334", "0", "18"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("ratio(1, 0)", "division by zero"),
        ("ratio(1)", r"'ratio' takes \(i32, i32\)"),
        ("ratio(1, 2, 3)", "'ratio' takes"),
        ("ratio(1, x)", "expected"),
        ("ration(1, 2)", "did you mean 'ratio'"),
        ("ratio", "takes a call"),
        ("greet()", "'puts' is not defined"),
    ],
)
def test_a_call_that_cannot_be_run(folder, call, message):
    source = (
        'int puts(const char *); int ratio(int a, int b) { return a / b; } void greet(void) { puts("hi"); }'
    )
    (folder / "b.c").write_text(source)
    trax("cc", "--emit-ir", "b.c").check()
    assert re.search(message, trax("opt", "b.tir", "--run", call).refusal())


def test_at_O0_a_programs_own_routine_sees_each_double_product():
    source = """
        static int products;
        double __muldf3(double a, double b) { return products++, a; }
        int main(void) { float x = 3; x = x * 2.0; x = (double)x * x; return products; }"""
    assert run_c(source, "-O0").status == 2
