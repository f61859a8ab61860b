"""A flag that changes a result in gcc or GNU ld is honoured, or refused by name. Results are gcc 12's."""

from pathlib import Path

import pytest

from tests.harness.commands import require, trax
from tests.harness.programs import load_image, run_image


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("empty.c").write_text("int x;")
    return tmp_path


def run(flags, **sources):
    """Each keyword is a file, with `_` for its dot."""
    names = [name.replace("_", ".") for name in sources]
    for name, text in zip(names, sources.values(), strict=True):
        Path(name).write_text(text)
    trax("cc", *names, *flags.split(), "-o", "program").check()
    return run_image(load_image("program"))


def preprocessed(text, flags):
    Path("text.c").write_text(text)
    return trax("cc", "-E", "-P", "text.c", *flags.split()).check().stdout.strip()


@pytest.mark.parametrize(
    ("flag", "undone_by"),
    [
        ("-funsigned-char", "-fsigned-char"),
        ("-fno-signed-char", "-fno-unsigned-char"),
        ("-fshort-enums", "-fno-short-enums"),
        ("-ftrapv", "-fwrapv"),
        ("-m64", "-m32"),
        ("-EB", "-EL"),
        ("-mms-bitfields", "-mno-ms-bitfields"),
        ("-fexec-charset=IBM1047", "-fexec-charset=UTF-8"),
        ("-fno-dollars-in-identifiers", "-fdollars-in-identifiers"),
        ("-fsanitize=address", "-fno-sanitize=address"),
        ("-fsanitize=undefined", "-fno-sanitize=all"),
    ],
)
def test_a_refused_flag_is_refused_only_while_it_is_in_force(flag, undone_by):
    assert f"'{flag}' is not supported" in trax("cc", "-c", "empty.c", undone_by, flag).refusal()
    assert trax("cc", "-c", "empty.c", flag, undone_by).check().stderr == ""


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("-Wa,--defsym,N=1", "--defsym"),
        ("-z muldefs", "muldefs"),
        ("-Wl,-z,stack-size=9", "stack-size"),
        ("-Wl,-unresolved-symbols=ignore-all", "-unresolved-symbols"),
        ("-Wl,--pop-state", "--push-state"),
        ("-I-", "-I-"),
        ("-MD -MG", "-MG"),
        ("-finput-charset=hex", "hex"),
        ("-ffile-prefix-map=/a", "OLD=NEW"),
        ("-Xclang -fno-such-thing", "-fno-such-thing"),
    ],
)
def test_refusals(flags, named):
    assert named in trax("cc", "empty.c", *flags.split()).refusal()


@pytest.mark.parametrize("flag", ["-mfma", "-mavx2", "-mcpu=m1", "-mthumb", "-fstack-protector-all"])
def test_a_flag_that_is_not_heeded_draws_one_warning(flag):
    (line,) = trax("cc", "-c", "empty.c", "-Werror", flag, flag).check().stderr.splitlines()
    assert f"warning: ignoring '{flag}'" in line


@pytest.mark.parametrize(
    ("text", "flags", "result"),
    [
        ("??=define A 1\nA", "-trigraphs", "1"),
        ("??!", "-trigraphs -std=gnu99", "??!"),
        ("__STDC_HOSTED__", "-ffreestanding", "0"),
        ("__STDC_HOSTED__", "-ffreestanding -fhosted -fno-builtin", "1"),
        ("_REENTRANT", "-pthread", "1"),
        ("__FINITE_MATH_ONLY__", "-Ofast", "1"),
        ("__FINITE_MATH_ONLY__", "-Ofast -O2", "0"),
        ("__FAST_MATH__", "-fsigned-zeros -ffast-math", "1"),
        ("__FAST_MATH__", "-ffast-math -fsigned-zeros", "__FAST_MATH__"),
        ("__FILE__ __BASE_FILE__", "-ffile-prefix-map=text=a -fmacro-prefix-map=te=b", '"bxt.c" "bxt.c"'),
        ("__FILE__", "-fdebug-prefix-map=text=a", '"text.c"'),
    ],
)
def test_flags_that_the_preprocessor_shows(text, flags, result):
    assert preprocessed(text, flags) == result


@pytest.mark.parametrize(
    "flags", ["-ffast-math -fno-reciprocal-math", "-fno-unsafe-math-optimizations -Ofast"]
)
def test_a_part_of_fast_maths_can_be_taken_back(flags):
    source = "volatile float five = 5; int main(void) { return five / 3 == 0x1.aaaaaap0f; }"
    assert run(f"-O2 {flags}", a_c=source).status == 1


def test_keywords_come_and_go():
    assert run("-fno-asm", a_c="int main(void) { int typeof = 2, asm = 3; return typeof * asm; }").status == 6
    assert run("-std=c99 -fasm", a_c="int main(void) { typeof(1.0) x; return sizeof x; }").status == 8


