from tests.harness.assembly import calls, function, linked, refusal
from tests.harness.commands import trax
from toolchain.linker import reports


def framed(name, size, *callees):
    return function(name, calls(*callees), frame=f'{size}, static, "{name}_array", {size - 8}')


def test_a_stack_that_cannot_fit_fails_with_its_chain():
    program = framed("main", 8000, "small", "trace") + framed("small", 8000) + framed("trace", 24, "shade")
    message = refusal(linked, program, framed("shade", 9000))
    assert (
        "the stack needs 17060 bytes and the data 12, which is past the local store's limit of 16384"
        in message
    )
    assert "main -> trace -> shade" in message
    assert "'trace' has a frame of 24 bytes" in message
    assert (
        "'shade' has a frame of 9000 bytes; its largest variable is 'shade_array', of 8992 bytes" in message
    )
    assert linked(program, framed("shade", 9000), local_size=32768).stack.depth == 17024


def test_the_last_byte_may_be_used():
    def program(size):
        return function("main", "LWI r3, r0, table", frame=f"{size}, static") + ".bss; table: .zero 8000"

    assert linked(program(16384 - 36 - 8012)).image.stack_limit == 8012
    assert "'table' in a.o takes 8000 bytes" in refusal(linked, program(16384 - 36 - 8011))


def test_data_that_cannot_fit_is_refused_before_it_is_made():
    message = refusal(linked, function("main", "LWI r3, r0, huge") + ".comm huge, 4000000000, 4")
    assert "limit" in message and "'huge' in a.o takes 4000000000 bytes" in message


def test_a_tail_call_reuses_the_stack():
    main = ".globl main; .stack_usage main, 10000, static; main: brid last; NOP"
    assert linked(main, framed("last", 12000)).stack.depth == 12000


def test_recursion_and_indirect_calls_never_fail_a_link_and_are_reported():
    program = [
        function(
            "main", calls("even", "grow") + "; ADDI r2, r0, big; brald r15, r2; NOP", frame="16, static"
        ),
        framed("even", 6000, "odd") + framed("odd", 6000, "even") + framed("big", 99000),
        function("grow", "SUB r1, r1, r5", frame="8, dynamic"),
    ]
    lines = reports.stack_usage(linked(*program)).splitlines()
    assert lines[0] == "the stack takes at least 12052 bytes"
    assert lines[-3:] == [
        "the stack is unbounded: 'grow' has a frame of run-time size",
        "the stack is unbounded: 'even' is recursive",
        "the stack is unbounded: 'big' is called through a pointer, and may not fit",
    ]


def test_one_frame_that_is_too_large_fails_though_it_is_recursive():
    assert "'main' has a frame of 157000 bytes" in refusal(linked, framed("main", 157000, "main"))


def test_the_old_backend_s_frames_count():
    old = ".globl main\n.ent main\nmain:\n.frame r1,1300000,r15\nrtsd r15, 8\nNOP\n.end main"
    assert "'main' has a frame of 1300000 bytes" in refusal(linked, old)


def test_a_long_chain_with_many_paths():
    names = ["main", *(f"f{number}" for number in range(1500))]
    program = "".join(framed(name, 8, *names[at + 1 : at + 3]) for at, name in enumerate(names))
    assert linked(program).stack.depth == 8 * len(names)


def test_a_program_that_prints_and_has_a_destructor_is_bounded(tmp_path):
    (tmp_path / "a.c").write_text("""#include <stdio.h>
        __attribute__((destructor)) void last(void) { volatile char large[5000]; large[0] = 1; }
        int main(void) { puts("first"); }
    """)
    report = trax("cc", "a.c", "-Wl,--print-stack-usage", cwd=tmp_path).check().stdout
    assert "takes at most" in report and "exit -> last" in report
