"""A pragma or an attribute that changes a program's meaning is honoured or refused."""

import pytest

from tests.harness.commands import require, trax
from tests.harness.host import run_on_host
from tests.harness.programs import build, run_c, run_image
from tests.harness.syntax import checked, expanded

SPOKEN_BY_BOTH = [
    "pack(push, outer, 1)", "pack(push, 2)", "pack(push, inner)", "pack(0x4)", "pack(pop, inner)",
    "pack(pop, outer)", "pack(2u)", "pack(push)", "pack(0)", "pack(pop)", "pack()", "pack(pop)",
]  # fmt: skip
PACKS = {
    "gcc": [*SPOKEN_BY_BOTH, "pack(1);", "pack(push, 2, label)", "pack(pop, label)"],
    "clang": [*SPOKEN_BY_BOTH, "pack(push, TWO)", "pack(show)", "pack(pop, 4)", "pack(TWO)"],
}


def printing_sizes(declarations, count):
    sizes = "".join(f'printf("%d ", (int)sizeof(struct s{number}));' for number in range(count))
    return f"int printf(const char *, ...);\n{declarations}\nint main(void) {{ {sizes} }}"


@pytest.mark.parametrize("compiler", PACKS)
def test_pack_in_every_form(compiler):
    lines = [
        f"#pragma {each}\nstruct s{n} {{ char a; double b; }};" for n, each in enumerate(PACKS[compiler])
    ]
    source = printing_sizes("\n".join(["#define TWO 2", *lines]), len(lines))
    assert run_c(source, "-w").stdout == run_on_host(compiler, source)


def test_a_pragma_among_arguments_does_not_reach_back():
    declarations = """#define SAME(text) text
        struct s0 { char a; int b; };
        SAME(
        #pragma pack(1)
        struct s1 { char a; int b; };)"""
    source = printing_sizes(declarations, 2)
    assert run_c(source).stdout == run_on_host("gcc", source)


def test_typeof_keeps_a_typedefs_alignment():
    declarations = """typedef int wide __attribute__((aligned(16)));
        wide v, *p; struct { wide m; } r; int own __attribute__((aligned(16)));"""
    operands = ["v", "*p", "*&v", "r.m", "own"]
    declarations += "".join(
        f"struct s{n} {{ char a; typeof({each}) b; }};" for n, each in enumerate(operands)
    )
    source = printing_sizes(declarations, len(operands))
    assert run_c(source).stdout == run_on_host("gcc", source)


def test_aligned_with_no_number():
    source = printing_sizes("struct s0 { char a __attribute__((aligned)); };", 1)
    assert run_c(source).stdout == run_on_host("gcc", source)


def test_redefine_extname_renames_what_is_declared_before_or_after():
    files = {
        "a.c": """int before(void);
            #define NEW two
            #pragma redefine_extname before one
            #pragma redefine_extname after NEW
            #pragma redefine_extname fabsf four
            #pragma redefine_extname own one
            extern int after; float fabsf(float); static int own(void) { return 8; }
            int main(void) { return before() + after + fabsf(0) + own(); }""",
        "b.c": "int one(void) { return 1; } int two = 2; float four(float x) { return 4; }",
    }
    assert run_image(build(files, "-O2")).status == 15


def test_weak_with_a_semicolon():
    assert run_c("#pragma weak absent;\nint absent(void); int main(void) { return !absent; }").status == 1


@pytest.mark.parametrize(
    ("attribute", "flag", "letter"), [("common", "-fno-common", "C"), ("nocommon", "-fcommon", "B")]
)
def test_common_for_one_variable(attribute, flag, letter, tmp_path):
    (tmp_path / "a.c").write_text(f"int shared __attribute__(({attribute}));")
    trax("cc", "-c", flag, "a.c", cwd=tmp_path).check()
    assert trax("nm", "a.o", cwd=tmp_path).stdout.split()[-2:] == [letter, "shared"]


