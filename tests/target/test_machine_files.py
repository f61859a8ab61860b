"""`-march=FILE.toml`, from the file to the run."""

import json
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode

import pytest

from tests.harness.commands import require, trax
from tests.harness.engines import agreed, needs_cc
from tests.harness.machine_files import built, mnemonics, write_machine
from toolchain.sim.run import simulate
from toolchain.sim.settings import Settings
from toolchain.target.features import Features

MAD = "int mad(int a, int b, int c) { return a * b + c; }\n"
CALLS_MAD = "int mad(int, int, int); volatile int six = 6; int main(void) { return mad(six, 7, 1); }"
WIDEST = """
typedef struct { int w[4]; } Quad;
Quad mix(Quad a, Quad b, Quad c, Quad d)
{
    return (Quad){ { a.w[0] + d.w[3], a.w[1] * d.w[2], b.w[2] - c.w[1], b.w[3] ^ c.w[0] } };
}
"""
CALLS_WIDEST = """
typedef struct { int w[4]; } Quad;
Quad mix(Quad, Quad, Quad, Quad), q[] = { { 1, 2, 3, 4 }, { 5, 6, 7, 8 }, { 9, 1, 2, 3 }, { 4, 5, 6, 7 } };
int main(void) { Quad r = mix(q[0], q[1], q[2], q[3]); return r.w[0] + 2 * r.w[1] + 3 * r.w[2] + 4 * r.w[3]; }
"""
WIDEST_STATUS = (1 + 7) + 2 * (2 * 6) + 3 * (7 - 1) + 4 * (8 ^ 9)


@pytest.mark.parametrize("flags", ["-O0", "-O1", "-Os", "-O2 -flto", "-O2 machine.c", "-O2 -msoft-float"])
def test_a_call_becomes_the_instruction(flags, tmp_path):
    image = built(tmp_path, CALLS_MAD, write_machine(tmp_path, MAD, "mad"), *flags.split())
    assert "MAD" in mnemonics(image) and simulate(image).status == 43


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_from_cxx(level, tmp_path):
    require("clang++")
    program = CALLS_WIDEST.replace(
        "Quad mix(Quad, Quad, Quad, Quad),", 'extern "C" Quad mix(Quad, Quad, Quad, Quad); Quad'
    )
    image = built(tmp_path, program, write_machine(tmp_path, WIDEST, "mix"), level, name="main.cc")
    assert "MIX" in mnemonics(image) and simulate(image).status == WIDEST_STATUS


@pytest.mark.parametrize(
    ("program", "uses_it", "status"),
    [
        (
            "int mad(int, int, int), (*volatile p)(int, int, int) = mad; int main() { return p(6, 7, 1); }",
            1,
            43,
        ),
        ("int mad(); int main(void) { return mad(6, 7, 1); }", 1, 43),
        ('#include "machine.c"\nint main(void) { return mad(6, 7, 1); }', 1, 43),
        ("static int mad(int a, int b, int c) { return a; } int main(void) { return mad(6, 7, 1); }", 0, 6),
        ('int main(void) { int d; asm("MAD %0, %1, %2, %2" : "=r"(d) : "r"(5), "r"(4)); return d; }', 1, 24),
    ],
)
def test_other_ways_to_name_it(program, uses_it, status, tmp_path):
    image = built(tmp_path, program, write_machine(tmp_path, f"static inline {MAD}", "mad"))
    assert (mnemonics(image).count("MAD"), simulate(image).status) == (uses_it, status)


@pytest.mark.parametrize(
    ("expression", "latency", "found"),
    [
        ("a * b + c", 2, 1),
        ("c + b * a", 2, 1),
        ("a * b + c * c + a * a", 2, 2),
        ("a * b + c", 9, 0),
        ("a * b - c", 2, 0),
        ("(a + b) * c", 2, 0),
    ],
)
def test_an_expression_is_found_where_it_pays(expression, latency, found, tmp_path):
    march = write_machine(tmp_path, MAD.replace("int", "float"), "mad", latency=latency)
    function = f"__attribute__((noinline)) float f(float a, float b, float c) {{ return {expression}; }}"
    image = built(tmp_path, function + "int main(void) { return f(6, 7, 2); }", march, "-O2")
    assert mnemonics(image).count("MAD") == found
    assert simulate(image).status == eval(expression, {"a": 6, "b": 7, "c": 2})


