import pytest

from tests.harness.evaluator import Machine
from tests.harness.ir_text_tests import read
from toolchain.driver.lto import merge
from toolchain.driver.pipelines import optimise
from toolchain.ir.verifier import verify
from toolchain.support.diagnostics import ToolError


def giving(name, number, traits=""):
    return f"function @{name}() -> i32 {traits} {{\nentry:\n  return i32 {number}\n}}\n"


def summing(name, *callees):
    lines = ["  %s0 = add i32 0, 0"]
    for n, callee in enumerate(callees):
        lines += [f"  %c{n} = call i32 @{callee}()", f"  %s{n + 1} = add i32 %s{n}, %c{n}"]
    return f"function @{name}() -> i32 {{\nentry:\n" + "\n".join(lines) + f"\n  return %s{len(callees)}\n}}\n"


def merged(*texts, needed=("main",)):
    module = merge([read(text) for text in texts], needed)
    verify(module)
    return module


def test_each_file_keeps_its_own_static_function():
    first = (
        giving("helper", 1, "internal") + "function @other() -> i32\n" + summing("main", "helper", "other")
    )
    second = "options O2\n" + giving("helper", 20, "internal") + summing("other", "helper")
    module = merged(first, second, giving("helper", 300))
    assert Machine(module).run("main") == 21
    optimise(module)
    assert list(module.symbols) == ["main"]
    assert Machine(module).run("main") == 21


def test_a_strong_definition_beats_a_weak_one_but_an_alias_keeps_the_weak_body():
    first = giving("hook", 1, "weak") + "alias @fallback = @hook\n" + summing("main", "hook", "fallback")
    assert Machine(merged(first, giving("hook", 20))).run("main") == 21


def test_what_other_objects_name_stays_visible_and_weak():
    module = merged(giving("hook", 1, "weak") + giving("own", 2), giving("memcpy", 3), needed={"hook"})
    assert [symbol.linkage for symbol in module.symbols.values()] == ["weak", "internal", "external"]


def test_initialisers_follow_the_definition_and_the_largest_common_wins():
    first = """
        variable @table size 0 align 4
        variable @shared size 4 align 4 common {
        }
        variable @second size 4 align 4 {
          0: ptr ptradd(@table, i32 4)
        }
        function @main() -> i32 {
        entry:
          %p = load ptr @second
          %r = load i32 %p
          return %r
        }"""
    second = "variable @table size 8 align 4 {\n  4: i32 7\n}\nvariable @shared size 40 align 4 common {\n}"
    module = merged(first, second)
    assert Machine(module).run("main") == 7
    assert module.symbols["shared"].size == 40


def test_two_strong_definitions_are_refused():
    with pytest.raises(ToolError, match="duplicate symbol 'f'"):
        merged(giving("f", 1), giving("f", 2))
