from pathlib import Path

import pytest

from tests.harness.assembly import calls, function, linked, object_bytes, returning
from tests.harness.commands import trax
from toolchain.objects.image_file import write_image

SOURCES = sorted(Path(__file__).parent.rglob("*.s"))


def dumped(tmp_path, data, *flags):
    (tmp_path / "file").write_bytes(data)
    return trax("objdump", *flags, "file", cwd=tmp_path).check().stdout


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
@pytest.mark.parametrize("flags", ["-d", "-drthS"])
def test_an_object_assembles_again_to_the_same_bytes(path, flags, tmp_path):
    data = object_bytes(path.read_text(encoding="utf-8"))
    assert object_bytes(dumped(tmp_path, data, flags)) == data


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_an_image_assembles_and_links_again_to_the_same_program(path, tmp_path):
    image = linked(path.read_text(encoding="utf-8")).image
    again = linked(dumped(tmp_path, write_image(image), "-d")).image
    assert (again.code, again.data, again.lines) == (image.code, image.data, image.lines)


def test_local_symbols_of_one_name_are_told_apart(tmp_path):
    helper = returning("helper", 1, ".local")
    image = linked(
        function("main", calls("helper", "other")) + helper, function("other", calls("helper")) + helper
    ).image
    text = dumped(tmp_path, write_image(image), "-d")
    assert "brlid\tr15, other" in text
    assert linked(text).image.code == image.code


def test_source_is_shown_beside_the_code(tmp_path):
    (tmp_path / "a.c").write_text("int main(void) {\n\treturn 3;\n}\n")
    image = linked('.file 1 "a.c"' + function("main", ".loc 1 2 2; ADDI r3, r0, 3")).image
    lines = dumped(tmp_path, write_image(image), "-S").splitlines()
    at = next(index for index, line in enumerate(lines) if "return 3;" in line)
    assert lines[at].startswith("# a.c:2:") and "ADDI\tr3, r0, 3" in lines[at + 2]