def test_stage_by_stage_without_the_machine_file(tmp_path):
    march = write_machine(tmp_path, WIDEST, "mix")
    built(tmp_path, CALLS_WIDEST, march, "-O2")
    trax("cc", march, "-O2", "--emit-ir", "main.c", "-o", "a.tir", cwd=tmp_path).check()
    (tmp_path / "machine.toml").unlink(), (tmp_path / "machine.c").unlink()
    for command, source, output in [("opt", "a.tir", "b.tir"), ("llc", "b.tir", "a.s"), ("as", "a.s", "a.o")]:
        trax(command, source, "-o", output, cwd=tmp_path).check()
    trax("ld", "a.o", "-o", "staged", cwd=tmp_path).check()
    assert (tmp_path / "staged").read_bytes() == (tmp_path / "program").read_bytes()
    assert trax("sim", "staged", cwd=tmp_path).status == WIDEST_STATUS

    (tmp_path / "b.s").write_text(trax("objdump", "-d", "a.o", cwd=tmp_path).check().stdout)
    trax("as", "b.s", "-o", "b.o", cwd=tmp_path).check()
    assert (tmp_path / "b.o").read_bytes() == (tmp_path / "a.o").read_bytes()
    exported = trax("objcopy", "-O", "simtrax-2016", "staged", "out.s", cwd=tmp_path).check()
    assert "simtrax must be taught" in exported.stderr
    assert re.search(r"\tMIX\t(r\d+, ){19}r\d+\n", (tmp_path / "out.s").read_text())
    assert "'MIX'" in trax("llc", "-march=trax", "b.tir", "-o", "-", cwd=tmp_path).refusal()


CHAIN = ".globl main\nmain: {0}\n{0}\n{0}\nrtsd r15, 8\nBITAND r3, r5, r0\n"


def cycles(folder, line, march, *flags):
    built(folder, CHAIN.format(line), march, name="main.s")
    return int(re.search(r"(\d+) cycles", trax("sim", "program", "--cycles", *flags, cwd=folder).stderr)[1])


@pytest.mark.parametrize("latency", [1, 8, 40])
def test_a_latency_counts_as_a_built_in_unit_s(latency, tmp_path):
    march = write_machine(tmp_path, MAD, "mad", latency=latency)
    (tmp_path / "slow.config").write_text(f"FPMUL {latency} 1\n")
    (tmp_path / "configured.toml").write_text('config = "slow.config"')
    (tmp_path / "refigured.toml").write_text(f"[units.FPMUL]\nlatency = {latency}")
    expected = cycles(tmp_path, "FPMUL r5, r5, r5", "-march=trax", "--config-file", "slow.config")
    assert cycles(tmp_path, "MAD r5, r5, r5, r5", march) == expected
    assert cycles(tmp_path, "FPMUL r5, r5, r5", "-march=configured.toml") == expected
    assert cycles(tmp_path, "FPMUL r5, r5, r5", "-march=refigured.toml") == expected


def test_a_config_may_name_a_new_unit(tmp_path):
    march = write_machine(tmp_path, MAD, "mad", latency=3)
    (tmp_path / "slow.config").write_text("NEW 9 2\n")
    (tmp_path / "slow.toml").write_text('config = "slow.config"\n' + (tmp_path / "machine.toml").read_text())
    for flags in (["-mtune=slow.config", march], ["-march=slow.toml"]):
        assert "| NEW | 9 | 2 |" in trax("cc", *flags, "--print-machine", cwd=tmp_path).check().stdout
    assert "unknown unit 'NEW'" in trax("cc", "-mtune=slow.config", "--print-machine", cwd=tmp_path).refusal()

    def run(*flags):
        image = built(tmp_path, CALLS_MAD, "-O2", *flags)
        return Settings().for_image(image).machine(image).units["NEW"].latency, simulate(image).status

    assert (run(march, "-mtune=slow.config"), run("-march=slow.toml")) == ((3, 43), (9, 43))


def test_flags_override_the_machine_s_config(tmp_path):
    (tmp_path / "slow.config").write_text("FPMUL 9 1\n")
    (tmp_path / "usual.config").write_text("")
    (tmp_path / "m.toml").write_text('config = "slow.config"\nunits.BOX = { latency = 8, area = 0.5 }')
    reference = trax("cc", "-march=m.toml", "--print-machine", cwd=tmp_path).check().stdout
    assert "| FPMUL | 9 | 1 |" in reference and "| BOX | 8 | 1 | 0.5 |" in reference
    assert (
        "| FPMUL | 2 |"
        in trax("cc", "-mtune=generic", "-march=m.toml", "--print-machine", cwd=tmp_path).stdout
    )
    usual = cycles(tmp_path, "FPMUL r5, r5, r5", "-march=trax")
    assert cycles(tmp_path, "FPMUL r5, r5, r5", "-march=m.toml", "--config-file", "usual.config") == usual


