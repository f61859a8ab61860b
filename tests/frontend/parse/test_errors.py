"""Syntax errors: each is explained once, at its place, and later ones are still found."""

import random
from pathlib import Path

import pytest

from tests.harness.syntax import checked, diagnostics, messages

CASES = {
    "int x\nint y;": ["1:6: expected ';' before 'int'"],
    "int f(void)\nint g(void) { }": ["1:12: expected ';' before 'int'"],
    "struct s { int a; }\nint main(void) { }": ["2:1: expected ';' before 'int'"],
    "int f(int a) {\na = 1\nf(a);\nreturn a\n}": [
        "2:6: expected ';' before 'f'",
        "4:9: expected ';' before '}'",
    ],
    "int f(int a) { a = ; f(; }": ["1:20: expected expression before ';'", "1:24: expected ')' before ';'"],
    "int f(void) { if (1 { return 1; } }": ["1:20: expected ')' before '{'"],
    "int f(void) { return 1;\n": ["1:24: expected '}' at end of input"],
    "int f(void) { } }\nint g;": ["1:17: expected a declaration before '}'"],
    "int f(void) { else return 1; }": ["1:15: 'else' without a previous 'if'"],
    "int f(void) { int for = 1; }": ["1:19: expected identifier before 'for'"],
    "int f(void) { x = 1 ); }\nint g = ;": [
        "1:20: expected ';' before ')'",
        "2:9: expected expression before ';'",
    ],
    "enum e { A B };": ["1:11: expected ',' before 'B'"],
    "foo x; foo y; int f(bar *b) { return (baz)1; }": [
        "1:1: unknown type name 'foo'",
        "1:21: unknown type name 'bar'",
        "1:39: unknown type name 'baz'",
    ],
    "void f(void) { flaot x; }": ["1:16: unknown type name 'flaot'; did you mean 'float'?"],
    "struct v { int a; }; v x;": ["1:22: unknown type name 'v'; did you mean 'struct v'?"],
    "static uint8_t x;": ["1:8: unknown type name 'uint8_t'; did you forget to '#include <stdint.h>'?"],
    "typedef int ) ( T;\nT x;": ["1:12: expected ';' before ')'"],
    "struct { static int b; } v;": ["1:10: 'static' is not allowed in a member"],
    "int\u00a0x;": ["1:4: stray U+00A0 (no-break space) in program"],
    'char *s = "abc;': ['1:11: missing terminating " character'],
}


@pytest.mark.parametrize("source", CASES)
def test_errors(source):
    assert [each.replace(" error:", "") for each in messages(source)] == CASES[source]


@pytest.mark.parametrize(
    ("stray", "name"), [("\u201c", "left double quotation mark"), ("\udc93", "byte 0x93")]
)
def test_a_stray_character_is_named(stray, name):
    assert name in messages(f"char *s = {stray};")[0]


def test_an_unclosed_bracket_is_shown():
    (error,) = diagnostics("int x = (1 +\n2;")
    assert [(str(note.position), note.message) for note in error.notes] == [("a.c:1:9", "to match this '('")]


def test_errors_stop_at_a_limit():
    assert "limit" in messages("int x = ;\n" * 100)[-1]


def test_damaged_source_gets_diagnostics_that_render():
    text = (Path(__file__).parents[2] / "bench/programs/gradient.c").read_text().replace("#include", "//")
    text = (
        "#define F(a, ...) a ## 1 #a __VA_ARGS__\n#if F(1) || 1\n#endif\ntypedef int T; T t = F(x, y);\n"
        + text
    )
    rng = random.Random(3)
    refused = 0
    for _ in range(250):
        start = rng.randrange(len(text))
        junk = rng.choice(["", "", *"(){};,#'\"\\*\n", "/*", " T ", " else ", " x ", "\n#if ", "\n#define "])
        found = diagnostics(text[:start] + junk + text[start + rng.choice([0, 1, 5, 40, len(text)]) :])
        refused += any("error:" in each.render("cc") for each in found)
    assert refused > 100


def test_type_errors_are_found_on_both_sides_of_a_syntax_error():
    source = """static int before(void) { return one; }
        static int broken(int a) { if (a { return before(); } }
        int after(void) { return broken(1) + two }
        struct lost { int ) ( x; };
        int silent(struct lost *p) { return p->x; }"""
    found = checked(source, "-Wall", "-Wextra")
    assert sorted(each.position.line for each in found) == [1, 2, 3, 3, 4]
