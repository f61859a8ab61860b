"""The driver follows gcc's rules for flags and for the names of outputs."""

import pytest

from tests.harness.commands import entry_points, trax
from tests.harness.programs import load_image, run_image
from toolchain.cli.gcc.flags import CommandLine


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "a.c").write_text(
        '#include <stddef.h>\n#include "b.h"\nint main(void) { return B; }\n'
    )
    (tmp_path / "src" / "b.h").write_text("#ifndef B\n#define B 7\n#endif\n")
    return tmp_path


def status_of(*arguments):
    trax("cc", *arguments, "-o", "program").check()
    return run_image(load_image("program")).status


@pytest.mark.parametrize(
    ("flags", "made"),
    [
        ("", "a.out"),
        ("-c", "a.o"),
        ("-S -c", "a.s"),
        ("--emit-ir", "a.tir"),
        ("-fsyntax-only", ""),
        ("-c -MMD -fstack-usage", "a.d a.o a.su"),
        ("-c -MD -o x.y.o", "x.y.d x.y.o"),
        ("-c -MMD -MF deps", "a.o deps"),
        ("-c -Wp,-MMD,deps", "a.o deps"),
        ("-MMD -fstack-usage -oprog", "prog prog-a.su prog.d"),
        ("-MM -MF deps", "deps"),
        ("-c -save-temps", "a.o a.s"),
        ("-save-temps --output=prog", "prog prog-a.o prog-a.s"),
        ("-c -Xpreprocessor -MMD -Xassembler -al -z now", "a.d a.o"),
    ],
)
def test_outputs_are_named_as_gcc_names_them(folder, flags, made):
    trax("cc", *flags.split(), "src/a.c").check()
    assert sorted(path.name for path in folder.iterdir() if path.is_file()) == made.split()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "no input files"),
        ("missing.c", "missing.c"),
        ("-c missing.o", "missing.o"),
        ("src/a.c -o", "missing argument to '-o'"),
        ("src/a.c -fstack-usag", "did you mean '-fstack-usage'?"),
        ("src/a.c --emit-it", "did you mean '--emit-ir'?"),
        ("src/a.c -Wal", "did you mean '-Wall'?"),
        ("src/a.c -Werror=shadw", "did you mean '-Werror=shadow'?"),
        ("src/a.c -msoft-flot", "did you mean '-msoft-float'?"),
        ("src/a.c -gibberish", "unrecognized command-line option"),
        ("src/a.c -c -MMD -MF ./a.o", "two outputs"),
        ("src/a.c -Tlink.ld", "no linker scripts"),
        ("src/a.c -funsigned-char", "is not supported"),
        ("src/a.c -fno-signed-bitfields", "is not supported"),
        ("-c src/a.c -emit-llvm", "--emit-ir"),
        ("src/a.c -mnum-regs=12", "from 36 to 128"),
        ("src/a.c -Oq", "optimisation level"),
        ("src/a.c -std=c98", "-std=c98"),
        ("src/a.c --print-after=nothing", "unknown pass 'nothing'"),
        ("-x pascal src/a.c", "language 'pascal'"),
        ("-c -", "-x is required"),
        ("-c src/a.c src/a.c -o a.o", "more than one file"),
        ("src/a.c -o src/a.c", "same as output"),
        ("-c src/a.c -o src/b.h", "same as output"),
        ("-c src/a.c -MMD -MF src/a.c", "same as output"),
        ("-c src/a.c -MMD -MF a.o", "two outputs"),
        ("src/a.c -o src/b.h", "same as output"),
        ("src/a.c -Wl,-Map=src/a.c", "same as output"),
        ("src/a.c -Wl,--why-extract=src/b.h", "same as output"),
        ("src/a.c -MMD -Wl,-Map=a.d", "two outputs"),
        ("-c -include src/b.h -x c /dev/null -o src/b.h", "same as output"),
        ("-c -MMD -MF src/b.h -x c /dev/null src/a.c", "same as output"),
    ],
)
def test_refusals(folder, flags, message):
    assert message in trax("cc", *flags.split()).refusal()
    assert [path.name for path in folder.iterdir()] == ["src"]


def test_harmless_flags_change_nothing(folder):
    harmless = """-pipe -fPIC -fno-strict-aliasing -funroll-loops -ffp-contract=off -fomit-frame-pointer
        -fno-stack-protector -Wstrict-prototypes -Wformat=2 -Wno-such-thing -Werror=vla -static
        --param max-inline-insns-single=9 -fvisibility=hidden -g3 -gdwarf-4 -g0 -std=c++17
        -Wfatal-errors -gz -m32 -Wl,--unused-here"""
    trax("cc", "-c", "src/a.c", "-o", "plain.o").check()
    assert trax("cc", "-c", "src/a.c", *harmless.split()).check().stderr == ""
    assert (folder / "a.o").read_bytes() == (folder / "plain.o").read_bytes()


def test_a_value_is_joined_or_separate():
    assert CommandLine(["-DA", "-D", "B=1", "-UA", "-I", "-x"]).joined("-D", "-U", "-I") == (
        "-DA",
        "-DB=1",
        "-UA",
        "-I-x",
    )


def test_macros_and_forced_includes_apply_in_order(folder):
    (folder / "first.h").write_text("#define B (C + 1)\n")
    assert status_of("src/a.c", "-DB=1", "-UB", "-D", "C=40", "-include", "first.h") == 41


