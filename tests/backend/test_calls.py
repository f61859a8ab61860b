"""Arguments, results and frames, with many registers and with few."""

import pytest

from tests.harness.backend import OPTIONS, instructions, main, printed, show

pytestmark = pytest.mark.parametrize("options", OPTIONS)


@pytest.mark.parametrize("linkage", ["internal", "external"])
@pytest.mark.parametrize("count", [3, 13, 70])
def test_any_number_of_arguments_and_results(options, linkage, count):
    types = f"({', '.join(['i32'] * count)})"
    names = [f"%a{n}" for n in range(count)]
    text = f"""function @reverse({", ".join(f"i32 {name}" for name in names)}) -> {types} {linkage} {{
        entry:\n return {", ".join(reversed(names))}\n}}\n"""
    lines = [f"%all = call {types} @reverse({', '.join(f'i32 {n}' for n in range(count))})"]
    lines += [f"%r{n} = extract i32 %all [{n}]" for n in range(count)]
    assert (
        printed(text + main(*lines, *(show(f"%r{n}") for n in range(count))), options)
        == [*range(count)][::-1]
    )


def test_more_values_than_registers_survive_calls_in_a_loop(options):
    count = 150
    text = """variable @pointer size 4 align 4 {\n 0: @twice\n}
        function @twice(i32 %x) -> i32 {\nentry:\n %y = add i32 %x, %x\n return %y\n}\n"""
    phis = [f"%v{n} = phi i32 entry: {n}, loop: %v{n + 1}" for n in range(count - 1)]
    lines = [
        *("jump loop", "loop:", *phis, f"%v{count - 1} = phi i32 entry: {count - 1}, loop: %new"),
        *("%i = phi i32 entry: 0, loop: %next", "%f = load ptr @pointer", "%new = call i32 %f(i32 %v0)"),
        *("%next = add i32 %i, 1", "%again = slt i1 %next, i32 6", "branch %again, loop, done", "done:"),
        *(show(f"%v{n}") for n in range(count)),
    ]
    assert printed(text + main(*lines), options) == [*range(5, count), 0, 2, 4, 6, 8]


@pytest.mark.parametrize("words", [2, 5, 9])
def test_a_byval_argument_is_a_copy_and_is_its_words(options, words):
    last = 4 * (words - 1)
    text = f"""function @f(i32 %k, ptr byval({4 * words}) %s, i32 %after) {{\nentry:
        %end = ptradd ptr %s, i32 {last}\n %first = load i32 %s\n %last = load i32 %end\n store %s, %k
        {show("%first")}\n {show("%last")}\n {show("%after")}\n return\n}}
        variable @data size {4 * words} align 4 {{\n 0: i32 10\n {last}: i32 11\n}}\n"""
    as_words = ", ".join(f"i32 {20 + n}" for n in range(words))
    calls = [f"call @f(i32 1, ptr byval({4 * words}) @data, i32 12)"] * 2 + [
        f"call @f(i32 1, {as_words}, i32 13)"
    ]
    assert printed(text + main(*calls), options) == [10, 11, 12] * 2 + [20, 19 + words, 13]


def test_a_wide_argument_is_high_first_in_registers_and_low_first_in_memory(options):
    text = f"""function @words(i32 %r5, i32 %r6) {{\nentry:\n {show("%r5")}\n {show("%r6")}\n return\n}}
        function @variadic(...) {{\nentry:\n %list = vastart ptr\n %first = load i32 %list\n {show("%first")}
        %address = ptrtoint i32 %list\n %odd = and i32 %address, 7\n {show("%odd")}\n return\n}}\n"""
    calls = ["call @words(i32 low 1, i32 2)", "call @variadic(i32 low 1, i32 2, ...)"]
    assert printed(text + main(*calls), options) == [2, 1, 1, 0]


def test_aligned_and_run_time_allocations_do_not_overlap(options):
    text = """function @seven(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g) -> i32 {
        entry:\n return %g\n}\n"""
    lines = [
        *("%fixed = alloca ptr size 4 align 64", "store %fixed, i32 1", "%mark = stacksave ptr"),
        *(
            "%one = stackalloc ptr i32 3",
            "%two = stackalloc ptr i32 4",
            "store8 %one, i32 2",
            "store %two, i32 3",
        ),
        "%g = call i32 @seven(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 4)",
        *("%a = load i32 %fixed", "%b = load8 i32 %one", "%c = load i32 %two", "stackrestore %mark"),
        *("%address = ptrtoint i32 %fixed", "%odd = and i32 %address, 63"),
        *map(show, ["%a", "%b", "%c", "%g", "%odd"]),
    ]
    assert printed(text + main(*lines), options) == [1, 2, 3, 4, 0]


def test_a_leaf_has_no_frame(options):
    text = "function @f(i32 %a, i32 %b) -> i32 {\nentry:\n %c = sub i32 %a, %b\n return %c\n}"
    assert instructions(text, options) == [("rtsd", "r15", "8"), ("SUB", "r3", "r5", "r6")]
