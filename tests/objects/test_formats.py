import base64
import contextlib
import random
import re
import subprocess
from pathlib import Path

import pytest

from tests.harness.assembly import (
    archive_bytes,
    linked,
    object_bytes,
    outcome_of,
    printed,
    refusal,
    returning,
)
from tests.harness.commands import ROOT, require
from tests.harness.machine_code import values
from tests.harness.programs import run_ir
from toolchain.assembler.assemble import assemble
from toolchain.assembler.disassemble import disassemble
from toolchain.linker.inputs import read_input
from toolchain.objects import elf, listings
from toolchain.objects.archive import Member, read_archive, write_archive
from toolchain.objects.export import FORMATS
from toolchain.objects.image_file import read_image, write_image
from toolchain.objects.object_codec import read_object
from toolchain.objects.views import views_of
from toolchain.objects.whole_program import as_whole_program
from toolchain.support.diagnostics import ToolError

SAMPLE = (ROOT / "tests" / "assembler" / "sample.s").read_text(encoding="utf-8")
SAMPLE_PRINTS = [42, 7, 104, 3, -2, 9]


def fixture(name):
    """A file that version 1 of the formats made from the sample. These are never made again."""
    return base64.b64decode((Path(__file__).parent / "fixtures" / f"{name}.base64").read_text())


@pytest.mark.parametrize("name", ["version1.o", "version1.a", "version1.image"])
def test_released_files_still_open_and_run(name):
    data = fixture(name)
    image = read_image(data, name) if name.endswith("image") else linked(read_input(name, data)).image
    assert (printed(image), outcome_of(image).status) == (SAMPLE_PRINTS, 5)
    main = next(symbol for symbol in image.symbols if symbol.name == "main")
    assert str(image.position_at(main.address + 2)) == "sample.c:12:5"


def test_released_ir_text_still_opens_and_runs():
    """The values are those that gcc's build of its C source gave."""
    result = run_ir((Path(__file__).parent / "fixtures" / "version1.tir").read_text())
    assert (values(result.stdout), result.status) == ([6, 8], 5)


def test_files_read_back_as_they_were():
    assert read_object(object_bytes(SAMPLE), "a.o") == assemble(SAMPLE, "test.s")
    image = linked(SAMPLE, local_size=5000).image
    assert read_image(write_image(image), "prog") == image
    members = [Member("odd", b"123"), Member("a name of more than 15 bytes é", b""), Member("odd", b"\n")]
    assert read_archive(write_archive(members), "a.a") == members


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "f: the file is empty"),
        (b"int main;", "f: file format not recognized"),
        (b"\x7fELF\2\1\1" + bytes(100), "f: an ELF file for another machine"),
        (b"!<thin>\nx", "f: the archive is truncated"),
        (fixture("version1.image"), "f: this is a linked image, where an object file is needed"),
        (fixture("version1.o")[:36] + b"\3" + fixture("version1.o")[37:], "f: format version 3 is newer"),
    ],
    ids=["empty", "text", "foreign", "thin", "image", "newer"],
)
def test_wrong_files_get_one_line(data, message):
    (line,) = refusal(read_input, "f", data).splitlines()
    assert message in line


def changed(data, rng):
    at = rng.randrange(len(data))
    return data[:at] + bytes([data[at] ^ rng.choice([1, 2, 16, 128, 255])]) + data[at + 1 :]


@pytest.mark.parametrize("name", ["version1.o", "version1.image"])
def test_every_truncation_and_any_changed_byte_is_refused(name):
    data, rng = fixture(name), random.Random(3)
    for damaged in [*(data[:size] for size in range(len(data))), *(changed(data, rng) for _ in range(500))]:
        with pytest.raises(ToolError):
            views_of(damaged, name)


def test_a_damaged_archive_is_refused_or_still_links_to_the_same_program():
    data, rng = fixture("version1.a"), random.Random(4)
    for size in range(9, len(data)):
        with pytest.raises(ToolError):
            read_input("lib.a", data[:size])
    good = linked(read_input("lib.a", data)).image
    for _ in range(600):
        with contextlib.suppress(ToolError):
            assert linked(read_input("lib.a", changed(data, rng))).image == good


@pytest.mark.parametrize("name", ["version1.o", "version1.image"])
def test_nonsense_with_a_right_checksum_never_crashes_a_tool(name):
    content, rng = fixture(name)[:-4], random.Random(5)
    opened = 0
    for _ in range(400):
        data = elf.sealed(changed(changed(content, rng), rng))
        with contextlib.suppress(ToolError):
            (view,) = views_of(data, name)
            opened += 1
            names = {symbol.name: symbol.name for symbol in view.object.symbols}
            assert [*listings.symbol_table(view, names), *listings.relocation_table(view, names)]
            file = as_whole_program(view) if view.image else view.object
            assert list(disassemble(file.machine, file))
            for export in FORMATS.values():
                export(view.image or linked(read_input(name, data)).image)
    assert opened > 50


def run(*command, cwd):
    done = subprocess.run([require(command[0]), *command[1:]], cwd=cwd, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_readelf_reads_objects_images_and_line_tables(tmp_path):
    (tmp_path / "a.o").write_bytes(object_bytes(SAMPLE))
    image = linked(SAMPLE).image
    (tmp_path / "prog").write_bytes(write_image(image))
    assert re.search(
        r"ELF32.*REL .*FUNC +GLOBAL +DEFAULT +1 main", run("readelf", "-aW", "a.o", cwd=tmp_path), re.S
    )
    text = run("readelf", "-aW", "--debug-dump=info,decodedline", "prog", cwd=tmp_path)
    main = next(symbol.address for symbol in image.symbols if symbol.name == "main")
    rows = re.findall(r"^(?:sample\.c|.*\.h) +(\d+) +(0x\w+)", text, re.M)
    assert [(int(line), int(at, 16) - main) for line, at in rows] == [(10, 0), (12, 2), (300, 5), (3, 16)]


def test_gnu_ar_makes_the_same_archive_and_reads_ours(tmp_path):
    members = {"a_name_longer_than_fifteen": returning("main", 3), "b": returning("other", 4)}
    for name, text in members.items():
        (tmp_path / f"{name}.o").write_bytes(object_bytes(text))
    (tmp_path / "ours.a").write_bytes(archive_bytes(**members))
    run("ar", "rcsD", "gnu.a", *(f"{name}.o" for name in members), cwd=tmp_path)
    assert run("nm", "-s", "ours.a", cwd=tmp_path) == run("nm", "-s", "gnu.a", cwd=tmp_path)
    (tmp_path / "notes.txt").write_text("not an object")
    run("ar", "qS", "ours.a", "notes.txt", cwd=tmp_path)
    for name in ("gnu.a", "ours.a"):
        assert outcome_of(linked(read_input(name, (tmp_path / name).read_bytes())).image).status == 3
