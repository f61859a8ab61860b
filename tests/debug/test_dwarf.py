"""What -g writes: that it is standard, changes no code, survives every stage, and agrees with gdb."""

import base64
import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness.commands import ROOT, require, trax
from tests.harness.debugger import KINDS, ask_gdb, compare, debug, differences_made_by_g, values
from tests.harness.programs import build, load_image
from tests.harness.simtrax import find_simtrax, simtrax_command
from toolchain.objects.image_file import write_image

SAMPLE = Path(__file__).with_name("sample.c")
SHAPES = Path(__file__).with_name("shapes.c")
CXX_SHAPES = SHAPES.with_suffix(".cc")


@pytest.mark.parametrize("level", "02")
def test_the_code_is_the_same_without_it(samples, level):
    plain, described = build({"sample.c": SAMPLE.read_text()}, f"-O{level}"), load_image(samples[level])
    assert (plain.code, plain.data) == (described.code, described.data)


def assert_is_standard(program):
    subprocess.run([require("llvm-dwarfdump"), "--verify", program], capture_output=True, check=True)
    done = subprocess.run([require("readelf"), "--debug-dump", program], capture_output=True, text=True)
    assert not done.stderr and "DW_TAG_formal_parameter" in done.stdout and "DW_CFA_def_cfa" in done.stdout


@pytest.mark.parametrize("level", "02")
def test_other_tools_accept_it(samples, level):
    assert_is_standard(samples[level])


@pytest.mark.parametrize("level", "02")
def test_the_stages_give_the_driver_s_bytes(samples, level, tmp_path):
    shutil.copy(SAMPLE, tmp_path)
    for line in (
        f"cc -g -O{level} --emit-ir sample.c -o a.tir",
        "opt a.tir -o b.tir",
        "llc b.tir -o b.s",
        "as b.s -o b.o",
        "cc b.o -o staged",
    ):
        trax(*line.split(), cwd=tmp_path).check()
    assert (tmp_path / "staged").read_bytes() == samples[level].read_bytes()


def test_files_may_share_names_and_be_linked_as_one(tmp_path):
    helper = "static int own = {0};\n__attribute__((noinline)) static int get(int n) {{ return own += n; }}\n"
    (tmp_path / "a.c").write_text(helper.format(1) + "int f(int);\nint main(void) { return get(f(2)); }")
    (tmp_path / "b.c").write_text(helper.format(20) + "int f(int n) { return get(n); }")
    for flags in ([], ["-flto"]):
        trax("cc", "-g", *flags, "a.c", "b.c", "-o", "program", cwd=tmp_path).check()
        done = debug(tmp_path / "program", "b get", "r", "p own + n", "c", "p n")
        assert re.findall(r"\$\d = (.*)", done.stdout) == ["22", "22"]


def test_values_are_those_that_gdb_shows(samples, tmp_path):
    host = shlex.split(trax("cc", "--print-host-flags").check().stdout)
    subprocess.run([require("gcc"), "-g", SAMPLE, *host, "-o", tmp_path / "native"], check=True)
    expected = ask_gdb(tmp_path / "native", [f"sample.c:{line}" for line in (17, 24, 25, 31, 42, 45, 46, 47)])
    counts, differences = compare(load_image(samples["0"]), expected)
    assert not differences and counts["stops"] == 8 and not [key for key in counts if "missing" in key]
    assert not compare(load_image(samples["2"]), expected)[1]


@pytest.mark.parametrize(("source", "compiler"), [(SHAPES, "gcc"), (CXX_SHAPES, "clang++")], ids=["C", "C++"])
def test_no_value_is_wrong_and_many_outlast_the_optimiser(source, compiler, built, tmp_path):
    subprocess.run([require(compiler), "-gdwarf-4", source, "-o", tmp_path / "native"], check=True)
    lines = enumerate(source.read_text().splitlines(), 1)
    places = [f"{source.name}:{number}" for number, line in lines if line.endswith("// stop")]
    expected = ask_gdb(tmp_path / "native", places, visits=5)
    for level, least_share in (("-O0", 1), ("-O2", 0.5 if source is SHAPES else 0.2)):
        program = built(source.read_text(), "-g", level, name=source.name)
        assert_is_standard(program)
        counts, differences = compare(load_image(program), expected, visits=5)
        shown, missing = (sum(counts[kind, each] for kind in KINDS) for each in ("equal", "missing"))
        assert not differences and shown >= least_share * (shown + missing) > 0
        assert level == "-O2" or counts["stops"] == sum(map(len, expected.values()))