def test_system_folders_come_after_others_and_give_no_warnings(folder):
    for name, value in (("user", 1), ("system", 2)):
        (folder / name).mkdir()
        (folder / name / "v.h").write_text(f"static int value(void) {{ int unused; return {value}; }}\n")
    (folder / "m.c").write_text("#include <v.h>\nint main(void) { return value(); }\n")
    assert status_of("m.c", "-isystem", "system", "-Iuser") == 1
    assert status_of("m.c", "-isystem", "system", "-Wall", "-Werror") == 2


def test_languages_mix_on_one_line(folder):
    (folder / "main.txt").write_text("int five(void); int main(void) { return five() + 1; }")
    (folder / "five.S").write_text(
        "# it's a comment\n#define N 5\n.text\n.globl five\nfive:\n\trtsd r15, 8\n\tADDI r3, r0, N\n"
    )
    assert status_of("-x", "c", "main.txt", "-x", "none", "five.S", "src/b.h", "-lm") == 6


def test_response_files_nest_and_quote(folder):
    (folder / "outer").write_text("@inner\r\n'src/a.c'\n")
    (folder / "inner").write_text("-D\"B=3 \"'+ 4'\\ +1")
    assert status_of("@outer") == 8
    (folder / "inner").write_text("@outer")
    assert "limit" in trax("cc", "@outer").refusal()
    (folder / "inner").write_text("-o inner")
    assert "same as output" in trax("cc", "@outer").refusal()


def test_a_foreign_or_empty_source_gets_one_line_that_names_it(folder):
    trax("cc", "-c", "src/a.c", "-o", "binary.c").check()
    (folder / "empty.c").touch()
    for name in ("binary.c", "empty.c"):
        (line,) = trax("cc", name).refusal().splitlines()
        assert name in line


def test_stripping(folder):
    assert status_of("-s", "src/a.c") == 7
    assert not load_image("program").symbols


def test_make_rules():
    assert trax("cc", "-MM", "src/a.c").stdout.split() == ["a.o:", "src/a.c", "\\", "src/b.h"]
    assert "stddef.h" in trax("cc", "-M", "src/a.c").stdout
    rule = trax("cc", "-MM", "-MP", "-MT", "$(X)", "-MQ", "$y z", "src/a.c").stdout
    assert rule.startswith("$(X) $$y\\ z: ") and rule.endswith("\nsrc/b.h:\n")


def test_one_file_holds_the_rules_of_every_source(folder):
    (folder / "c.c").write_text('#include "c.h"\n')
    (folder / "c.h").touch()
    trax("cc", "-MMD", "src/a.c", "c.c", "-o", "prog").check()
    assert {"src/b.h", "c.h"} <= set((folder / "prog.d").read_text().split())


def test_two_sources_of_one_name_do_not_share_an_object(folder):
    (folder / "a.c").write_text("int other;")
    assert "two outputs" in trax("cc", "-c", "a.c", "src/a.c").refusal()


@pytest.mark.parametrize(
    "flags", ["-o libx.a", "-o link", "-MD -MF libx.a", "-Wl,-Map,libx.a", "-MD -MF more"]
)
def test_a_library_or_a_response_file_is_an_input_too(folder, flags):
    (folder / "libx.a").write_text("!<arch>\n")
    (folder / "link").symlink_to("libx.a")
    (folder / "more").write_text("-L. -lx")
    assert "same as output" in trax("cc", "src/a.c", "@more", *flags.split()).refusal()
    assert [(folder / name).read_text() for name in ("libx.a", "more")] == ["!<arch>\n", "-L. -lx"]


def test_every_file_is_compiled_though_one_fails(folder):
    (folder / "bad.c").write_text("int x = ;\n")
    assert "bad.c:1:9: error:" in trax("cc", "-c", "-MMD", "bad.c", "src/a.c").refusal()
    assert sorted(path.name for path in folder.glob("*.[od]")) == ["a.d", "a.o"]


def test_stack_usage_report(folder):
    (folder / "s.c").write_text(
        "void use(int *);\nvoid big(void) { int a[100]; use(a); }\nvoid open(int n) { int a[n]; use(a); }\n"
    )
    trax("cc", "-O2", "-c", "-fstack-usage", "s.c").check()
    big, open_ended = (line.split("\t") for line in (folder / "s.su").read_text().splitlines())
    assert big[0] == "s.c:2:6:big" and 400 <= int(big[1]) < 460 and big[2] == "static"
    assert open_ended[0] == "s.c:3:6:open" and open_ended[2] == "dynamic"


def test_reports_go_to_standard_error():
    done = trax("cc", "-O2", "-v", "-ftime-report", "--print-after=all", "src/a.c").check()
    assert done.stdout == ""
    assert all(
        text in done.stderr for text in ("(trax-toolchain)", "trax-ld", "; after ", "assemble", "total")
    )


@pytest.mark.parametrize("command", entry_points())
def test_every_command_has_help_and_a_version(command):
    name = command.removeprefix("trax-")
    assert command in trax(name, "--help").check().stdout.partition("example")[2]
    assert trax(name, "--version").check().stdout.startswith(f"{command} (trax-toolchain) ")
    assert "--no-such-flag" in trax(name, "--no-such-flag").refusal()
