"""Archives as other tools write them."""

import subprocess
from pathlib import Path

import pytest

from tests.harness.commands import require, trax
from tests.harness.programs import load_image, run_image

MEMBERS = ["objects/six.o", "objects/a member with a long name.o"]


@pytest.fixture(autouse=True)
def _objects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("objects").mkdir()
    Path("lib").mkdir()
    Path("main.c").write_text("extern int six, seven; int main(void) { return six * seven; }")
    for member, text in zip(MEMBERS, ("int six = 6;", "int seven = 7;"), strict=True):
        Path("member.c").write_text(text)
        trax("cc", "-c", "member.c", "-o", member).check()


def archive(command, members=MEMBERS, path="lib/libx.a"):
    program, *flags = command.split()
    subprocess.run([require(program), *flags, path, *members], check=True, capture_output=True)


def linked_status():
    trax("cc", "main.c", "-Llib", "-lx", "-o", "program").check()
    return run_image(load_image("program")).status


@pytest.mark.parametrize(
    "command",
    ["llvm-ar --format=bsd rcs", "llvm-ar --format=darwin rcs", "llvm-ar rcs", "llvm-ar rcsT", "ar rcsT"],
)
@pytest.mark.parametrize("wide_index", [False, True])
def test_an_archive_lists_and_links(command, wide_index, monkeypatch):
    if wide_index:
        monkeypatch.setenv("SYM64_THRESHOLD", "0")
    archive(command)
    listed = trax("ar", "t", "lib/libx.a").check().stdout.splitlines()
    assert [Path(name).name for name in listed] == [Path(name).name for name in MEMBERS]
    assert linked_status() == 42


def test_a_thin_archive_of_an_ordinary_one():
    archive("ar rcs", path="inner.a")
    archive("ar rcsT", ["inner.a"])
    assert linked_status() == 42


def test_a_thin_archive_s_files_are_inputs_and_must_exist():
    archive("ar rcsT")
    assert "same as output" in trax("cc", "main.c", "lib/libx.a", "-o", MEMBERS[0]).refusal()
    assert "thin" in trax("ar", "r", "lib/libx.a", "main.c").refusal()
    Path(MEMBERS[0]).unlink()
    assert "six.o" in trax("cc", "main.c", "lib/libx.a").refusal()
