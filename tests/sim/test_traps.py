"""What would end, hang or garble a run on either simtrax stops ours, at once or late in a hot loop."""

import pytest

from tests.harness.machine_code import program, repeated, run, values
from tests.harness.programs import run_c
from tests.harness.simtrax import run_simtrax


def loads_of_one_line(count):
    return "; ".join(f"LOAD r{40 + n}, r29, {n % 16}" for n in range(count))


def divides(count):
    return "; ".join(f"FPDIV r{70 + n}, r1, r1" for n in range(count))


# r29 is the address of a line of main memory that is in no cache.
TRAPS = {
    "DIV r3, r0, r1": "division by zero",
    "ADDI r3, r0, -1; ADDI r4, r0, 0x80000000; DIV r3, r3, r4": "INT_MIN by -1",
    "LWI r3, r0, 16381": "load from local address 16381, outside",
    "ADDI r3, r0, 8; sbi r3, r3, -12": "store to local address -4, outside",
    "LWI r3, r0, 0": "null pointer",
    "shi r3, r0, 4": "initialised, read-only data",
    "LOAD r3, r0, -1": "LOAD at address -1, outside the main memory",
    "STORE r0, r1, 0x20000000": "STORE at address 536870912, outside",
    "ATOMIC_FPADD r0, r1, -8": "ATOMIC_FPADD at address -8",
    ".stack_usage main, 0, static; ADDI r1, r1, -20000": "stack overflow",
    loads_of_one_line(19): "too many results in flight",
    f"{loads_of_one_line(10)}; {'NOP; ' * 82}{divides(12)}; MOV r3, r0": "too many results in flight",
    "LOAD r3, r29, 1; STORE r29, r1, 1": "a LOAD of it into r3 is pending",
    "LOAD r3, r29, 1; ATOMIC_FPADD r29, r1, 1": "a LOAD of it into r3 is pending",
    "FPMUL r3, r1, r1; ATOMIC_FPADD r29, r3, 0": "reads r3 while its result is pending",
    "LOAD r3, r29, 0; ATOMIC_ADD r4, 0, r3": "reads r3 while its result is pending",
    "FPADD r4, r1, r1; MOV r3, r1; ATOMIC_ADD r4, 0, r3": "reads r3 while its result is pending",
    "LOAD r3, r29, 0; ATOMIC_INC r4, 0, r3": "reads r3 while its result is pending",
    "ADDI r3, r0, 1; FPDIV r21, r1, r1; MOVINDRD r4, r20, r3": "reads r21 while its result is pending",
    "ADDI r3, r0, 2; ATOMIC_INC r4, 1, r3": "which simtrax 2016 reads instead, holds 2",
    "ADDI r3, r0, 8; SEM_ACQ r3": "no global register 8",
    "ADDI r3, r0, 200; MOVINDWR r20, r1, r3": "outside the registers",
    "ADDI r3, r0, main; brald r3, r3; NOP": "brald goes astray",
    "brald r15, r0; NOP": "null function pointer",
    "ADDI r3, r0, 99999; brad r3; NOP": "brad to address 99999, outside",
    "brid next; brid next; next:; NOP": "a branch is in a delay slot",
    "BNZ r1, 500, next; next:": "unused operand",
    "ADDI r3, r0, 2; SEM_ACQ r3; SEM_ACQ r3": "deadlock: it waits for the semaphore in global register 2",
    "ATOMIC_INC r3, 0; BARRIER 0": "deadlock: it waits at a barrier on global register 0",
    "ADDI r3, r0, odd; SWI r3, r1, 0; PRINTF r1": "prints nothing for '%s'",
    "ADDI r3, r0, real; SWI r3, r1, 0; ADDI r3, r0, 0x7E000000; SWI r3, r1, 4; PRINTF r1": "overruns",
    "HALT 2": "aborted",
}

SAFE = [
    loads_of_one_line(18),
    "; ".join(f"LOAD r{40 + n}, r29, {n * 4096}" for n in range(14)),
    divides(30),
    "LOAD r3, r29, 1; BITOR r2, r3, r3; STORE r29, r1, 1",
    "LOAD r3, r29, 1; ADDI r3, r3, 1; STORE r29, r3, 1",
    "LOAD r3, r29, 1; STORE r29, r3, 1",
    "LOAD r3, r29, 1; beqid r3, next; STORE r29, r1, 1; next:",
    "LOAD r3, r29, 1; STORE r29, r1, 2",
    "LOAD r3, r29, 1; STORE r29, r0, 1",
    "LOAD r3, r29, 1; MOV r3, r0; STORE r29, r1, 1",
    "FPMUL r3, r1, r1; BITOR r2, r3, r29; ATOMIC_FPADD r29, r3, 0",
    "ADDI r3, r0, 1; ATOMIC_INC r4, 1, r3",
]

FORMATS = '.section .rodata; odd:; .asciz "%s"; real:; .asciz "%f"; .text'
FRESH_LINE = "bslli r29, r30, 4; ADDI r29, r29, 4096; BITOR r2, r29, r29"


