import itertools

import pytest

from tests.harness.assembly import archive, calls, function, linked, printed, refusal, returning, status_of
from tests.harness.commands import require
from toolchain.linker import reports
from toolchain.linker.options import Defsym

CALLS_F = function("main", calls("f"))


def names_in(result):
    return {symbol.name for symbol in result.image.symbols}


def test_only_needed_members_are_taken_in_any_order():
    first = archive("first.a", f=function("f", calls("g")), h=returning("h", 9), idle=returning("idle", 0))
    second = archive("second.a", g=function("g", calls("h")))
    for inputs in itertools.permutations([CALLS_F, first, second]):
        assert status_of(*inputs) == 9
        assert reports.why_extract(linked(*inputs)).splitlines() == [
            "reference\textracted\tsymbol",
            "a.o\tfirst.a(f.o)\tf",
            "first.a(f.o)\tsecond.a(g.o)\tg",
            "second.a(g.o)\tfirst.a(h.o)\th",
        ]


def test_the_earlier_archive_wins_even_over_a_weak_definition_that_came_along():
    own = archive("own.a", f=returning("f", 1))
    bundled = archive("bundled.a", both=returning("f", 2, ".weak") + returning("e", 3, ".weak"))
    assert status_of(function("main", calls("e", "f")), own, bundled) == 1
    assert status_of(function("main", calls("e", "f")), bundled, own) == 2


def test_main_may_come_from_an_archive():
    assert status_of(archive("lib.a", main=returning("main", 4))) == 4


def test_a_strong_definition_replaces_a_weak_one_even_in_its_own_object():
    weak = CALLS_F + returning("f", 1, ".weak")
    assert [status_of(weak), status_of(weak, returning("f", 2)), status_of(returning("f", 2), weak)] == [
        1,
        2,
        2,
    ]


def test_a_weak_reference_is_null_and_extracts_nothing():
    assert status_of(returning("main", "f + 3") + ".weak f", archive("lib.a", f=returning("f", 1))) == 3


@pytest.mark.parametrize("gc_sections", [True, False])
def test_one_copy_of_an_inline_function_and_a_vtable_is_kept(gc_sections):
    inline = returning("f", "vtable", ".weak") + ".section .rodata.vtable; .weak vtable; vtable: .long f, 0"
    once = linked(CALLS_F + inline, gc_sections=gc_sections).image
    thrice = linked(CALLS_F + inline, inline, inline, gc_sections=gc_sections).image
    assert (thrice.code, thrice.data) == (once.code, once.data)


def test_common_symbols_merge_and_yield_to_a_definition():
    main = function("main", "LWI r3, r0, x") + ".comm x, 4, 4"
    (x,) = (
        each for each in linked(main, ".comm x, 64, 2", ".comm x, 8, 32").image.symbols if each.name == "x"
    )
    assert (x.size, x.address % 32, x.section) == (64, 0, ".bss")
    assert status_of(main, ".data; .globl x; x: .long 6") == 6
    assert status_of(main, ".data; .weak x; x: .long 6") == 0


def test_a_definition_grows_to_the_size_of_a_common_symbol_or_is_refused():
    main = function("main", "ADDI r3, r0, -1; SWI r3, r0, x; lbui r3, r0, y") + ".comm x, 4, 4"
    x, y = ".data; .globl x; x: .byte 6; .size x, 1", ".data; .globl y; y: .byte 9"
    assert status_of(main, x, y) == 9
    assert "'x' has 4 bytes in a.o, but only 1 in b.o" in refusal(linked, main, f"{x}; {y}")


def test_a_common_symbol_takes_its_value_from_an_archive_as_with_gnu_ld():
    main = function("main", "LWI r3, r0, x") + ".comm x, 4, 4"
    others = {"common": ".comm x, 4, 4", "weak": ".data; .weak x; x: .long 5", "code": returning("x", 0)}
    valued = ".data; .globl x; x: .long 7"
    assert status_of(main, archive("a.a", **others), archive("b.a", valued=valued)) == 7
    assert status_of(main, archive("a.a", **others, valued=valued)) == 7
    assert not linked(main, archive("a.a", **others)).resolution.extractions
    assert status_of(main, ".data; .globl x; x: .long 6", archive("b.a", valued=valued)) == 6