@needs_cc
def test_many_slow_results_in_flight_are_no_trap(tmp_path):
    march = write_machine(tmp_path, WIDEST, "mix", latency=30)
    lines = [f"MIX r{n}, r{n + 1}, r{n + 2}, r{n + 3}{', r0' * 16}" for n in range(32, 80, 4)]
    image = built(tmp_path, CHAIN.format("\n".join(lines + ["ADDI r5, r0, 1"] * 40)), march, name="main.s")
    assert agreed(image, cycles=True)["status"] == 0


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("return 7 / a;", "division by zero"),
        ("return 7LL * 77777777777 / a;", "division by zero"),
        ("return table[a + 1000000];", "outside its tables"),
        ("if (!a) __builtin_trap(); return 1;", "aborted"),
        ("volatile int own[99] = { a }; return risk(own[0]) + own[1];", "stack"),
    ],
)
def test_a_fault_is_shown_at_its_own_line(statement, cause, tmp_path):
    source = f"static const int table[] = {{ 1, 2, 4 }};\nint risk(int a)\n{{\n{statement}\n}}"
    march = write_machine(tmp_path, source, "risk")
    loop = "int risk(int); volatile int n = 900, sum;\nint main(void) { sum = risk(n - 900); }"
    fault = simulate(built(tmp_path, loop, march, "-O2", "-g")).fault
    assert fault.position.file == "machine.c" and cause in fault.message and "RISK" in fault.message
    assert fault.position.line == 4 or cause == "stack"
    assert fault.notes[0].position[:2] == ("main.c", 2)


def test_one_that_may_fault_never_runs_early(tmp_path):
    march = write_machine(tmp_path, "int share(int a, int b) { return b / a; }", "share")
    loop = "int s = 0, d = zero; for (int i = 0; i < n; i++) if (d) s += share(d, 5); return s;"
    program = f"int share(int, int); volatile int zero, n = 9; int main(void) {{ {loop} }}"
    assert simulate(built(tmp_path, program, march, "-O2")).status == 0


def test_a_fault_in_translated_code(tmp_path):
    march = write_machine(tmp_path, "int share(int a, int b)\n{ return a > 9 ? a : b / a; }", "share")
    program = (
        "int share(int, int); volatile int s; int main(void) { for (int i = 99999;; i--) s = share(i, 5); }"
    )
    assert simulate(built(tmp_path, program, march, "-O2"), Settings()).fault.position[:2] == ("machine.c", 2)


def test_translated_code_keeps_the_bits_of_a_nan(tmp_path):
    march = write_machine(
        tmp_path, "#include <trax.h>\nfloat low(float a, float b) { return -min(a, b); }", "low"
    )
    program = """
        float low(float, float);
        volatile union { unsigned bits; float value; } in, out;
        int main(void) {
            for (int i = 0; i <= 50000; i++) {
                in.bits = i < 50000 ? i : 0x7F800001;
                out.value = low(1, in.value);
            }
            return out.bits == 0xFF800001;
        }
    """
    assert simulate(built(tmp_path, program, march, "-O2")).status == 1


def test_objects_link_unless_their_machines_disagree(tmp_path):
    sources = {
        "main": ("int f(int), g(int); int main(void) { return f(3) + g(3); }", "-march=trax"),
        "f": (
            "int mad(int, int, int); int f(int x) { return mad(x, x, 1); }",
            write_machine(tmp_path, MAD, "mad"),
        ),
        "g": (
            "int cube(int); int g(int x) { return cube(x); }",
            write_machine(
                tmp_path, "int cube(int x) { return x * x * x; }\n" + MAD, "cube", "mad", name="more"
            ),
        ),
        "other": (
            "int g(int x) { return x; }",
            write_machine(tmp_path, MAD.replace("+", "-"), "mad", name="other"),
        ),
    }
    for name, (text, march) in sources.items():
        (tmp_path / "unit.c").write_text(text)
        trax("cc", march, "-c", "unit.c", "-o", f"{name}.o", cwd=tmp_path).check()
    trax("ld", "main.o", "f.o", "g.o", "-o", "program", cwd=tmp_path).check()
    assert trax("sim", "program", cwd=tmp_path).status == 10 + 27
    refusal = trax("ld", "main.o", "f.o", "other.o", cwd=tmp_path).refusal()
    assert re.search("other.o: .* f.o disagree about the instruction 'MAD'", refusal)


def test_make_hears_of_every_file(tmp_path):
    (tmp_path / "own.h").write_text(MAD)
    (tmp_path / "slow.config").write_text("")
    march = write_machine(tmp_path, '#include "own.h"', "mad")
    built(tmp_path, CALLS_MAD, march, "-mtune=slow.config", "-MMD", "-MF", "rule.d")
    assert {"machine.toml", "machine.c", "own.h", "slow.config"} <= set(
        (tmp_path / "rule.d").read_text().split()
    )
    trax("cc", march, "main.c", "-o", "machine.toml", cwd=tmp_path).refusal()