@pytest.mark.parametrize("source", [SHAPES, CXX_SHAPES], ids=["C", "C++"])
@pytest.mark.parametrize("flags", ["-O0", "-O2 -flto", "-O3 -march=trax2016"])
def test_it_changes_no_code_and_no_stage_loses_it(source, flags, tmp_path):
    require("clang" if source is CXX_SHAPES else "gcc")
    assert not list(differences_made_by_g([source], flags.split(), tmp_path))


def test_variable_length_arrays(built):
    program = built(SHAPES.read_text(), "-g")
    done = debug(program, "b 25", "r", "p grid", "p sizeof grid", "p grid[2][1]").check()
    assert values(done) == ["{{0, 0, 0}, {3, 3, 3}, {6, 6, 6}}", "36", "6"]


def test_finish_shows_a_struct(built):
    done = debug(built(SHAPES.read_text(), "-g"), "b split", "r", "finish").check()
    assert values(done) == [f"{{low = 3, high = {3 << 33}}}"]


def test_cxx_members_references_and_names(built):
    require("clang")
    program = built(CXX_SHAPES.read_text(), "-g", name="test.cc")
    script = (
        "b use",
        "b Box::area",
        "r",
        "p count + v.x",
        "tb doubled",
        "c",
        "c",
        "p *this",
        "p size.y + id",
    )
    done = debug(program, *script, "p geo::Shape::made", "p ::total", "p geo::margin").check()
    assert "geo::Box::area (this=0x" in done.stdout and ", doubled<int> (value=0)" in done.stdout
    first, box, *others = values(done)
    assert box.endswith("id = 7}, size = {x = 2, y = 3}, solid = true, bits = 5}")
    assert (first, *others) == ("6", "10", "7", "24", "0.25")


@pytest.mark.parametrize("clang", ["clang-14", "clang-19"])
def test_a_parameter_with_a_copy_constructor_outlasts_calls(built, monkeypatch, clang):
    monkeypatch.setenv("TRAX_CLANG", shutil.which(clang) or pytest.skip(f"there is no {clang}"))
    source = """struct V { int x; V(int x) : x(x) {} V(const V &other) : x(other.x) {} };
        void (*call)() = [] {};
        void f(V v) {
            call();
            call(); }
        int main() { f(V(7)); }"""
    assert values(debug(built(source, "-g", name="test.cc"), "b 5", "r", "p v.x").check()) == ["7"]


def test_damage_gets_no_traceback(samples, tmp_path):
    image, rng = load_image(samples["0"]), random.Random(1)
    for _ in range(25):
        sections = dict(image.debugging.sections)
        name = rng.choice([".debug_info"] * 4 + [".debug_abbrev", ".debug_ranges"])
        data = bytearray(sections[name])
        data[rng.randrange(len(data))] = rng.randrange(256)
        damaged = image.debugging._replace(sections=sections | {name: bytes(data)})
        (tmp_path / "damaged").write_bytes(write_image(image._replace(debugging=damaged)))
        done = debug(tmp_path / "damaged", "b dot", "r", "bt full", "up", "p first", "p table", "p 1")
        assert done.status == 0 and "internal error" not in done.stderr


def test_an_image_of_format_version_1(tmp_path):
    fixture = ROOT / "tests" / "objects" / "fixtures" / "version1.image.base64"
    (tmp_path / "old").write_bytes(base64.b64decode(fixture.read_text()))
    assert (
        "#0  main () at sample.c:12"
        in debug(tmp_path / "old", "b sample.c:10", "r", "n", "bt").check().stdout
    )


def test_simtrax_shows_our_lines(samples, tmp_path):
    binary = find_simtrax("2016") or pytest.skip("SIMTRAX_2016 does not name a simtrax")
    shutil.copy(SAMPLE, tmp_path)
    trax("objcopy", "-O", "simtrax-2016", samples["2"], "program.s", cwd=tmp_path).check()
    assert trax("sim", "--load-assembly", "program.s", cwd=tmp_path).check().stdout.startswith("hello 14 24")

    def run(flag, commands=""):
        command = simtrax_command(binary, ("--num-regs", 128, flag))
        return subprocess.run(
            command, cwd=tmp_path, input=commands, capture_output=True, text=True, timeout=120
        ).stdout

    assert re.search(r"(?m)^main\t.*\n(.*\n)*\| mix\t", run("--profile"))
    assert re.search(r"\t1\t\d+\tsample.c\t30\n", (tmp_path / "profile.out").read_text())
    assert "30\t    counter += k;" in run("--debug", "break sample.c:30\nrun\nquit\n")