def test_unused_sections_are_dropped_unless_asked_for():
    inputs = [returning("main", 0) + returning("idle", 0), archive("lib.a", extra=returning("extra", 0))]
    assert not names_in(linked(*inputs)) & {"idle", "extra"}
    assert names_in(linked(*inputs, gc_sections=False)) & {"idle", "extra"} == {"idle"}
    assert names_in(linked(*inputs, undefined=["extra", "absent"])) & {"idle", "extra"} == {"extra"}
    assert "'.text.idle' in file 'a.o'" in reports.discarded_sections(linked(*inputs))


def test_a_whole_archive_brings_its_constructors():
    registrar = function("hook", "PRINT r0", ".local") + ".section .init_array; .long hook"
    for whole, values in ((False, []), (True, [0])):
        assert printed(linked(returning("main", 0), archive("lib.a", whole, hook=registrar)).image) == values


def test_defsym():
    library = archive("lib.a", g=returning("g", 8))
    assert status_of(CALLS_F, returning("f", 1), library, defsyms=[Defsym("f", 0, "g")]) == 8
    assert status_of(returning("main", "m"), defsyms=[Defsym("n", 5), Defsym("m", 2, "n")]) == 7
    assert "'nowhere' in --defsym" in refusal(linked, CALLS_F, defsyms=[Defsym("f", 0, "nowhere")])


def test_a_duplicate_names_both_objects():
    message = refusal(linked, CALLS_F, returning("f", 1), returning("f", 2))
    assert "error: multiple definition of 'f': duplicate symbol in b.o and in c.o" in message


def test_an_undefined_symbol_comes_with_its_users_and_the_nearest_name():
    main = '.file 1 "a.c"' + function("main", ".loc 1 7 3;" + calls("shadde", "other"))
    message = refusal(
        linked, main, function("other", calls("shadde")), archive("lib.a", s=returning("shade", 0))
    )
    assert message.splitlines() == [
        "a.c:7:3: error: undefined reference to 'shadde' in function 'main' of a.o; did you mean 'shade'?",
        "trax: note: it is also wanted in function 'other' of b.o",
    ]


def test_advice_on_undefined_symbols():
    assert "undefined reference to 'main'" in refusal(linked, returning("f", 0))
    assert "b.o defines it, but only for itself" in refusal(linked, CALLS_F, returning("f", 0, ".local"))
    assert 'extern "C"' in refusal(linked, CALLS_F, returning("_Z1fi", 0))
    many = refusal(linked, function("main", calls(*(f"f{number}" for number in range(50)))))
    assert many.count("error:") == 20 and "30 more" in many


def test_code_that_is_dropped_may_want_anything():
    assert status_of(returning("main", 2) + function("idle", calls("missing"))) == 2


def test_cpp_names_are_readable(monkeypatch):
    program = function("main", calls("_Z5tracef")) + function("_Z5tracef", calls("_ZN3Ray3hitEi"))
    require("c++filt")
    assert "'Ray::hit(int)' in function 'trace(float)'" in refusal(linked, program)
    monkeypatch.setenv("PATH", "")
    assert "'_ZN3Ray3hitEi' in function '_Z5tracef'" in refusal(linked, program)


@pytest.mark.parametrize(
    ("word", "statement", "used"),
    [
        ("soft-float", "FPADD r3, r0, r0", "FPADD"),
        ("no-barrel-shift", "bslli r3, r0, 2", "bslli"),
        ("num-regs=36", "MOV r32, r0", "r32"),
    ],
)
def test_no_live_code_may_use_what_the_strictest_object_lacks(word, statement, used):
    main = f".features {word}\n{CALLS_F}"
    message = refusal(linked, main, archive("lib.a", f=function("f", statement)))
    assert f"lib.a(f.o): 'f' uses {used}, but a.o was built with -m{word}" in message
    assert linked(main, returning("f", 0) + function("idle", statement)).image.features.words() == [word]


def test_a_library_with_few_registers_sets_no_limit():
    library = archive("lib.a", f=".features num-regs=36" + returning("f", 1))
    assert status_of(function("main", "MOV r100, r0;" + calls("f")), library) == 1


def test_a_section_that_is_not_loaded_has_no_address():
    text = function("main", "LWI r3, r0, x") + '.section remarks, ""; x: .long 1'
    assert "refers to section 'remarks', which is not loaded" in refusal(linked, text)


def test_the_first_tuning_is_kept_and_restricts_nothing():
    texts = (returning("main", 0), ".features tune-threads=8", ".features tune-threads=2")
    assert linked(*texts).image.features.words() == ["tune-threads=8"]