def test_the_input_charset_covers_headers():
    Path("word.h").write_bytes('#define WORD "\u043b\u0443\u0447"\n'.encode("koi8-r"))
    source = '#include <stdio.h>\n#include "word.h"\nint main(void) { puts(WORD); }'
    assert run("-finput-charset=KOI8-R", a_c=source).stdout == "\u043b\u0443\u0447\n"


@pytest.mark.parametrize("level", ["-O0", "-O2 -flto"])
def test_a_prefix_map_gives_the_same_object_in_any_folder(folder, level):
    for name in ("one", "two"):
        source = folder / name / "a.c"
        source.parent.mkdir()
        source.write_text("static char *name(void) { return __FILE__; }\nchar *f(void) { return name(); }")
        flags = [*level.split(), "-g", f"-ffile-prefix-map={source.parent}=."]
        trax("cc", "-c", *flags, source, "-o", f"{name}.o").check()
    assert Path("one.o").read_bytes() == Path("two.o").read_bytes()


def test_search_variables_come_after_the_flags_of_their_kind(monkeypatch):
    for name in ("flag", "cpath", "system", "variable"):
        Path(name).mkdir()
        Path(name, "h.h").write_text(f"{name}\n#if __has_include_next(<h.h>)\n#include_next <h.h>\n#endif\n")
    monkeypatch.setenv("CPATH", "absent:cpath")
    monkeypatch.setenv("C_INCLUDE_PATH", "variable")
    order = preprocessed("#include <h.h>", "-isystem system -Iflag").split()
    assert order == ["flag", "cpath", "system", "variable"]


def test_library_path_never_hides_a_bundled_library(monkeypatch):
    Path("lib").mkdir()
    Path("lib/libm.a").write_text("the host's")
    Path("five.c").write_text("int five = 5;")
    trax("cc", "-c", "five.c").check()
    trax("ar", "rc", "lib/libfive.a", "five.o").check()
    monkeypatch.setenv("LIBRARY_PATH", "lib")
    assert run("-lfive -lm", a_c="extern int five; int main(void) { return five; }").status == 5


def test_generated_headers_are_listed():
    Path("a.c").write_text('#include "made.h"\n#include <system.h>\n')
    assert trax("cc", "-MM", "-MG", "a.c").check().stdout.split() == ["a.o:", "a.c", "\\", "made.h"]
    assert "system.h" in trax("cc", "-M", "-MG", "a.c").check().stdout


def test_a_header_compiled_alone_is_checked_and_gets_its_files():
    Path("a.h").write_text('#include "b.h"\n')
    Path("b.h").write_text("enum { B = 4 };\n")
    trax("cc", "-MMD", "a.h", "-o", "a.h.gch").check()
    assert "b.h" in Path("a.h.d").read_text()
    for flags in ("-include a.h", "-Xclang -include-pch -Xclang a.h.gch"):
        assert run(flags, a_c="int main(void) { return B; }").status == 4
    Path("b.h").write_text("int x = ;\n")
    assert "b.h:1" in trax("cc", "-c", "a.h", "-o", "a.h.gch").refusal()


@pytest.mark.parametrize("level", ["-O0", "-O2 -flto"])
def test_wrapping_catches_only_other_objects_uses(level):
    sources = {
        "main_c": "int f(void), g(void); int main(void) { int (*p)(void) = f; return p() + g(); }",
        "real_c": "int f(void) { return 1; } int g(void) { return 2 * f(); }",
        "wrap_c": """int __real_f(void), __real_main(void);
            int __wrap_f(void) { return 10 * __real_f(); }
            int __wrap_main(void) { return 100 + __real_main(); }""",
    }
    assert run(f"{level} -Wl,--wrap=f,--wrap,main", **sources).status == 112


def test_wrapping_a_bundled_function():
    source = """#include <stdlib.h>
        int __real_atoi(const char *);
        int __wrap_atoi(const char *text) { return __real_atoi(text) + 1; }
        int main(void) { return atoi("41"); }"""
    assert run("-Wl,--wrap=atoi", a_c=source).status == 42


def test_the_state_of_whole_archives_is_restored():
    for name, step in (("one", 1), ("two", 2)):
        Path(f"{name}.c").write_text(
            f"extern int n; __attribute__((constructor)) static void add(void) {{ n += {step}; }}"
        )
        trax("cc", "-c", f"{name}.c").check()
        trax("ar", "rc", f"{name}.a", f"{name}.o").check()
    flags = "-Wl,--push-state,--whole-archive one.a -Wl,--pop-state two.a"
    assert run(flags, a_c="int n; int main(void) { return n; }").status == 1


