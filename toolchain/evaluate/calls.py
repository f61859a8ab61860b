"""`trax-opt --run`: calls such as `f(3, 0.5)` as text, and their results."""

import re
from collections.abc import Iterable

from toolchain.evaluate.arithmetic import TrapError, decode, encode, signed
from toolchain.evaluate.evaluator import Evaluator
from toolchain.evaluate.memory import Datum, parts, scalar
from toolchain.ir.module import Function, Module
from toolchain.ir.scanner import Scanner
from toolchain.ir.types import VOID, FloatType, TupleType, Type, VectorType
from toolchain.support.diagnostics import ToolError
from toolchain.support.spelling import did_you_mean

MAX_STEPS = 10_000_000


def evaluate(module: Module, calls: Iterable[str]) -> str:
    """A line for each result. The calls share the module's variables, which its constructors set first."""
    constructors = [hook for hook in module.hooks if hook.kind == "constructor"]
    lines = []
    text = "the constructors"
    try:
        evaluator = Evaluator(module, MAX_STEPS)
        for hook in sorted(constructors, key=lambda hook: hook.priority):
            evaluator.run(hook.function.name)
        for text in calls:
            function, args = parse_call(module, text)
            result = evaluator.run(function.name, *args)
            if function.signature.result_type is not VOID:
                lines.append(f"{_text(result, function.signature.result_type)}\n")
    except TrapError as error:
        raise ToolError(f"cannot evaluate {text}: {error}") from None
    return "".join(lines)


def parse_call(module: Module, text: str) -> tuple[Function, list[Datum]]:
    """Arguments are written as the IR's constants are, without their types."""
    found = re.fullmatch(r"\s*@?([^(\s]+)\s*(\(.*)", text)
    if not found:
        raise ToolError(f"--run takes a call such as 'f(3)', not '{text}'")
    function = module.symbols.get(found[1])
    if not (isinstance(function, Function) and function.is_defined):
        hint = did_you_mean(found[1], [each.name for each in module.functions])
        raise ToolError(f"no function '{found[1]}' is left in the module{hint}")
    line = Scanner("--run", 1, found[2])
    line.expect("(")
    args: list[Datum] = []
    for param in function.signature.params:
        if args and not line.accept(","):
            break
        if line.next != ")":
            args.append(_argument(line, param.type))
    if len(args) != len(function.args) or line.next == ",":
        types = ", ".join(str(param.type) for param in function.signature.params)
        raise ToolError(f"'{function.name}' takes ({types})")
    line.expect(")")
    line.finish()
    return function, args


def _argument(line: Scanner, type_: Type) -> Datum:
    if not isinstance(type_, VectorType):
        return line.scalar(type_).bits
    lanes = line.enclosed("[", lambda: line.scalar(type_.lane).bits, "]")
    if len(lanes) != type_.count:
        line.fail(f"expected {type_.count} lanes", back=1)
    return tuple(lanes)


def _text(datum: Datum, type_: Type) -> str:
    if isinstance(type_, TupleType):
        return f"({', '.join(map(_text, parts(datum), type_.members))})"
    if isinstance(type_, VectorType):
        return f"[{', '.join(_text(lane, type_.lane) for lane in parts(datum))}]"
    bits = scalar(datum)
    if isinstance(type_, FloatType):
        return _shortest(bits, type_.bits)
    return str(bits if type_.bits == 1 else signed(bits, type_.bits))


def _shortest(bits: int, width: int) -> str:
    """The fewest digits that read back as this float."""
    number = decode(bits, width)
    rounded = (float(f"{number:.{digits}g}") for digits in range(1, 18))
    return repr(next((each for each in rounded if encode(each, width) == bits), number))
