"""The linker, the inspectors, old assembly, scenes and damaged files, through the real commands.

The tutorial's test does the same for the stack, faults, the host build and profiles.
"""

import random
import shutil

import pytest

from tests.harness.commands import ROOT, shell, trax

pytestmark = pytest.mark.usefixtures("installed")

SOURCES = {
    "main.c": """int shared, outer(void);
        extern char bonus[];
        __attribute__((weak)) int replaced(void) { return 100; }
        int begin(void) { return outer() + replaced() + shared + (int)bonus; }
    """,
    "outer.c": "int inner(void);\nint outer(void) { return inner() + 1; }\n"
    "int replaced(void) { return 2; }\n",
    "inner.c": "int inner(void) { return 4; }\nint kept(void) { return 0; }\n"
    "int dropped(void) { return 0; }\n",
    "setup.c": "int shared;\n__attribute__((constructor)) static void set(void) { shared = 8; }\n",
}
LINK = "trax-ld -e begin -L. -linner main.o -louter --whole-archive libsetup.a --no-whole-archive"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    for name, text in SOURCES.items():
        (folder / name).write_text(text)
        trax("cc", "-g", "-fcommon", "-c", name, cwd=folder).check()
        trax("ar", "rcs", f"lib{name[:-2]}.a", f"{name[:-2]}.o", cwd=folder).check()
    trax("ld", *LINK.split()[1:], "--defsym", "bonus=16", "-o", "prog", cwd=folder).check()
    return folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path, dirs_exist_ok=True)


def test_linking_and_looking_inside(folder):
    script = f"""
        {LINK} --defsym bonus=16 -u kept --gc-sections --print-memory-usage
        trax-nm a.out; trax-size a.out; trax-objdump -S a.out
        trax-sim a.out --trace
    """
    status, listings, trace = shell(script, folder)
    assert status == 1 + 2 + 4 + 8 + 16
    assert " T kept\n" in listings and " T dropped\n" not in listings
    assert "local store:" in listings and "bss" in listings
    assert "# inner.c:1: int inner(void) { return 4; }" in listings and " outer.c:2\n" in trace


def test_an_undefined_symbol(folder):
    assert shell(f"{LINK} --defsym bonuss=1", folder).refusal().startswith("main.c:4:")


@pytest.mark.parametrize("name", ["backend", "scripted", "microblaze", "traxc"])
def test_old_assembly_prints_the_same_whether_loaded_or_linked(name, tmp_path):
    shutil.copy(ROOT / "tests" / "assembler" / "old" / f"{name}.s", tmp_path / "old.s")
    loaded = shell("trax-sim --load-assembly old.s", tmp_path)
    assert "has value" in loaded.stdout
    assert shell("trax-as old.s -o old.o; trax-ld old.o libfp.a; trax-sim a.out", tmp_path) == loaded


def test_an_untidy_scene_gives_the_memory_of_a_clean_one(tmp_path):
    (tmp_path / "red.mtl").write_text("newmtl red\nKd 1 0 0\n")
    corners = "v 0 0 0\nv 10 0 0\nv 10 1 0\nv 0 1 0\nusemtl red\n"
    (tmp_path / "clean.obj").write_text(f"mtllib red.mtl\n{corners}f 1 2 3\nf 1 3 4\n")
    untidy = f"\ufeffmtllib RED.MTL\ng wall\n{corners.replace('10', '1e1')}f -4 -3 \\\n -2 -1\n"
    (tmp_path / "untidy.obj").write_text(untidy, encoding="utf-8", newline="\r\n")
    script = "for n in clean untidy; do trax-sim --model $n.obj --write-mem-file --mem-file $n; done"
    assert "view" in shell(f"{script}; cmp clean untidy", tmp_path).check().stderr


@pytest.mark.parametrize(
    ("name", "command"),
    [("main.o", "trax-ld main.o"), ("libinner.a", f"{LINK} --defsym bonus=1"), ("prog", "trax-sim prog")],
)
def test_a_damaged_file_gets_one_error(folder, name, command):
    data, chance = (folder / name).read_bytes(), random.Random(name)
    place = chance.randrange(len(data) // 2, len(data))
    for damaged in (data[:place], data[:place] + bytes([data[place] ^ 4]) + data[place + 1 :]):
        (folder / name).write_bytes(damaged)
        (line,) = shell(command, folder).refusal().splitlines()
        assert name in line
