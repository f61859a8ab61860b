"""All that a pass of one's own needs. docs/passes.md lists what is promised of each name."""

from collections.abc import Callable

from toolchain.analysis.flow import flow_of
from toolchain.analysis.loops import Loop
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before, split_edge
from toolchain.ir.code import Block, Inst
from toolchain.ir.dominance import Dominators
from toolchain.ir.module import Function, Hook, Module, Variable
from toolchain.ir.passes import ModulePass, Pass
from toolchain.ir.signature import signature
from toolchain.ir.types import F32, F64, GPTR, I1, I8, I16, I32, I64, PTR, VOID, Type
from toolchain.ir.values import Const, Value, const, float_const, i32

__all__ = [
    "F32", "F64", "GPTR", "I1", "I8", "I16", "I32", "I64", "PTR", "VOID",
    "Block", "Builder", "Const", "Dominators", "Function", "Inst", "Loop", "Module", "Value",
    "add_function", "add_variable", "call", "const", "float_const", "function_pass", "i32", "loops",
    "module_pass", "ops", "run_at_exit", "split_before", "split_edge",
]  # fmt: skip


def function_pass(name: str, after: str | None = None) -> Callable[[Callable[[Function], bool]], Pass]:
    """Makes a pass that runs once on each function: after the pass `after`, or else after all of ours."""
    return lambda run: Pass(name, run, _summary(run), (after,) if after else ())


def module_pass(name: str, after: str | None = None) -> Callable[[Callable[[Module], bool]], ModulePass]:
    """The same, for a pass that runs once on the module."""
    return lambda run: ModulePass(name, run, _summary(run), (after,) if after else ())


def _summary(run: object) -> str:
    return (run.__doc__ or "").strip().partition("\n")[0]


def loops(function: Function) -> list[Loop]:
    """Inner loops come before those around them."""
    return list(flow_of(function).loops.inner_first)


def add_variable(module: Module, name: str, contents: bytes) -> Variable:
    """A private variable, under that name or one like it. As a value, it is its address."""
    variable = Variable(_unused_name(module, name), len(contents), 8, "internal")
    variable.contents = [(0, contents)] if contents else []
    module.add(variable)
    return variable


def add_function(module: Module, name: str, params: tuple[Type, ...] = (), *results: Type) -> Function:
    """A function that is private to the module, and has one empty block."""
    function = Function(_unused_name(module, name), signature(params, *results), "internal")
    function.add_block()
    module.add(function)
    return function


def _unused_name(module: Module, stem: str) -> str:
    name, count = stem, 0
    while name in module.symbols:
        count += 1
        name = f"{stem}.{count}"
    return name


def call(
    builder: Builder, module: Module, name: str, *args: Value, result: Type = VOID, variadic: bool = False
) -> Inst:
    """Calls the function of that name, which may be in the module, in another, or in a library."""
    results = () if result is VOID else (result,)
    form = signature(tuple(arg.type for arg in args), *results)._replace(variadic=variadic)
    return builder.call(module.declare(name, form), form, args)


def run_at_exit(function: Function) -> None:
    """Has each thread call it, with no arguments, when `main` returns or at `exit`."""
    function.module.hooks.append(Hook("destructor", function))
