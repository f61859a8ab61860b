import pytest

from tests.harness.syntax import diagnostics, expanded, messages, preprocessed
from toolchain.frontend.preprocess.output import render, render_macros


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(contents):
        for name, content in contents.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


def test_search_order(files):
    following = "\n#include_next <x.h>"
    files(
        {
            "x.h": "here",
            "q/x.h": "quote",
            "i/x.h": "user" + following,
            "s/x.h": "system",
            "q/y.h": '#include "x.h"',
        }
    )
    paths = {"quote_paths": ("q",), "include_paths": ("i",), "system_paths": ("s",)}
    source = '#include "x.h"\n#include "y.h"\n#define NAME <x.h>\n#include NAME'
    assert expanded(source, **paths) == "here quote user system"
    headers = preprocessed(source, **paths).headers
    assert headers == {"x.h": False, "q/y.h": False, "q/x.h": False, "i/x.h": False, "s/x.h": True}


def test_once_and_guards(files):
    guarded = "#ifndef G\n#define G\ng\n"
    files({"d/once.h": "#pragma once\no", "g.h": guarded + "#endif", "e.h": guarded + "#else\ne\n#endif"})
    names = ["d/once.h", "d/../d/once.h", "g.h", "g.h", "e.h", "e.h"]
    source = "".join(f'#include "{name}"\n' for name in names) + '#undef G\n#include "g.h"'
    assert expanded(source) == "o g e e g"


def test_has_include(files):
    files({"x.h": ""})
    source = '#if defined __has_include && __has_include("x.h") && !__has_include(<x.h>)\nyes\n#endif'
    assert expanded(source) == "yes"


def test_forced_includes_follow_the_definitions(files):
    files({"x.h": "A"})
    assert expanded("b", macro_flags=("-DA=a",), forced_includes=("x.h",)) == "a b"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_headers_as_people_save_them(files, encoding):
    files({"é d/x.h": "/* é */\r\n#define A \\\r\n\t1\f\r\nA".encode(encoding)})
    assert expanded('#include "é d/x.h"\nA') == "1 1"


def test_a_missing_header_is_fatal_and_gets_a_suggestion(files):
    files({"vector.h": ""})
    assert messages('#include "vectr.h"\n#error more') == [
        "1:10: error: vectr.h: No such file or directory; did you mean 'vector.h'?"
    ]


def test_endless_inclusion_meets_a_limit(files):
    files({"x.h": '#include "x.h"\n#include "x.h"'})
    assert messages('#include "x.h"') == ["1:10: error: #include is nested past the limit of 200"]


def test_an_error_shows_its_includes_and_macros(files):
    files({"x.h": '\n#include "y.h"', "y.h": "#define BAD 1 @\n#define USE BAD\n\tint x = USE;"})
    (error,) = diagnostics('#include "x.h"')
    assert error.render("cc").splitlines() == [
        "In file included from x.h:2,",
        "                 from a.c:1:",
        "y.h:1:15: error: stray '@' in program",
        "    1 | #define BAD 1 @",
        "      |               ^",
        "y.h:2:13: note: in expansion of macro 'BAD'",
        "    2 | #define USE BAD",
        "      |             ^~~",
        "y.h:3:10: note: in expansion of macro 'USE'",
        "    3 |         int x = USE;",
        "      |                 ^~~",
    ]


def test_pragmas_change_warnings_from_their_line_on(files):
    files({"x.h": '#warning a\n#pragma GCC diagnostic ignored "-Wcpp"\n#warning b'})
    source = """#pragma GCC diagnostic push
#include "x.h"
#warning c
#pragma GCC diagnostic pop
#warning d
        #pragma GCC diagnostic error "-Wcpp"\n#warning e"""
    assert messages(source) == [
        "1:2: warning: #warning a [-Wcpp]",
        "5:2: warning: #warning d [-Wcpp]",
        "7:2: error: #warning e [-Werror=cpp]",
    ]


def test_output_keeps_lines_and_reads_back(files):
    files({"x.h": "in_header\n"})
    source = (
        '#define E\n#define N -\n  a\n#include "x.h"\n\n-N -E- /E* .E.E. _Pragma("pack(1)") b'
        + "\n" * 20
        + "c"
    )
    first = preprocessed(source).tokens
    text = render(first)
    assert text.startswith('# 1 "a.c"\n\n\n  a\n# 1 "x.h"\nin_header\n# 6 "a.c"\n')
    again = preprocessed(text).tokens
    assert [(t.text, t.position[:2]) for t in again[:-1]] == [(t.text, t.position[:2]) for t in first[:-1]]
    assert '"a.c"' not in render(first, line_markers=False)


def test_macros_can_be_listed():
    lines = render_macros(preprocessed("#define f(a, ...) a  + 1").macros).splitlines()
    assert {"#define f(a,...) a + 1", "#define __TRAX__ 1", "#define __INT64_C(c) c ## LL"} <= set(lines)
