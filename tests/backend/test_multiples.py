"""Products of one register are made from each other where there are many, and keep their values."""

import random

from tests.harness.backend import main, printed, show
from tests.harness.commands import trax
from tests.harness.programs import run_c


def source_and_result(seed):
    rng = random.Random(seed)
    x = rng.getrandbits(32)
    terms = [(rng.choice((0, 0, 7, -40)), rng.choice((-1, 1)) * rng.randint(3, 40)) for _ in range(24)]
    result = 0
    for offset, factor in terms:
        result ^= (x + offset) * factor % 2**32
    expression = " ^ ".join(f"(x + {offset}) * {factor}" for offset, factor in terms)
    return f"unsigned f(unsigned x) {{ return {expression}; }}\n", x, result


def test_values_are_exact():
    functions, checks = [], []
    for seed in range(20):
        source, x, result = source_and_result(seed)
        functions.append("__attribute__((noinline)) " + source.replace("f(", f"f{seed}("))
        checks.append(f"if (f{seed}({x}u) != {result}u) return {seed + 1};")
    assert run_c(f"{''.join(functions)} int main(void) {{ {''.join(checks)} }}", "-O2").status == 0


def test_few_products_are_left(tmp_path):
    (tmp_path / "f.c").write_text(source_and_result(0)[0])
    trax("cc", "-O2", "-S", "f.c", cwd=tmp_path).check()
    assert (tmp_path / "f.s").read_text().count("MULI") < 8


def test_products_expanded_for_many_threads_are_exact():
    rng = random.Random(2)
    factors = [*range(-20, 21), -(2**31), 2**31 - 1, *(rng.randrange(-(2**31), 2**31) for _ in range(10))]
    x = rng.getrandbits(31)
    functions = [
        f"function @f{n}(i32 %x) -> i32 {{\nb:\n%y = mul i32 %x, {factor}\nreturn %y\n}}\n"
        for n, factor in enumerate(factors)
    ]
    calls = [f"%r{n} = call i32 @f{n}(i32 {x})\n{show(f'%r{n}')}" for n in range(len(factors))]
    expected = [(x * factor + 2**31) % 2**32 - 2**31 for factor in factors]
    assert printed("".join(functions) + main(*calls), "O2 tune-threads=64") == expected