ENTRY = 'source = "machine.c"\n[instructions.{}]\nfunction = "{}"\nunit = "{}"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("base = ", "not TOML"),
        ('sorce = "machine.c"', "unknown key 'sorce'; did you mean 'source'"),
        ('base = "mips"', "unknown base 'mips'"),
        ("units = 3", "'units' must be a table"),
        ("units.BOX.latncy = 3", "[units.BOX]: unknown key 'latncy'"),
        ("units.BOX.count = 3", "needs a 'latency'"),
        ("units.BOX.latency = 2.5", "must be a whole number"),
        ("units.BOX = { latency = 1, area = nan }", "'area' must be from"),
        ('source = "lost.c"', "'lost.c', which is no file"),
        ('instructions.X = { function = "mad", unit = "CONV" }', "'source' is missing"),
        (ENTRY.format("MAD", "mad", "BOX"), "unknown unit 'BOX'"),
        (ENTRY.format("MAD", "madd", "CONV"), "defines no function 'madd'"),
        (ENTRY.format('"A;B"', "mad", "CONV"), "is no name"),
        *((ENTRY.format(name, "mad", "CONV"), "mnemonic is taken") for name in ("ADD", "add", "fadd", "min")),
    ],
)
def test_a_bad_file(text, cause, tmp_path):
    march = write_machine(tmp_path, MAD)
    (tmp_path / "machine.toml").write_text(text)
    refusal = trax("cc", march, "--print-machine", cwd=tmp_path).refusal()
    assert refusal.startswith("machine.toml: error:") and cause in refusal and refusal.count("error:") == 1


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("int n; int f(int a) { return a + n; }", "the variable 'n'"),
        ("static int g(void) { static int n; return n++; } int f(int a) { return g(); }", "touches memory"),
        ("int f(int *p) { return *p; }", "pointer"),
        ("struct s { int *p; }; int f(struct s a) { return *a.p; }", "pointer"),
        ("int f(int a) { return *(int *)a; }", "touches memory"),
        ("int f(int a) { return *(int *)64; }", "touches memory"),
        ("#include <trax.h>\nint f(int a) { return loadi(a, 0); }", "main memory"),
        ("#include <trax.h>\nint f(int a) { return atomicinc(0); }", "ATOMIC_INC"),
        ("int rand(void); int f(int a) { return rand(); }", "touches memory"),
        ("int g(int); int f(int a) { return g(a); }", "'g'"),
        ("struct s { int w[9]; }; int f(struct s a, struct s b) { return 1; }", "takes 18 words"),
        ("struct s { int w[17]; }; int f(struct s a) { return 1; }", "takes 17 words"),
        ("struct s { int w[5]; } f(int a) { return (struct s){ a }; }", "returns 5 words"),
        ("void f(int a) {}", "returns 0 words"),
        ("int f(int a, ...) { return a; }", "variable number"),
        ("int f(int a) { return a }", "expected"),
    ],
)
def test_a_function_that_cannot_be_an_instruction(source, cause, tmp_path):
    refusal = trax("cc", write_machine(tmp_path, source, "f"), "--print-machine", cwd=tmp_path).refusal()
    assert refusal.startswith("machine.c:") and cause in refusal and refusal.count("error:") == 1


def test_a_declaration_that_does_not_match(tmp_path):
    (tmp_path / "main.c").write_text("int mad(int); int main(void) { return mad(1); }")
    assert (
        "does not match" in trax("cc", write_machine(tmp_path, MAD, "mad"), "main.c", cwd=tmp_path).refusal()
    )


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["name"], "a\nb"),
        (["config"], "FPMUL many"),
        (["units", 0, "latency"], -1),
        (["units", 0, "latency"], "__import__('os')"),
        (["instructions", 0, "name"], "ADD"),
        (["instructions", 0, "name"], "x'); exit() #"),
        (["instructions", 0, "unit"], "NONE"),
        (["instructions", 0, "words"], "r"),
        (["instructions", 0, "body", "code"], []),
        (["instructions", 0, "body", "code", 0], [73, 4, 4, 0]),
        (["instructions", 0, "body", "code", 0], [2, 128, 4, 0]),
        (["instructions", 0, "body", "code", 0], [91, 999, 0, 0]),
        (["instructions", 0, "body", "results"], [7] * 5),
        (["instructions", 0, "body", "tables"], "xyz"),
        (["instructions", 0, "expression", 3, "operands"], [3, 9]),
    ],
)
def test_a_carried_machine_is_checked(path, value, carried):
    holder = description = json.loads(carried)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    with pytest.raises(ValueError, match="damaged"):
        Features().with_word(f"extension={urlsafe_b64encode(json.dumps(description).encode()).decode()}")


@pytest.fixture(scope="module")
def carried(tmp_path_factory):
    folder = tmp_path_factory.mktemp("carried")
    return urlsafe_b64decode(
        built(folder, CALLS_MAD, write_machine(folder, MAD, "mad")).features.extension.text()
    )
