"""Each line of the files in `cases/` is a program, with `@` where its one diagnostic must point."""

import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.harness.commands import require
from tests.harness.syntax import checked


class Case(NamedTuple):
    source: str
    column: int
    words: str


def read_cases(name):
    lines = Path(__file__).with_name("cases").joinpath(f"{name}.txt").read_text().splitlines()
    rows = [line.partition(" => ") for line in lines if line and not line.startswith("#")]
    return [Case(marked.replace("@", ""), marked.find("@") + 1, words) for marked, _, words in rows]


def each_of(*names):
    cases = [case for name in names for case in read_cases(name)]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.source)


def expect(case, severity, *flags):
    found = [each for each in checked(case.source, *flags) if severity in ("warning", each.severity)]
    assert [(each.severity, each.position.column) for each in found] == [(severity, case.column)], found
    assert case.words in found[0].message


@each_of("errors", "refusals")
def test_errors(case):
    expect(case, "error")


@each_of("violations")
def test_violations(case):
    expect(case, "warning")
    expect(case, "error", "-pedantic-errors")
    assert not checked(case.source, "-w")


@each_of("extensions")
def test_extensions(case):
    assert not checked(case.source)
    expect(case, "error", "-pedantic-errors")


@each_of("warnings")
def test_warnings(case):
    expect(case, "warning", "-Wall")
    expect(case._replace(words=""), "error", "-Wall", "-Werror")
    name = checked(case.source, "-Wall")[0].message.partition("[-W")[2].rstrip("]")
    assert not name or not checked(case.source, "-Wall", f"-Wno-{name}")


@each_of("quiet")
def test_no_false_alarms(case):
    assert not checked(case.source, "-Wall", "-pedantic-errors")


@pytest.mark.parametrize(
    ("name", "flag", "is_rejected"),
    [
        ("errors", "-w", True),
        ("violations", "-w", False),
        ("violations", "-pedantic-errors", True),
        ("extensions", "-Werror", False),
        ("extensions", "-pedantic-errors", True),
        ("quiet", "-pedantic-errors", False),
    ],
)
def test_gcc_gives_the_same_verdicts(name, flag, is_rejected, tmp_path):
    gcc = require("gcc")
    if subprocess.check_output([gcc, "-dumpversion"], text=True).split(".")[0].strip() != "12":
        pytest.skip("needs gcc 12")
    sources = {f"{number}.c": case.source for number, case in enumerate(read_cases(name))}
    for file, source in sources.items():
        (tmp_path / file).write_text(f"{source}\n")
    command = [gcc, "-m32", "-fsyntax-only", "-fdiagnostics-plain-output", flag, *sources]
    report = subprocess.run(command, cwd=tmp_path, env={"PATH": "/usr/bin"}, capture_output=True, text=True)
    rejected = {line.split(":")[0] for line in report.stderr.splitlines() if " error: " in line}
    assert [source for file, source in sources.items() if (file in rejected) != is_rejected] == []


def test_several_errors_in_one_run_with_notes():
    found = checked("int a;\nfloat a;\nint f(int *p) {\n  p->x = b + 1;\n  return g(b) * p;\n}\n", "-Wall")
    assert [(each.position.line, each.severity) for each in found] == [
        (2, "error"),
        (4, "error"),
        (4, "error"),
        (5, "warning"),
    ]
    assert [(each.position.line, each.message) for each in found[0].notes] == [
        (1, "it was declared as 'int' here")
    ]


@pytest.mark.parametrize(
    "source",
    [
        "f();",
        "void f(int a) { int b[] = {a}; }",
        "struct s { int a[1]; } g(void); int f(void) { return g().a[0]; }",
        "typedef const int t; const t a;",
        "long long a;",
    ],
)
def test_c89_lacks_what_came_later(source):
    assert checked(source, "-pedantic-errors", standard="c89")[0].severity == "error"


def test_an_unknown_type_hides_no_other_error():
    assert [each.position.line for each in checked("bool a;\nint b = c;")] == [1, 2]


def test_a_library_name_may_be_taken_for_something_else():
    found = checked("void f(void) { memcpy(0, 0, 0); } void memcpy(int); void g(void) { memcpy(1); }")
    assert [each.severity for each in found] == ["warning", "warning"]


def test_a_group_of_warnings_can_be_turned_off():
    assert not checked("long long a;", "-pedantic-errors", "-Wno-long-long", standard="c89")
    assert not checked("f(a) { return g(a); }", "-Wno-implicit")


@pytest.mark.parametrize(("condition", "count"), [("(1, 2)", 1), ("0 && (1, 2)", 0), (str(2**63), 1)])
def test_pedantry_in_conditions(condition, count):
    assert len(checked(f"#if {condition}\n#endif\nint a;", "-pedantic-errors")) == count


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("constexpr int a;", "with an initializer"),
        ("constexpr char a = 300;", "exactly this value"),
        ("constexpr float a = 0.1;", "exactly this value"),
        ("void f(int n) { constexpr int a = n; }", "not constant"),
        ("constexpr int a = 1; void f(void) { a = 2; }", "read-only"),
        ("auto a;", "'auto' needs"),
        ("enum e : char { a = 128 };", "does not fit"),
        ("enum e : char; enum e : int { a };", "was declared with the type"),
        ("int a = 1'u;", "digit separator"),
        ("int f(); int g(void) { return f(1); }", "too many arguments"),
        ("typeof(nullptr) a = &a;", "incompatible"),
        ("[[noreturn] void f(void);", "']]'"),
        ("[[a(]] int b;", "not closed"),
        ('int a = {\n#embed "missing"\n};', "No such file"),
    ],
)
def test_errors_of_c23(source, words):
    assert words in checked(source, "-w", standard="c23")[0].message