def once(code):
    return program(f"ADDI r30, r0, 1; {FRESH_LINE}; {code}; {FORMATS}")


@pytest.mark.parametrize("code", TRAPS)
def test_a_trap_names_the_thread_the_function_and_the_cause(code):
    outcome = run(once(code))
    assert outcome.status == 134
    assert outcome.fault.message.startswith("thread 0, in main") and TRAPS[code] in outcome.fault.message


@pytest.mark.parametrize("code", TRAPS)
def test_a_trap_is_found_in_translated_code(code):
    loop = f"{FRESH_LINE}; ADDI r28, r30, -1; bneid r28, skip; NOP; PRINT r30; {code}; skip:"
    outcome = run(program(f"MOVINDRD r4, r21, r0; {repeated(loop, 600)}; {FORMATS}"))
    assert values(outcome.stdout) == [1] and TRAPS[code] in outcome.fault.message


@pytest.mark.parametrize("code", SAFE)
def test_no_false_alarm(code):
    wait = "; ".join(f"BITOR r2, r{n}, r{n + 1}" for n in range(40, 64, 2))
    outcome = run(program(repeated(f"{FRESH_LINE}; {code}; {wait}", 200)))
    assert (outcome.fault, outcome.warnings) == (None, ())


def test_simtrax_2014_has_the_same_limit_on_results_in_flight():
    assert run_simtrax("2014", once(loads_of_one_line(18))).cycles
    with pytest.raises(AssertionError, match="stalled for > 16 cycles"):
        run_simtrax("2014", once(loads_of_one_line(19)))


def test_what_simtrax_2014_survives_is_one_warning_when_lenient():
    outcome = run(program(repeated("DIV r3, r0, r1; STORE r0, r1, -1", 2000) + "; PRINT r3"), lenient=True)
    assert (outcome.status, values(outcome.stdout)) == (0, [2**31 - 1])
    assert [warning.severity for warning in outcome.warnings] == ["warning"] * 2


def test_without_the_dram_model_a_store_may_pass_a_load():
    image = once("LOAD r3, r29, 1; STORE r29, r1, 1; PRINT r3")
    assert run(image, lenient=True).status == 134
    assert values(run(image, lenient=True, dram_model=False).stdout) == [0]


def test_registers_and_the_local_store_start_as_garbage():
    printed = values(run(program("PRINT r40; PRINT r41; LWI r3, r0, 8000; PRINT r3")).stdout)
    assert len({0, *printed}) == 4


def test_running_off_the_end():
    assert "past the last instruction" in run(program("brid last; NOP", last="NOP")).fault.message


def test_the_instruction_limit_is_exact_for_a_program_that_halts():
    image = program(repeated("NOP", 5000))
    count = run(image).instructions
    assert run(image, max_instructions=count).status == 0
    assert "limit of" in run(image, max_instructions=count - 1).fault.message


def test_a_backtrace_folds_recursion():
    image = program("brlid r15, deeper; NOP", deeper="ADDI r1, r1, -8; brlid r15, deeper; NOP")
    fault = run(image).fault
    assert "in deeper" in fault.message and "above the program's data" in fault.message
    callers = [note.message.split()[2] for note in fault.notes]
    assert callers == ["deeper", "main", "_start"] and fault.notes[0].message.endswith(" times")


def test_the_stack_may_not_grow_into_the_heap():
    source = """
        #include <stdlib.h>
        int deep(int n) { volatile char frame[100]; frame[0] = 1; return n ? deep(n - 1) + frame[0] : 0; }
        int main(void) { char *volatile block = malloc(SIZE); return block && deep(60) == 60 ? 0 : 1; }
    """
    assert run_c(source, "-DSIZE=100").status == 0
    assert "are above the heap" in run_c(source, "-DSIZE=12000").stderr


def test_a_failed_assertion_has_its_line_and_a_backtrace_after_longjmp():
    source = """#include <assert.h>
        #include <setjmp.h>
        jmp_buf back;
        void jump(void) { longjmp(back, 1); }
        void check(int n) { assert(n == 2); }
        int main(void) {
            if (!setjmp(back)) jump();
            check(1);
        }
    """
    result = run_c(source, "-g")
    assert result.status == 134 and "n == 2" in result.stderr and "jump" not in result.stderr
    assert "test.c:5" in result.stderr and "from check" in result.stderr
    assert result.stderr.count("from main") == 1 and "test.c:8" in result.stderr


def test_a_fault_in_a_wrapper_from_trax_h_has_the_user_s_line():
    source = "#include <trax.h>\nint main(void) {\n if (GetThreadID())\n  barrier(5);\n}\n"
    for level in ("-O0", "-O2"):
        assert run_c(source, level, "-g", threads=2).stderr.startswith("test.c:4:")


def test_without_inlining_every_call_has_its_frame():
    source = """volatile int zero;
        static int ratio(int n) { return n / zero; }
        int main(void) { return ratio(zero) + 1; }
    """
    report = run_c(source, "-O2", "-g", "-fno-inline").stderr
    assert "in ratio" in report and "test.c:3:33: note: called from main" in report
