"""trax-as, trax-ar, trax-ld, trax-nm, trax-size, trax-objdump and trax-objcopy, by their command lines."""

import os

import pytest

from tests.harness.assembly import calls, function, outcome_of, returning
from tests.harness.commands import require, shell, trax
from tests.harness.programs import load_image

DATA = ".data; .globl table; .type table, @object; table: .long 1, 2, 3; .size table, 12; .lcomm scratch, 100"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sources = {
        "main": function("main", "LWI r5, r0, table; LWI r5, r0, scratch;" + calls("f"), frame="8, static")
        + DATA,
        "f": returning("f", 7),
        "g": returning("g", 9),
    }
    for name, text in sources.items():
        (tmp_path / f"{name}.s").write_text(text)
        trax("as", f"{name}.s", "-o", f"{name}.o").check()
    trax("ar", "rcs", "libmine.a", "f.o", "g.o").check()
    return tmp_path


def words(line):
    name, *arguments = line.split()
    return trax(name, *arguments)


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("main.o f.o", 7),
        ("main.o libmine.a libfp.a -lm -lc", 7),
        ("-lmine main.o -L.", 7),
        ("main.o -L . --start-group -l:libmine.a --end-group -nostdlib -z now --gc-sections", 7),
        ("main.o libmine.a -e g", 9),
        ("main.o libmine.a --entry=g -s", 9),
        ("main.o libmine.a --defsym f=g+0", 9),
        ("main.o libmine.a --defsym f=g+(1<<2+1)-1K/128", 9),
        ("--whole-archive libmine.a --no-whole-archive main.o --local-size=1K -msoft-float", 7),
    ],
)
def test_linking(flags, status):
    words(f"ld {flags} -o prog").check()
    assert outcome_of(load_image("prog")).status == status


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ld", "no input files"),
        ("ld main.o", "undefined reference to 'f' in function 'main' of main.o"),
        ("ld main.o absent.o", "cannot read absent.o"),
        ("ld main.s", "main.s: file format not recognized"),
        ("ld main.o -labsent", "cannot find -labsent"),
        ("ld main.o --gc-section", "did you mean '--gc-sections'?"),
        ("ld main.o -Map", "missing FILE"),
        ("ld main.o --defsym f=", "--defsym takes"),
        ("ld main.o --defsym f=g*2", "cannot apply '*'"),
        ("ld main.o --local-size=lots", "--local-size must be"),
        ("ld main.o -mfast", "unknown target feature"),
        ("ld main.o f.o -o ./f.o", "same as output"),
        ("ld main.o f.o -Map=f.o", "same as output"),
        ("ld main.o f.o -Map=a.out", "two outputs"),
        ("ld main.o f.o -Map absent/map", "cannot write absent/map"),
        ("as f.s -o f.s", "same as output"),
        ("as f.o", "f.o: this is a binary file"),
        ("ar r f.o g.o", "f.o: not an archive"),
        ("ar r libmine.a libmine.a", "same as output"),
        ("ar r libmine.a main.o absent.o", "cannot read absent.o"),
        ("ar d libmine.a absent.o", "no entry absent.o"),
        ("ar rT thin.a f.o", "unsupported key letter 'T'"),
        ("ar t absent.a", "cannot read absent.a"),
        ("objcopy -O hex f.o out", "this is an object file, where a linked image is needed"),
        ("objcopy -O binary f.o out", "simtrax-2014"),
        ("nm f.s", "f.s: file format not recognized"),
        ("size f.s", "f.s: file format not recognized"),
        ("objdump -d f.s", "f.s: file format not recognized"),
    ],
)
def test_a_refusal_changes_no_file(line, message, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert message in words(line).refusal()
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_linker_s_reports(folder):
    done = words("ld main.o libmine.a -Map prog.map --why-extract=- --print-memory-usage").check()
    assert "main.o\tlibmine.a(f.o)\tf\n" in done.stdout
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["variables:", "112", "B"] in rows and ["stack:", "52", "B"] in rows
    rows = [line.split() for line in (folder / "prog.map").read_text().splitlines()]
    assert rows.index(["12", "12", "main.o:(.data)"]) + 1 == rows.index(["12", "12", "table"])
    assert ["24", "100", ".bss"] in rows and "libmine.a(f.o):(.text.f)" in [row[-1] for row in rows if row]


def test_names_stay_plain_text_in_reports(folder):
    (folder / "odd.s").write_text('.globl "two\\nlines\\033"; "two\\nlines\\033": NOP')
    words("as odd.s -o odd.o").check()
    for line in ("ld main.o f.o odd.o --no-gc-sections -M", "nm odd.o", "objdump -t odd.o"):
        assert "two\\nlines\\x1b\n" in words(line).check().stdout


def test_archive_operations(folder):
    assert words("ar rv libmine.a f.o main.o").check().stdout == "r - f.o\na - main.o\n"
    words("ar -d libmine.a g.o").check()
    words("ar q libmine.a f.o").check()
    words("ar s libmine.a").check()
    assert words("ar t libmine.a").check().stdout == "f.o\nmain.o\nf.o\n"
    original = (folder / "main.o").read_bytes()
    os.remove("main.o")
    words("ar x libmine.a main.o").check()
    assert (folder / "main.o").read_bytes() == original


def test_nm_agrees_with_gnu_nm(folder):
    require("nm")
    words("ld main.o libmine.a -o prog").check()
    for flags in (
        "main.o",
        "libmine.a",
        "-S -g main.o f.o",
        "-u main.o",
        "-A libmine.a",
        "-S --size-sort f.o",
        "-g prog",
    ):
        assert words(f"nm {flags}").check().stdout == shell(f"LC_ALL=C nm {flags}", folder).check().stdout


def test_sizes():
    rows = [line.split() for line in words("size -t main.o libmine.a").check().stdout.splitlines()]
    assert rows[:2] == [
        ["text", "data", "bss", "dec", "hex", "filename"],
        ["144", "12", "100", "256", "100", "main.o"],
    ]
    assert rows[-1][:3] == [str(144 + 2 * 96), "12", "100"]


def test_objdump_s_tables():
    rows = [line.split() for line in words("objdump -x -s main.o").check().stdout.splitlines()]
    assert ["00000000", "g", "O", ".data", "0000000c", "table"] in rows
    assert ["00000048", "R_TRAX_32", "f"] in rows
    assert ["0000", "01000000", "02000000", "03000000", "............"] in rows


def test_the_installed_commands_in_a_pipeline_and_under_parallel_make(folder, installed):
    require("make")
    (folder / "Makefile").write_text("prog: lib.a(main.o) lib.a(f.o) lib.a(g.o)\n\ttrax-ld lib.a -o $@\n")
    script = """
        make -s -j3 AR=trax-ar ARFLAGS=rc
        trax-objdump -d prog | trax-as -o - | trax-ld - -o - | trax-objcopy -O simtrax-2014 - again.s
        trax-objcopy -O simtrax-2014 prog - | cmp - again.s
        trax-ar t lib.a | sort
    """
    assert shell(script, folder).check().stdout == "f.o\ng.o\nmain.o\n"
