"""Long chains and deep nesting compile and run, and source as people save it gives the same object."""

import codecs

import pytest

from tests.harness.commands import trax
from tests.harness.programs import run_c
from tests.harness.syntax import checked


def nested(opening, middle, closing, depth=400):
    return opening * depth + middle + closing * depth


# Each is the body of a `main` that returns 7, given an `x` of 1.
BODIES = {
    "sum": lambda: f"return {'+'.join('x' * 10_000)} - 9993;",
    "else-if": lambda: "".join(f"if (x == {999 - n}) return {n} - 991; else " for n in range(1000)) + ";",
    "cases": lambda: f"switch (x) {{ {''.join(f'case {n}: return {n * 7 % 251};' for n in range(5000))} }}",
    "initialiser": lambda: f"static char a[] = {{ {'0, 7, ' * 50_000} }}; return a[99998 + x];",
    "address": lambda: f"static char a[8], *p = a {'+ 1 - 1' * 5000} + 7; return p - a;",
    "choices": lambda: f"return {'x == 0 ? 0 : ' * 1000} 7;",
    "parentheses": lambda: f"return {nested('(x - ', '7', ')')};",
    "blocks": lambda: nested("{", "return 7;", "}"),
    "inferred": lambda: f"return {nested('({ __auto_type a = ', '7', '; a; })', 100)};",
    "union": lambda: f"union {{ {''.join(f'char a{n}[x * 7];' for n in range(40))} }} u; return sizeof u;",
}


@pytest.mark.parametrize("name", BODIES)
def test_long_programs(name):
    source = f"volatile int one = 1; int main(void) {{ int x = one; {BODIES[name]()} }}"
    assert run_c(source, "-O1", "-Wall", "-Wl,--local-size=262144").status == 7


def test_suggestions_stop_before_they_take_too_long():
    declared = "".join(f"int v{n}(void);" for n in range(1000))
    calls = "".join(f"vv{n}();" for n in range(100, 200))
    found = checked(f"{declared} void f(void) {{ {calls} }}")
    assert (
        len(found) == 100 and "did you mean" in found[0].message and "did you mean" not in found[-1].message
    )


CLEAN = '/* café */\n#define N \\\n  3\nint f(int a) {\n    // why\n    return "xy"[a] * N + __LINE__;\n}\n'
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "byte-order mark": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "latin-1": CLEAN.encode("latin-1"),
    "no last newline": CLEAN.rstrip().encode(),
    "tabs and form feeds": CLEAN.replace("    ", "\t").replace("int f", "\fint f").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_source_as_people_save_it(form, tmp_path):
    objects = []
    for folder, data in ((tmp_path / "plain", CLEAN.encode()), (tmp_path / "mes données", SAVED[form])):
        folder.mkdir()
        (folder / "a.c").write_bytes(data)
        assert trax("cc", "-Wall", "-c", "a.c", cwd=folder).check().stderr == ""
        objects.append((folder / "a.o").read_bytes())
    assert objects[0] == objects[1]
