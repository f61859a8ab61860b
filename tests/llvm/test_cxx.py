"""C++ from its source to its run: the driver, the headers, the support routines and the linker."""

from pathlib import Path

import pytest

from tests.harness.clang import CLANGS
from tests.harness.commands import ROOT, require, trax
from tests.harness.programs import build, load_image, run_image

PROGRAMS = Path(__file__).with_name("programs")
HEADERS = sorted(path.name for path in (ROOT / "libtrax" / "include" / "c++").iterdir() if path.is_file())
# The programs check themselves, and pass under g++ too. This is what g++'s build prints.
PRINTED = {
    "lifetimes.cc": "+early +first +second +local +thread +heap -heap +element +element -element -element "
    "+placed -placed -thread atexit -local -second -first -early "
}
each_level = pytest.mark.parametrize("level", ["-O0", "-O2"])


@pytest.fixture(params=CLANGS)
def each_clang(request, monkeypatch):
    monkeypatch.setenv("TRAX_CLANG", require(request.param))


@pytest.fixture
def cxx(tmp_path, monkeypatch):
    """Runs trax-c++ on a source, which is a.cc."""
    monkeypatch.setenv("TRAX_CLANG", require("clang"))

    def run(source, *flags):
        (tmp_path / "a.cc").write_text(source)
        return trax("c++", "a.cc", *flags, cwd=tmp_path)

    return run


@each_level
@pytest.mark.parametrize("path", sorted(PROGRAMS.glob("*.cc")), ids=lambda path: path.name)
def test_program(each_clang, path, level):
    run = run_image(build({path.name: path.read_text()}, level))
    assert (run.status, run.stdout) == (0, PRINTED.get(path.name, "")), run.stderr


@each_level
def test_c_and_cxx_pass_each_other_structs(each_clang, level):
    text = (PROGRAMS / "calls.h").read_text()
    run = run_image(build({"one.c": text, "other.cc": text}, level))
    assert run.status == 0, run.stderr


@pytest.mark.parametrize("standard", ["c++98", "gnu++14", "c++20"])
@pytest.mark.parametrize("step", [1, -1])
def test_headers_combine_in_any_order(each_clang, tmp_path, standard, step):
    lines = [f"#include <{name}>" for name in ["trax.hpp", *HEADERS][::step]]
    uses = 'float f(int at) { return sqrt(min(loadf(at), fabs(-2.0f))) + printf("\\n") + barrier(); }'
    sizes = "typedef char sizes[sizeof sqrt(1.0f) == 4 && sizeof sqrt(1.0) == 8 ? 1 : -1];"
    (tmp_path / "a.cc").write_text("\n".join([*lines, "using namespace std;", uses, sizes, ""]))
    assert trax("c++", f"-std={standard}", "-Wall", "-fsyntax-only", tmp_path / "a.cc") == (0, "", "")


OLD_PROGRAM = """
#include "trax.hpp"
float sqrt(float x) { return 1 / invsqrt(x); }
float pow(float x, int n) { return n ? x * pow(x, n - 1) : 1; }
float index, y1;
int forgets_to_return(int n) { y1 = n; }
void trax_main()
{
    register int three = 3;
    float narrowed[] = {three, 0.1};
    forgets_to_return(16);
    printf("%d", (int)(pow(narrowed[0], 2) + sqrt(y1)));
}
"""


def test_an_old_program_builds_unchanged(each_clang):
    assert run_image(build({"old.cc": OLD_PROGRAM}, "-O2")).stdout == "13"


SHARED = """
struct Base { virtual int next() { static int calls; return ++calls; } };
template <class T> T &single() { static T object; return object; }
"""


@pytest.mark.parametrize("flags", ["-O0", "-O2 -flto"])
def test_files_share_one_copy_of_what_headers_define(each_clang, flags):
    files = {
        "a.cc": SHARED + "Base *other() { single<Base>().next(); return &single<Base>(); }",
        "b.cc": SHARED
        + "Base *other(); int main() { return other() == &single<Base>() ? Base().next() : 0; }",
    }
    assert run_image(build(files, *flags.split())).status == 2


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("struct A { A() { g(); } void g() { f(); } virtual void f() = 0; }; struct : A { void f() {} } b;",
         "pure virtual"),
        ('int never = sizeof 0 ? throw "text" : 0;', "throwing an exception"),
        ("char *block = new char[1 << 20];", "out of memory"),
    ],
)  # fmt: skip
def test_a_fault_aborts_with_its_reason(cxx, tmp_path, source, words):
    cxx(source + "int main() {}").check()
    run = run_image(load_image(tmp_path / "a.out"))
    assert run.status == 134 and words in run.stderr


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("int main()\n{\n    return missing;\n}", "a.cc:3:12: error: use of undeclared identifier 'missing'"),
        ("int main() { try { throw 1; } catch (int) {} }", "1:14: error: cannot use 'try'"),
        ('int main()\n{\n    asm("nope");\n}', "a.cc:3:5: error: in this 'asm'"),
        ('#include "A.cc"', "did you mean 'a.cc'?"),
    ],
)
def test_a_refusal_is_in_the_sources_terms(cxx, tmp_path, source, words):
    assert words in cxx(source).refusal()
    assert not (tmp_path / "a.out").exists()


def test_the_linker_shows_readable_names(cxx):
    require("c++filt")
    assert "'Ray::at(float)'" in cxx("struct Ray { int at(float); }; int main() { Ray().at(1); }").refusal()


def test_flags_reach_clang(cxx, tmp_path):
    unused = "void f() { int unused; }"
    assert cxx(unused, "-c").stderr == ""
    assert "unused variable" in cxx(unused, "-c", "-Wall", "-Werror", "-Wlogical-op").refusal()
    assert cxx("int f() {}", "-c", "-w") == (0, "", "")
    assert cxx("__cplusplus SIZE TRAX", "-E", "-P", "-std=c++17", "-DSIZE=9", "-DTRAX=1").stdout.split() == [
        "201703L", "9", "1",
    ]  # fmt: skip

    (tmp_path / "my scene.h").write_text("#include <cmath>\n")
    cxx('#include "my scene.h"', "-c", "-MMD").check()
    assert (tmp_path / "a.d").read_text().replace("\\\n", "").split() == ["a.o:", "a.cc", "my\\", "scene.h"]


def test_simtraxs_header_is_passed_over_with_a_warning(cxx, tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("trax.hpp", "trax_trax.hpp"):
        (tmp_path / "old" / name).write_text("#error not this one\n")
    assert "warning: drop '-Iold'" in cxx('#include "trax.hpp"', "-c", "-Iold").check().stderr


@pytest.mark.parametrize("variable", ["PATH", "TRAX_CLANG"])
def test_without_clang_the_error_says_how_to_get_it(variable, tmp_path, monkeypatch):
    monkeypatch.delenv("TRAX_CLANG", raising=False)
    monkeypatch.setenv(variable, str(tmp_path / "nowhere"))
    (tmp_path / "a.cc").write_text("int main() {}")
    assert "apt install clang" in trax("cc", "a.cc", cwd=tmp_path).refusal()
