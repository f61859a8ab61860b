"""`-flto` through ordinary objects, archives and link lines."""

import pytest

from tests.harness.commands import trax
from tests.harness.programs import build, load_image, run_image

SOURCES = {
    "main.c": "int twice(int), plain(); static int n = 3; int main(void) { return twice(n++) + plain(); }",
    "twice.c": "static int n = 2; int twice(int x) { return x * n++; }",
    "back.c": "int called_back(void) { return 30; }",
    "unused.c": "int missing(void); int main(void) { return missing(); }",
    "plain.c": "int called_back(void); int plain(void) { return called_back() + 6; }",
}


@pytest.mark.parametrize("features", [[], ["-mno-barrel-shift"]])
def test_objects_and_members_are_optimised_as_one(tmp_path, monkeypatch, features):
    monkeypatch.chdir(tmp_path)
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)
        trax("cc", "-O2", "-c", name, *(features if name == "plain.c" else ["-flto"])).check()
    trax("ar", "rcs", "libparts.a", "twice.o", "back.o", "unused.o").check()
    trax("ld", "main.o", "plain.o", "libparts.a", "libfp.a", "-o", "program").check()

    image = load_image("program")
    assert run_image(image).status == 42
    functions = [function.name for function in image.functions()]
    assert "called_back" in functions and "twice" not in functions


@pytest.mark.parametrize(
    ("other", "status"),
    [
        ("static volatile int expf; int g(void) { return expf++; }", 7),
        ("float expf(float x) { return 42; } int g(void) { return 0; }", 42),
    ],
)
def test_a_call_that_legalization_adds_finds_what_it_would_without_lto(other, status):
    main = "#include <math.h>\nvolatile float v = 2; int g(void); int main(void) { return expf(v) + g(); }"
    assert run_image(build({"main.c": main, "other.c": other}, "-O2", "-flto", "-w")).status == status
