"""Sends legal IR through the backend alone, so that no optimisation hides a case from it."""

from tests.harness.ir_text_tests import read
from tests.harness.machine_code import values
from tests.harness.programs import build, run_image
from toolchain.backend.pipeline import generate_assembly
from toolchain.driver.pass_runner import Runner

OPTIONS = ("O0", "O2", "O2 num-regs=36")


def assembly(text, options="O2"):
    return generate_assembly(read(f"options {options}\n{text}"), Runner(verify_each=True).run_on)


def instructions(text, options="O2"):
    """Each instruction as (mnemonic, *operands)."""
    lines = [
        line.replace(",", " ").split() for line in assembly(text, options).splitlines() if line[:1] == "\t"
    ]
    return [tuple(words) for words in lines if words[0][0] != "."]


def image(text, options="O2"):
    return build({"test.s": assembly(text, options)})


def printed(text, options="O2", **settings):
    """The values of each `printi`, from a run that ends well."""
    run = run_image(image(text, options), **settings)
    assert (run.status, run.stderr) == (0, "")
    return values(run.stdout)


def main(*lines):
    return "\n".join(["function @main() -> i32 {", "entry:", *lines, "return i32 0", "}\n"])


def show(value):
    return f"intrinsic printi({value})"
