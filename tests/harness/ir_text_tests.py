"""Tests that are text files: IR, the passes to run on it, and what they should leave.

    ; passes: soft-float, legalize-integers
    ; run: half(3.0) = 1.5
    ; run: fill(2, -1)
    options O2 soft-float
    function @half(f64 %x) -> f64 { ... }
    ; after:
    function @half(...) { ... }

Each `run` is executed before and after the passes, and must give the same result, variables, main memory and
events; and the stated result, if there is one. Write a vector as [1, 2] and several results as (1, 2).
`; memory: 20 = 0, 0, 1` gives what successive loads of that word see, as if another thread were writing it.
Without `; after:` the output's text is not compared. `; error: TEXT` expects a refusal that contains TEXT.

`python -m tests.harness.ir_text_tests FILE...` rewrites what follows `; after:`, for you to review.
"""

import ast
import re
import sys
from pathlib import Path

import pytest

from tests.harness.evaluator import Machine
from toolchain.driver.pass_runner import Runner
from toolchain.driver.pipelines import run_passes
from toolchain.evaluate.arithmetic import encode, wrap
from toolchain.evaluate.memory import pack, unpack
from toolchain.ir.printer import FORMAT_VERSION, Printer
from toolchain.ir.reader import read_module
from toolchain.ir.types import FloatType, TupleType, VectorType
from toolchain.support.diagnostics import ToolError

AFTER = "; after:\n"


def each_case(folder):
    """Parametrizes a test's `path` with the `.tir` files under a folder."""
    paths = sorted(Path(folder).rglob("*.tir"))
    return pytest.mark.parametrize("path", paths, ids=[str(path.relative_to(folder)) for path in paths])


def read(text, name="test.tir"):
    """A module, from text that may leave out its first line."""
    has_header = re.search(r"^trax-ir ", text, re.MULTILINE)
    return read_module(text if has_header else f"trax-ir {FORMAT_VERSION}\n{text}", name)


def transform(text, passes=None):
    """The module after these passes, or else those that the text names."""
    module = read(text)
    run_passes(
        module, passes or re.split(r"[,\s]+", _directives(text, "passes")[0]), Runner(verify_each=True)
    )
    return module


def definitions(module):
    printer = Printer(positions=False)
    texts = [printer.symbol(symbol) for symbol in module.symbols.values() if symbol.is_defined]
    return "\n\n".join([*texts, *(f"require @{name}" for name in module.required)]) + "\n"


def check_case(path):
    source, has_output, expected = Path(path).read_text(encoding="utf-8").partition(AFTER)
    runs = _directives(source, "run")
    if errors := _directives(source, "error"):
        with pytest.raises(ToolError, match=re.escape(errors[0])):
            transform(source)
        return
    before, after = read(source), transform(source)
    assert runs or (has_output and not before.functions), "a file with functions must run one"
    if has_output:
        assert definitions(after).strip() == expected.strip()
    check_runs(source, before, after)


def check_runs(source, before, after):
    for run in _directives(source, "run"):
        _check_run(run, before, after, _directives(source, "memory"))


def _directives(text, name):
    return re.findall(rf"^; {name}: *(.*?) *$", text, re.MULTILINE)


class _SharedMemory(dict):
    def __init__(self, directives):
        words = (directive.split("=") for directive in directives)
        self._coming = {int(address): iter(_literal(f"[{values}]")) for address, values in words}

    def get(self, address, default):
        if address in self._coming:
            self[address] = next(self._coming[address], super().get(address, default))
        return super().get(address, default)


def _check_run(run, before, after, memory):
    name, args, stated = re.fullmatch(r"@?([^(]+)\((.*?)\)(?: *= *(.*))?", run).groups()
    old = before.symbols[name].signature
    args = [_bits(arg, param.type) for arg, param in zip(_literal(f"[{args}]"), old.params, strict=True)]
    first, second = Machine(before), Machine(after)
    first.main_memory, second.main_memory = _SharedMemory(memory), _SharedMemory(memory)
    result = first.run(name, *args)
    if stated:
        assert result == _bits(_literal(stated), old.result_type), run
    assert call_as(second, name, old, args) == result, run
    assert (second.events, second.main_memory) == (first.events, first.main_memory), run
    for variable in after.variables:
        if variable.linkage != "internal" and not _may_hold_address(variable):
            assert second.contents(variable.name) == first.contents(variable.name), run


def _may_hold_address(variable):
    return any(not isinstance(piece, bytes) and not hasattr(piece, "bits") for _, piece in variable.contents)


def _literal(text):
    return ast.literal_eval(re.sub(r"-?\b(inf|nan)\b", r"'\g<0>'", text))


def _bits(value, type_):
    if isinstance(type_, TupleType):
        return tuple(_bits(*pair) for pair in zip(value, type_.members, strict=True))
    if isinstance(type_, VectorType):
        return tuple(_bits(lane, type_.lane) for lane in value)
    if isinstance(type_, FloatType) and not isinstance(value, int):  # an int is a float's bits
        return encode(float(value), type_.bits)
    return wrap(value, type_.bits)


def call_as(machine, name, signature, args):
    """Call a function by the signature that it had before legalization split its arguments and results."""
    new = machine.module.symbols[name].signature
    if [param.type for param in new.params] == [param.type for param in signature.params] and (
        new.results == signature.results
    ):
        return machine.run(name, *args)
    new_args = []
    for param, arg in zip(signature.params, args, strict=True):
        for piece, width in _pieces(arg, param.type):
            if width > 32 and new.params[len(new_args)].type.bits == 32:
                new_args += [0] * (width <= 64 and not new.params[len(new_args)].low_half)
                new_args += [wrap(piece >> start, 32) for start in range(0, width, 32)]
            else:
                new_args.append(piece)
    results = machine.run(name, *new_args)
    results = list(zip(results if len(new.results) != 1 else [results], new.results, strict=True))
    joined = tuple(_take_result(results, type_) for type_ in signature.results)
    return joined[0] if len(joined) == 1 else joined


def _pieces(value, type_):
    """The scalars that a vector is passed as, with their widths."""
    if not isinstance(type_, VectorType):
        return [(value, type_.bits)]
    step = 32 if type_.lane.bits in (8, 16) else type_.lane.bits
    return [(wrap(pack(value, type_) >> start, step), step) for start in range(0, type_.bits, step)]


def _take_result(results, type_):
    bits = 0
    for index, (_, width) in enumerate(_pieces(unpack(0, type_), type_)):
        count = 1 if results[0][1].bits >= width or width <= 32 else (width + 31) // 32
        words = [results.pop(0)[0] for _ in range(count)]
        piece = sum(word << 32 * n for n, word in enumerate(words[::-1] if count == 2 else words))
        bits |= wrap(piece, width) << index * width
    return unpack(bits, type_)


if __name__ == "__main__":
    for file in map(Path, sys.argv[1:]):
        source = file.read_text(encoding="utf-8").partition(AFTER)[0]
        file.write_text(f"{source.rstrip()}\n\n{AFTER}{definitions(transform(source))}", encoding="utf-8")
