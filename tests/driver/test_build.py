"""The driver serves a request with no command line."""

import pytest

from tests.harness.commands import trax
from tests.harness.programs import run_image
from toolchain.driver.build import build, build_image
from toolchain.driver.compilation import Observer
from toolchain.driver.request import CodeOptions, Request
from toolchain.driver.sources import Source
from toolchain.objects.image_file import write_image
from toolchain.support.diagnostics import ToolError

SOURCES = (Source("a.c", "c"), Source("b.c", "c"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.c").write_text(
        "#include <stddef.h>\nsize_t six(void); int main(void) { return 7 * six(); }"
    )
    (tmp_path / "b.c").write_text("#warning hello\nunsigned six(void) { return 6; }")
    return tmp_path


def test_an_image_is_built_in_memory_with_the_command_s_bytes(folder):
    image = build_image(Request(SOURCES, code=CodeOptions(level="2", lto=True)))
    assert run_image(image).status == 42
    assert sorted(path.name for path in folder.iterdir()) == ["a.c", "b.c"]
    trax("cc", "-O2", "-flto", "a.c", "b.c").check()
    assert write_image(image) == (folder / "a.out").read_bytes()


def test_warnings_go_to_the_observer_and_nothing_is_printed(folder, capsys):
    heard = []
    build(Request(SOURCES, stop="object"), Observer(report=heard.extend))
    assert [(each.severity, each.position.file) for each in heard] == [("warning", "b.c")]
    assert capsys.readouterr() == ("", "")
    assert sorted(path.name for path in folder.glob("*.o")) == ["a.o", "b.o"]


def test_a_refusal_holds_the_errors_of_every_source(folder):
    for source in SOURCES:
        (folder / source.path).write_text("int x = ;")
    with pytest.raises(ToolError) as refusal:
        build_image(Request(SOURCES))
    assert [each.position.file for each in refusal.value.diagnostics] == ["a.c", "b.c"]
