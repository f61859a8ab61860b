"""The programs in `programs/` check themselves. Another compiler confirms what they expect."""

import re
from pathlib import Path

import pytest

from tests.harness.clang import CLANGS, llvm_text
from tests.harness.commands import require, trax
from tests.harness.host import run_on_host
from tests.harness.programs import build, run_c, run_image

FOLDER = Path(__file__).with_name("programs")
ORACLES = {
    "declarations": "gcc", "expressions": "gcc", "initialisers": "gcc", "statements": "gcc", "vectors": "gcc",
    "swizzles": "clang", "jumps": "gcc", "complex": "gcc", "atomics": "clang", "c23": "clang-19",
}  # fmt: skip


def flags_of(name):
    return f"-I{FOLDER}", "-std=gnu23" if name == "c23" else "-std=gnu17"


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.c")))
def test_on_the_simulator(name, level):
    run = run_c((FOLDER / f"{name}.c").read_text(encoding="utf-8"), level, "-w", *flags_of(name))
    assert (run.status, run.stdout, run.stderr) == (0, "", "")


@pytest.mark.parametrize("name", ORACLES)
def test_on_the_host(name):
    flags = [*flags_of(name), *[f"--embed-dir={FOLDER}"] * (name == "c23")]
    assert run_on_host(ORACLES[name], (FOLDER / f"{name}.c").read_text(encoding="utf-8"), *flags) == ""


def test_a_memory_clobber_keeps_accesses_on_both_sides(tmp_path):
    (tmp_path / "a.c").write_text('int a; int f(void) { a = 1; asm("" ::: "memory"); return a++; }')
    code = trax("cc", "-O2", "-S", "a.c", "-o", "-", cwd=tmp_path).check().stdout
    assert re.findall(r"(SWI|LWI)\s.*\ba$", code, re.MULTILINE) == ["SWI", "LWI", "SWI"]


@pytest.mark.parametrize("name", ["a.c", "a.cc"])
def test_single_precision_constants(name):
    if name == "a.cc":
        require("clang")
    source = f"""
    double table[] = {{{"0.1, " * 300}}};
    int main(void) {{ return sizeof 0.1 + 10 * sizeof __DBL_MAX__ + 100 * (table[0] == 0.1f); }}"""
    status = 184 if name == "a.c" else 84  # clang keeps the digits of a constant that initialises a double
    assert run_image(build({name: source}, "-fsingle-precision-constant")).status == status


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("clang", CLANGS)
def test_computed_goto_through_clang(clang, level, tmp_path):
    (tmp_path / "a.c").write_text("""
    volatile char code[] = {0, 1, 0, 1, 2};
    int main(void)
    {
        static const int offsets[] = {0, &&twice - &&add, &&stop - &&add};
        static void *const handlers[] = {&&add, &&twice, &&stop};
        int sum = 0, at = 0;
        goto *handlers[code[at++]];
        add: sum++; goto *(&&add + offsets[code[at++]]);
        twice: sum *= 2; goto *handlers[code[at++]];
        stop: return sum;
    }""")
    text = llvm_text(require(clang), tmp_path / "a.c", tmp_path / "a.ll", level).read_text()
    assert run_image(build({"a.ll": text}, level)).status == 6


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_musttail_takes_no_stack(level):
    source = """
    struct pair { int even, odd; };
    static struct pair odd(int n, char step);
    struct pair (*volatile next)(int, char) = odd;
    static struct pair even(int n, char step)
    {
        if (!n) return (struct pair){1, 0};
        __attribute__((musttail)) return next(n - step, step);
    }
    static struct pair odd(int n, char step)
    {
        if (n) [[gnu::musttail]] return even(n - step, step);
        return (struct pair){0, 7};
    }
    int main(void) { return even(20001, 1).odd; }"""
    assert run_c(source, level).status == 7
