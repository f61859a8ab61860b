"""GNU inline assembly, in C and through clang. Expected values follow from the instructions' meanings."""

from pathlib import Path

import pytest

from tests.harness.commands import require, trax
from tests.harness.programs import build, run_image
from tests.harness.simtrax import GENERATIONS, run_simtrax

PROGRAM = Path(__file__).with_name("inline_assembly.c").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("a.c", "-O0"),
        ("a.c", "-O2 -flto"),
        ("a.c", "-Os -msoft-float -mno-barrel-shift"),
        ("a.cc", "-O0"),
        ("a.cc", "-O2"),
    ],
)
def test_operands_and_clobbers(name, flags):
    if name.endswith(".cc"):
        require("clang")
    run = run_image(build({name: PROGRAM}, *flags.split()), cycles=True)
    assert (run.status, run.stderr) == (0, "")


@pytest.mark.parametrize("generation", GENERATIONS)
def test_the_traps_of_simtrax_are_avoided(generation):
    source = r"""
    #include <trax.h>
    volatile float three = 3;
    int main(void)
    {
        int at = GetFrameBuffer(), unread;
        storef(1.0f, at, 0);
        asm volatile("LOAD %0, %1, 0" : "=r"(unread) : "r"(at + 24));
        storei(0, at, 24);
        asm volatile("ATOMIC_FPADD %0, %1, 0" :: "r"(at), "r"(12 / three) : "memory");
        trax_printi((int)loadf(at, 0));
    }"""
    assert run_simtrax(generation, build({"a.c": source}, "-O2"), dram=True).values == [5]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_many_operands_among_few_registers(level):
    """Twenty values stay alive across a statement that has fourteen operands."""
    names = [f"v{number}" for number in range(20)]
    source = f"""
    volatile int one = 1;
    int main(void)
    {{
        int {", ".join(f"{name} = one * {number}" for number, name in enumerate(names))}, sum = 0;
        for (int trip = 0; trip < 2 * one; trip++)
            asm("{"; ".join(f"ADD %0, %0, %{number}" for number in range(1, 14))}"
                : "+r"(sum) : {", ".join(f'"r"({name})' for name in names[:13])});
        return sum - ({" + ".join(names[13:])});
    }}"""
    assert run_image(build({"a.c": source}, level, "-mnum-regs=36")).status == 2 * sum(range(13)) - sum(
        range(13, 20)
    )


def test_an_instruction_of_the_users_machine(tmp_path):
    (tmp_path / "m.toml").write_text(
        'base = "trax"\nsource = "u.c"\n[instructions.MAD]\nfunction = "mad"\nunit = "INTMUL"'
    )
    (tmp_path / "u.c").write_text("int mad(int a, int b, int c) { return a * b + c; }")
    source = 'int main(int n) { asm("MAD %0, %1, %2, %0" : "+r"(n) : "r"(6), "r"(7)); return n; }'
    assert run_image(build({"a.c": source}, "-O2", f"-march={tmp_path}/m.toml")).status == 43


def test_the_stages_one_by_one_give_the_same_code(tmp_path):
    (tmp_path / "a.c").write_text(PROGRAM)
    trax("cc", "-O2", "--emit-ir", "a.c", "-o", "a.tir", cwd=tmp_path).check()
    whole = trax("cc", "-O2", "-S", "a.c", "-o", "-", cwd=tmp_path).check().stdout
    assert trax("cc", "-O2", "-S", "a.tir", "-o", "-", cwd=tmp_path).check().stdout == whole


def test_symbols_in_the_text_survive_link_time_optimisation():
    files = {
        "a.c": """
        asm(".globl twice\\ntwice: rtsd r15, 8\\n ADD r3, r5, r5");
        int twice(int);
        int main(void) { return twice(20) + other(); }""",
        "b.c": """
        int other(void) { register int x asm("r3"); asm volatile("brlid r15, two" : "=r"(x)); return x; }""",
        "c.c": "int two(void) { return 2; }",
    }
    assert run_image(build(files, "-O2", "-flto", "-w")).status == 42


def test_what_the_text_pushes_counts_towards_the_stack(tmp_path):
    (tmp_path / "a.c").write_text('int main(void) { asm("ADDI r1, r1, -64000; ADDI r1, r1, 64000"); }')
    assert "stack" in trax("cc", "a.c", cwd=tmp_path).refusal()


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ('asm("FPINVERSE %0, %0" : "+r"(a))', "unknown instruction 'FPINVERSE'"),
        ('asm volatile("ADD %0, %2" : "+r"(a))', "no operand 2"),
        ('asm("PROF %0" :: "i"(a))', "not a constant"),
        ('asm("" ::: "eax")', "unknown register name 'eax'"),
        ('asm("" ::: "r1")', "cannot have 'r1'"),
        ('asm("" :: "a"(a))', "no constraint 'a'"),
        ('asm("PRINT %H0" :: "r"(a))', "modifier 'H'"),
        ('asm(".data")', ".previous"),
    ],
)
def test_errors_point_at_the_statement(tmp_path, statement, message):
    (tmp_path / "a.c").write_text(f"int f(int a)\n{{\n{statement};\nreturn a; }}")
    refusal = trax("cc", "-c", "a.c", cwd=tmp_path).refusal()
    assert "a.c:3:" in refusal and message in refusal
