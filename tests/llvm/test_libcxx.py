"""C++'s standard library: libc++'s headers, what we add to them, and how they are found."""

import subprocess
from pathlib import Path

import pytest

from tests.harness.clang import with_libcxx
from tests.harness.commands import require, trax
from tests.harness.programs import build, load_image, run_image
from toolchain.driver.find_clang import find_clang, find_libcxx

PROGRAMS = Path(__file__).with_name("libcxx")  # the first line of each gives its standard


@pytest.fixture
def use(monkeypatch):
    """Chooses a version of clang and libc++, or with None a clang alone."""

    def choose(version):
        variables = with_libcxx(version) if version else {"TRAX_CLANG": require("clang"), "TRAX_LIBCXX": ""}
        for name, value in variables.items():
            monkeypatch.setenv(name, value)

    return choose


@pytest.mark.parametrize(("version", "level"), [(14, "-O2"), (19, "-O0")])
@pytest.mark.parametrize("path", sorted(PROGRAMS.glob("*.cc")), ids=lambda path: path.name)
def test_a_program_prints_what_it_does_under_gcc(use, tmp_path, path, version, level):
    use(version)
    standard = path.read_text().split()[1]
    subprocess.run([require("g++"), standard, path, "-o", tmp_path / "host"], check=True)
    host = subprocess.run(tmp_path / "host", input="", capture_output=True, text=True, check=True)
    assert trax("c++", standard, level, path, "-o", tmp_path / "program").check().stderr == ""
    run = run_image(load_image(tmp_path / "program"))
    assert (run.status, run.stdout, run.stderr) == (0, host.stdout, host.stderr)


OWN_NAMES = """
#include <cmath>
#include <cstddef>
#include <cstdlib>
using namespace std;
template <class T> void swap(T &a, T &b) { T old = a; a = b; b = old; }
struct pair { int first, second; };
float fabs(float) { return 5; }
int main() { pair both = {1, 2}; swap(both.first, both.second); return both.first + fabs(1.0f); }
"""


def test_the_c_headers_bring_no_names_of_libcxx(use):
    use(19)
    assert run_image(build({"a.cc": OWN_NAMES})).status == 7


@pytest.mark.parametrize("standard", ["c++98", "c++20"])
def test_our_streams_suit_old_and_new_standards(use, tmp_path, standard):
    use(19)
    uses = "void f() { std::stringstream text; text << std::setw(2) << 1; std::cout << text.str() << 0.5; }"
    headers = "".join(f"#include <{name}>\n" for name in ("fstream", "iomanip", "iostream", "sstream"))
    (tmp_path / "a.cc").write_text(headers + uses)
    assert trax("c++", f"-std={standard}", "-Wall", "-fsyntax-only", tmp_path / "a.cc") == (0, "", "")


def test_headers_alone_cost_nothing(use):
    use(19)
    headers = "".join(f"#include <{name}>\n" for name in ("iostream", "memory", "random", "sstream"))
    with_them, without = (build({"a.cc": text + "int main() {}"}) for text in (headers, ""))
    assert (with_them.stack_limit, len(with_them.code)) == (without.stack_limit, len(without.code))


def test_what_would_throw_aborts_with_its_reason(use):
    use(19)
    run = run_image(build({"a.cc": "#include <array>\nint main() { return std::array<int, 2>().at(2); }"}))
    assert run.status == 134 and "out_of_range" in run.stderr and "array::at" in run.stderr


THROWS = """
#include <iostream>
#include <stdexcept>
struct Bad : std::out_of_range { using out_of_range::out_of_range; };
int half(int n) { return n % 2 ? throw Bad(std::to_string(n) + " is odd") : n / 2; }
int main()
{
    std::runtime_error first("first"), second = first;
    first = std::range_error("third");
    std::cout << second.what() << first.what() << half(8) << std::endl;
    return half(7) ? throw std::bad_alloc() : 0;
}
"""


@pytest.mark.parametrize("version", [14, 19])
def test_a_throw_ends_the_program_with_its_message(use, version):
    use(version)
    run = run_image(build({"a.cc": THROWS}))
    assert (run.status, run.stdout) == (134, "firstthird4\n") and run.stderr.startswith("7 is odd\n")


def test_a_file_for_output_gets_a_warning_and_does_not_open(use, tmp_path):
    use(19)
    (tmp_path / "a.cc").write_text('#include <fstream>\nint main() { return bool(std::ofstream("a") << 1); }')
    assert "warning: TRaX has no files" in trax("c++", "a.cc", cwd=tmp_path).check().stderr
    assert run_image(load_image(tmp_path / "a.out")).status == 0


NEW = """
#include <cstdint>
#include <new>
struct alignas(64) Packet { char bytes[64]; };
static int calls;
void *operator new[](std::size_t size) { calls++; return operator new(size); }
int main()
{
    Packet *packet = std::launder(new (std::nothrow) Packet);
    bool is_aligned = packet && std::uintptr_t(packet) % 64 == 0;
    operator delete(packet, std::align_val_t(64), std::nothrow);
    std::set_new_handler([] { calls++, std::set_new_handler(nullptr); });
    char *fits = new (std::nothrow) char[8], *too_large = new (std::nothrow) char[1 << 20];
    return !(is_aligned && fits && !too_large && calls == 3 && !new (std::nothrow) Packet[1 << 14]);
}
"""


@pytest.mark.parametrize("version", [None, 19])
def test_nothrow_new_keeps_the_alignment_and_calls_the_programs_own(use, version):
    use(version)
    assert run_image(build({"a.cc": NEW}, "-std=c++17")).status == 0


@pytest.mark.parametrize("header", ["vector", "iostream"])
def test_without_libcxx_the_error_says_how_to_get_it(use, tmp_path, header):
    use(None)
    (tmp_path / "a.cc").write_text(f"#include <{header}>")
    assert "apt install libc++-dev" in trax("c++", "a.cc", cwd=tmp_path).refusal()


def test_a_wrong_folder_is_refused(use, tmp_path, monkeypatch):
    use(None)
    monkeypatch.setenv("TRAX_LIBCXX", str(tmp_path))
    (tmp_path / "a.cc").write_text("")
    assert "TRAX_LIBCXX names" in trax("c++", "-c", "a.cc", cwd=tmp_path).refusal()


@pytest.mark.parametrize(("installed", "chosen"), [([], 14), ([19], 19), ([14, 19], 14)])
def test_a_clang_that_has_libcxx_is_preferred(tmp_path, monkeypatch, installed, chosen):
    for name, version in {"clang": 14, "clang-19": 19}.items():
        program = tmp_path / f"llvm-{version}/bin/clang"
        program.parent.mkdir(parents=True)
        program.touch(0o755)
        (tmp_path / name).symlink_to(program)
    for version in installed:
        (tmp_path / f"llvm-{version}/include/c++/v1").mkdir(parents=True)
        (tmp_path / f"llvm-{version}/include/c++/v1/__config").touch()
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("TRAX_CLANG", raising=False)
    monkeypatch.delenv("TRAX_LIBCXX", raising=False)
    prefix = tmp_path.resolve() / f"llvm-{chosen}"
    assert Path(find_clang()).resolve() == prefix / "bin/clang"
    assert find_libcxx(find_clang()) == (str(prefix / "include/c++/v1") if installed else None)