def test_stripping_afterwards_gives_the_linker_s_bytes():
    for ours, linker_s in (("-s", "-s"), ("-g", "-Wl,-S")):
        run(f"-g {linker_s}", a_c="int main(void) { return 0; }")
        trax("cc", "-g", "a.c", "-o", "full").check()
        trax("strip", ours, "full").check()
        assert Path("full").read_bytes() == Path("program").read_bytes()


COPIES = """int copies;
struct S { S() {} S(const S &) { copies++; } };
S make() { return S(); }
int main() { S s = make(); return copies; }"""
DEEP = """template <int N> struct Depth { enum { value = Depth<N - 1>::value + 1 }; };
template <> struct Depth<0> { enum { value = 0 }; };
int main() { return Depth<1100>::value - 1000; }"""


@pytest.mark.parametrize(
    ("flags", "source", "status"),
    [
        ("-fno-elide-constructors", COPIES, 2),
        ("-fno-elide-constructors -felide-constructors", COPIES, 0),
        ("-ftemplate-depth=1200", DEEP, 100),
        ("-fno-access-control", "class A { static const int n = 3; }; int main() { return A::n; }", 3),
        ("-fno-operator-names", "int main() { int xor = 4; return xor; }", 4),
        ("-ansi", "#include <trax.hpp>\n#include <cmath>\nint main() { return __cplusplus == 199711; }", 1),
        ("-ffast-math -Werror", "int main() { return __FINITE_MATH_ONLY__; }", 1),
        ("-ffreestanding -Werror", "int main() { return 5 + __STDC_HOSTED__; }", 5),
        ("-trigraphs -w", "int main() ??< return 6; ??>", 6),
        ("-ffile-prefix-map=a=b", "int main() { return __FILE__[0]; }", ord("b")),
    ],
    ids=lambda value: value if str(value).startswith("-") else "",
)
def test_clang_gets_what_it_understands(flags, source, status):
    require("clang")
    assert run(flags, a_cc=source).status == status


@pytest.mark.parametrize("flag", ["-frtti", "-fexceptions"])
def test_what_our_cxx_lacks_draws_a_warning_in_cxx_alone(flag):
    require("clang")
    assert flag in trax("cc", "-c", "-xc++", "empty.c", flag).check().stderr
    assert trax("cc", "-c", "empty.c", flag).check().stderr == ""


def test_the_rules_of_cxx_are_complete_and_its_headers_are_inputs():
    require("clang")
    Path("first.h").write_text('#include "in ner.h"\n')
    Path("first.h.gch").write_text("another compiler's")
    Path("in ner.h").touch()
    Path("a.cc").write_text('#include <cstddef>\n#ifdef MADE\n#include "made.h"\n#endif\n')
    flags = ["a.cc", "-include", "first.h"]
    rule = trax("c++", "-MM", "-MG", "-DMADE", *flags).check().stdout
    assert rule.replace(" \\\n", "") == "a.o: a.cc first.h in\\ ner.h made.h\n"
    assert "cstddef" in trax("c++", "-M", *flags).check().stdout
    assert "same as output" in trax("c++", "-c", *flags, "-o", "in ner.h").refusal()


def test_no_macro_of_cxx_names_another_processor():
    require("clang")
    assert "mips" not in trax("c++", "-E", "-dM", "-xc++", "empty.c").check().stdout.lower()


def test_a_diagnostic_pragma_in_a_macro_covers_what_lands_beside_it():
    Path("a.c").write_text(
        """#define QUIET(x) _Pragma("GCC diagnostic push") \\
            _Pragma("GCC diagnostic ignored \\"-Wdeprecated-declarations\\"") x _Pragma("GCC diagnostic pop")
        #define SECOND_LOUD(x, y) y; QUIET(x;)
        __attribute__((deprecated)) int old(void);
        void f(void) { SECOND_LOUD(old(),
                                   old())
            old(); }"""
    )
    warnings = [line for line in trax("cc", "-c", "a.c").check().stderr.splitlines() if "warning:" in line]
    assert [line.split(":")[1] for line in warnings] == ["6", "7"]


@pytest.mark.parametrize(("flag", "level"), [("-O00", "O0"), ("-O02", "O2"), ("-O10", "O3")])
def test_a_level_is_a_number(flag, level):
    def ir(*flags):
        return trax("cc", *flags, "--emit-ir", "empty.c", "-o", "-").check().stdout

    assert ir(flag) == ir(f"-{level}")


def test_a_misspelt_kind_of_remark_is_refused():
    assert "did you mean 'inline'" in trax("cc", "-S", "empty.c", "-fopt-info-inlined").refusal()
    trax("cc", "-S", "empty.c", "-fopt-info-vec-all").check()
