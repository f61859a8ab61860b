"""Macro expansion. The numbered examples are those of C11 6.10.3.5."""

import pytest

from tests.harness.syntax import expanded, messages
from toolchain.frontend.options import STANDARDS

EXAMPLES = {
    "6.10.3.3": (
        "#define hash_hash # ## #\n#define mkstr(a) # a\n#define in_between(a) mkstr(a)\n"
        "#define join(c, d) in_between(c hash_hash d)\njoin(x, y)",
        '"x ## y"',
    ),
    "6.10.3.4": ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2*9*g"),
    "example 3": (
        """#define x 3
        #define f(a) f(x * (a))
        #undef x
        #define x 2
        #define g f
        #define z z[0]
        #define h g(~
        #define m(a) a(w)
        #define w 0,1
        #define t(a) a
        #define p() int
        #define q(x) x
        #define r(x,y) x ## y
        #define str(x) # x
        f(y+1) + f(f(z)) % t(t(g)(0) + t)(1);
        g(x+(3,4)-w) | h 5) & m
            (f)^m(m);
        p() i[q()] = { q(1), r(2,3), r(4,), r(,5), r(,) };
        char c[2][6] = { str(hello), str() };""",
        """f(2 * (y+1)) + f(2 * (f(2 * (z[0])))) % f(2 * (0)) + t(1);
        f(2 * (2+(3,4)-0,1)) | f(2 * (~ 5)) & f(2 * (0,1))^m(0,1);
        int i[] = { 1, 23, 4, 5, };
        char c[2][6] = { "hello", "" };""",
    ),
    "example 4": (
        r"""#define str(s) # s
        #define xstr(s) str(s)
        #define debug(s, t) printf("x" # s "= %d, x" # t "= %s", \
            x ## s, x ## t)
        #define INCFILE(n) vers ## n
        #define glue(a, b) a ## b
        #define xglue(a, b) glue(a, b)
        #define HIGHLOW "hello"
        #define LOW LOW ", world"
        debug(1, 2);
        fputs(str(strncmp("abc\0d", "abc", '\4') // this goes away
            == 0) str(: @\n), s);
        xstr(INCFILE(2).h) glue(HIGH, LOW); xglue(HIGH, LOW)""",
        r"""printf("x" "1" "= %d, x" "2" "= %s", x1, x2);
        fputs("strncmp(\"abc\\0d\", \"abc\", '\\4') == 0" ": @\n", s);
        "vers2.h" "hello"; "hello" ", world" """,
    ),
    "example 5": (
        "#define t(x,y,z) x ## y ## z\nt(1,2,3), t(,4,5), t(6,,7), t(8,9,), t(10,,), t(,11,), t(,,12), t(,,)",
        "123, 45, 67, 89, 10, 11, 12,",
    ),
    "example 7": (
        """#define debug(...) fprintf(stderr, __VA_ARGS__)
        #define showlist(...) puts(#__VA_ARGS__)
        #define report(test, ...) ((test)?puts(#test): printf(__VA_ARGS__))
        debug("X = %d", x); showlist(The first, second, and third items.); report(x>y, "%d", y);""",
        """fprintf(stderr, "X = %d", x); puts("The first, second, and third items.");
        ((x>y)?puts("x>y"): printf("%d", y));""",
    ),
    "comma": ("#define p(f, a...) g(f, ## a)\np(1) p(1,) p(1,2,3)", "g(1) g(1,) g(1,2,3)"),
    "option": ("#define E\n#define p(...) g(0 __VA_OPT__(,) __VA_ARGS__)\np() p(E) p(1)", "g(0) g(0) g(0,1)"),
    "directive in arguments": ("#define f(x) x\nf(1\n#if 0\n2\n#else\n3\n#endif\n)", "1 3"),
    "counter": ("#define twice(x) x x\ntwice(__COUNTER__) __COUNTER__", "0 0 1"),
    "line": ('__LINE__ \\\n__LINE__\n#line 50 "b.c"\n__LINE__ __FILE__', '1 2 50 "b.c"'),
    "push and pop": (
        '#define A 1\n#pragma push_macro("A")\n#undef A\nA\n_Pragma("pop_macro(\\"A\\")") A',
        "A 1",
    ),
    "digraphs": ("%:define c(a, b) a %:%: b\nc(x, y)", "xy"),
    "universal names": ("#define caf\\u00e9 1\ncafé", "1"),
    "continued lines": ("#def\\\nine A\\ \n B 1\n// \\\nhidden\nA/*\n*/x", "B 1 x"),
    "skipped nonsense": ("#if 0\n#what don't\n#if (\n#endif\n#elif 1\nx\n#elif 1/0\n#endif", "x"),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_expansion(name):
    source, result = EXAMPLES[name]
    assert expanded(source) == expanded(result)


def test_the_command_line_defines_in_order():
    flags = ("-DA", "-DB=", "-DF(x)=x+x", "-DC=1", "-UC", "-UTRAX", "-DD=a=b")
    assert expanded("A B F(2) C TRAX __TRAX__ D", macro_flags=flags) == "1 2 + 2 C TRAX 1 a = b"


def test_trigraphs_belong_to_the_strict_standards():
    assert expanded('"??!" ??(', standard=STANDARDS["c11"]) == '"|" ['
    assert expanded('"??!"') == '"??!"'


def test_the_date_can_be_fixed(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86461")
    assert expanded("__DATE__ __TIME__") == '"Jan  2 1970" "00:01:01"'


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("#define", "1:2: error: no macro name given"),
        ("#define 1", "1:9: error: macro names must be identifiers"),
        ("#define defined", "1:9: error: 'defined' cannot be used"),
        ("#define f(a, a)", "1:14: error: duplicate macro parameter 'a'"),
        ("#define f(a,)", "1:13: error: expected a parameter name"),
        ("#define f(a", "1:11: error: missing ')'"),
        ("#define f(a) #b", "1:14: error: '#' is not followed by a macro parameter"),
        ("#define f a ##", "1:13: error: '##' cannot appear at either end"),
        ("#define f(a) a\nf(1, 2)", "2:1: error: macro 'f' takes 1 argument, but was given 2"),
        ("#define f(a) a\nf(1", "2:1: error: unterminated argument list"),
        ("#define f(a) a ## +\nf(-)", "2:3: error: pasting '-' and '+'"),
        ("#define A 1\n#define A  1\n#define A 2\nint x;", "3:9: warning: 'A' redefined"),
        ("#inclde <x>", "1:2: error: invalid preprocessing directive '#inclde'; did you mean 'include'?"),
        ("#error don't", "1:2: error: #error don't"),
        ("#if 1\n#else\n#else\n#endif", "3:2: error: #else after #else"),
        ("#endif", "1:2: error: #endif without #if"),
        ("\n#ifdef A", "2:2: error: unterminated #ifdef"),
        ("#if 1 / 0\n#endif", "1:7: error: division by zero"),
        ("#if 1.0\n#endif", "1:5: error: floating constant"),
        ("#if 1 +\n#endif", "1:7: error: expected a value after '+'"),
        ("#if (1\n#endif", "1:5: error: '(' has no ')'"),
        ("#if f(1)\n#endif", "1:6: error: missing binary operator"),
        ("#if defined\n#endif", "1:5: error: operator 'defined' requires an identifier"),
        ("#line x", "1:7: error: #line expects a positive integer"),
        ("int x; /* ", "1:8: error: unterminated comment"),
    ],
)
def test_faults(source, message):
    (found,) = messages(source)
    assert found.startswith(message)


@pytest.mark.parametrize(
    "source",
    [
        "#define a0 x\n" + "".join(f"#define a{n + 1} a{n} a{n} a{n} a{n}\n" for n in range(40)) + "a40",
        "#define d(x) x x\n" + "d(" * 60 + "1" + ")" * 60,
        "#define c(x) x ## x\n#define d(x) c(x)\n" + "d(" * 60 + "a" + ")" * 60,
        "#define f(x) x\n" + "f(" * 300 + ")" * 300,
    ],
    ids=["objects", "arguments", "pastes", "nesting"],
)
def test_runaway_expansion_meets_a_limit(source, monkeypatch):
    monkeypatch.setattr(
        "toolchain.frontend.preprocess.expansion.MAX_CALL_TOKENS", 200_000 if "f(" in source else 9999
    )
    (found,) = messages(source)
    assert "past the limit" in found


def test_long_chains_need_no_recursion():
    chain = "".join(f"#define m{n} m{n + 1}\n" for n in range(3000))
    condition = "(" * 3000 + "1" + ")" * 3000
    assert expanded(f"{chain}#if {condition}\nm0\n#endif") == "m3000"