@pytest.mark.parametrize(
    ("source", "name"),
    [
        *[(f"#pragma {each}", each.split("(")[0]) for each in (
            "scalar_storage_order big-endian", "ms_struct on", "options align=packed", "align=mac68k",
            "clang attribute push(__attribute__((weak)), apply_to = function)", 'clang section bss="b"',
            "clang fp eval_method(double)", "STDC FENV_ROUND FE_UPWARD", "STDC FLOAT_CONST_DECIMAL64 ON",
            "pack(3)", "pack(pop, never)", "pack(pull)", "pack(push,)", "pack", "weak", "redefine_extname",
        )],
        ('#pragma GCC optimize("O2,short-enums")', "short-enums"),
        ("#pragma GCC poison gets\nint gets;", "poison"),
        ("#pragma GCC poison gets\n#ifdef gets\n#endif", "poison"),
        *[(f"int b, a __attribute__(({each}));", each.split("(")[0]) for each in (
            'section(".init_array")', 'section(".table")', "copy(b)", "address_space(1)", "no_reorder",
            'symver("a@V1")', 'optimize("-ftrapv")', 'scalar_storage_order("big-endian")',
        )],
        ("char *p __attribute__((mode(SI)));", "mode"),
        ("int a __attribute__((unavailable)); int *p = &a;", "unavailable"),
        ("double sin(double), a __attribute__((weak)) = sin(1);", "weak"),
        ("double sin(double), a[] = {[0 ... 20000] = sin(1)};", "limit"),
    ],
)  # fmt: skip
def test_refusals(source, name):
    (found,) = checked(source, "-w")
    assert found.severity == "error" and name in found.message


HINTS = """
#pragma scalar_storage_order little-endian
#pragma ms_struct off
#pragma STDC FP_CONTRACT OFF
#pragma GCC optimize("O3", "unroll-loops", "no-strict-aliasing")
#pragma GCC visibility push(hidden)
#define OLD gets
#pragma GCC poison gets
__attribute__((section(".text.hot"), optimize(2), no_icf)) int OLD(void) { return 0; }
"""


def test_what_changes_nothing_is_taken_in_silence():
    assert checked(HINTS, "-Wall") == []


def test_preprocessing_alone_refuses_no_pragma():
    assert expanded("#pragma ms_struct on") == "#pragma ms_struct on"


@pytest.mark.parametrize(
    "source",
    [
        '#pragma GCC optimize "no-fast-math"',
        "#pragma float_control(precise, on)",
        "#pragma clang fp reassociate(off)",
        '__attribute__((optimize("-fno-associative-math"))) void f(void);',
    ],
)
@pytest.mark.parametrize("name", ["a.c", "a.cc"])
def test_exactness_cannot_be_had_under_fast_math(source, name, tmp_path):
    if name == "a.cc":
        require("clang")
    (tmp_path / name).write_text(source)
    trax("cc", "-c", name, cwd=tmp_path).check()
    assert "-ffast-math" in trax("cc", "-c", "-ffast-math", name, cwd=tmp_path).refusal()


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ('__attribute__((section("table"))) void f() {}', "section"),
        ('__attribute__((section(".init"))) void f() {}', "section"),
        ('#pragma clang section bss="b"\nint a;', "section"),
        ("int b = 1; __attribute__((used, __copy__(b))) int a;", "copy"),
        ("#pragma scalar_storage_order big-endian", "scalar_storage_order"),
        ('#pragma GCC optimize("O2", "short-enums")', "short-enums"),
        ('#define F "single-precision-constant"\n[[gnu::optimize(F)]] void f();', "single-precision"),
        ("#pragma pack(1);", "pack"),
    ],
)
def test_refusals_in_cxx(source, name, tmp_path):
    require("clang")
    (tmp_path / "a.cc").write_text(source)
    assert name in trax("c++", "-c", "a.cc", cwd=tmp_path).refusal()
    (tmp_path / "a.cc").write_text(f"#if !TRAX\n{source}\n#endif")
    trax("c++", "-c", "a.cc", cwd=tmp_path).check()
