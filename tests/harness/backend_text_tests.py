"""Tests of one backend pass that are text files: legal IR, calls to try, and what the pass leaves.

    ; pass: schedule
    ; run: f(3) = 9
    options O2
    function @f(i32 %x) -> i32 { ... }
    ; after:
    code @f { ... }

The whole backend runs, verified after every pass. Each `run` is then executed on the simulator, and must give
the stated result, as the IR itself must on the evaluator. The named pass must change something.

`python -m tests.harness.backend_text_tests FILE...` rewrites what follows `; after:`, for you to review.
"""

import re
import sys
from pathlib import Path

from tests.harness.backend import main, show
from tests.harness.ir_text_tests import AFTER, check_runs, read
from tests.harness.machine_code import values
from tests.harness.programs import build, run_image
from toolchain.backend.pipeline import generate_assembly
from toolchain.driver.pass_runner import Runner
from toolchain.evaluate.arithmetic import encode, wrap
from toolchain.ir.types import F32


def pass_of(source):
    return re.search(r"^; pass: (\S+)", source, re.MULTILINE)[1]


def output_of_pass(source):
    """The functions that the pass changed."""
    name, shown = pass_of(source), []
    generate_assembly(read(source), Runner(True, [name], shown.append).run_on)
    heading = f"; after {name}\n"
    return "\n".join(text.removeprefix(heading) for text in shown if text.startswith(heading))


def check_case(path):
    source, _, expected = Path(path).read_text(encoding="utf-8").partition(AFTER)
    check_runs(source, read(source), read(source))
    _check_on_simulator(source)
    output = output_of_pass(source)
    assert output, "the pass changed nothing"
    assert output == expected


def _check_on_simulator(source):
    runs = re.findall(r"^; run: (\w+)\((.*)\) = (.*)$", source, re.MULTILINE)
    assert runs, "the file runs nothing"
    symbols = read(source).symbols
    lines, expected = [], []
    for number, (name, arguments, result) in enumerate(runs):
        signature = symbols[name].signature
        typed = zip(signature.params, filter(None, arguments.split(",")), strict=True)
        passed = ", ".join(f"{param.type} {argument}" for param, argument in typed)
        lines.append(f"%r{number} = call {signature.result_type} @{name}({passed})")
        if signature.result_type is F32:
            lines += [f"%bits{number} = bitcast i32 %r{number}", show(f"%bits{number}")]
            expected.append(encode(float(result), 32))
        else:
            lines.append(show(f"%r{number}"))
            expected.append(wrap(int(result), 32))
    assembly = generate_assembly(read(source + main(*lines)), Runner(verify_each=True).run_on)
    run = run_image(build({"test.s": assembly}), width=4, height=4)
    assert (run.status, run.stderr) == (0, "")
    assert [wrap(value, 32) for value in values(run.stdout)] == expected


if __name__ == "__main__":
    for file in map(Path, sys.argv[1:]):
        text = file.read_text(encoding="utf-8").partition(AFTER)[0]
        file.write_text(f"{text.rstrip()}\n\n{AFTER}{output_of_pass(text)}", encoding="utf-8")
