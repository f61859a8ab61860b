import pytest

from tests.harness.machine_code import program, repeated, run, values
from toolchain.support.diagnostics import ToolError

BARRIER = "INC_RESET r3, {0}; BARRIER {0}"


def test_each_thread_knows_its_place_and_has_its_own_local_store():
    body = f"SWI $TID, r1, 0; {BARRIER.format(0)}; LWI r3, r1, 0; MULI r4, $CID, 10; MULI r5, $L2ID, 100"
    outcome = run(program(f"{body}; ADD r3, r3, r4; ADD r3, r3, r5; PRINT r3"), threads=2, cores=2, l2s=2)
    assert sorted(values(outcome.stdout)) == [0, 1, 10, 11, 120, 121, 130, 131]


def test_a_little_work_is_shared_by_all_threads():
    body = (
        "MOV r20, r0; next:; ATOMIC_INC r3, 0; ADDI r3, r3, -64; bltid r3, next; ADDI r20, r20, 1; PRINT r20"
    )
    shares = values(run(program(body), threads=8).stdout)
    assert sum(shares) == 64 + 8 and min(shares) > 4


@pytest.mark.parametrize("is_locked", [True, False])
def test_a_sum_is_right_only_under_a_semaphore(is_locked):
    update = "LOAD r4, r0, 2000; ADDI r4, r4, 1; STORE r0, r4, 2000"
    loop = repeated(f"SEM_ACQ r5; {update}; SEM_REL r5" if is_locked else update, 1000)
    outcome = run(
        program(f"ADDI r5, r0, 1; {loop}; {BARRIER.format(0)}; LOAD r4, r0, 2000; PRINT r4"), threads=4
    )
    assert (values(outcome.stdout) == [4000] * 4) == is_locked


def test_a_thread_that_spins_lets_the_others_run():
    spin = "bneid $TID, work; NOP; spin:; LOAD r3, r0, 2000; beqid r3, spin; NOP; PRINT r3; HALT"
    image = program(f"{spin}; work:; {repeated('NOP', 20000)}; STORE r0, $TID, 2000")
    assert values(run(image, threads=2).stdout) == [1]


def test_two_barriers_in_a_row_deadlock_only_on_one_register_with_many_cores():
    same, alternating = (program(repeated(f"{BARRIER.format(0)}; {BARRIER.format(n)}", 20)) for n in (0, 1))
    assert run(same, threads=32).status == 0
    assert run(alternating, threads=32, cores=4).status == 0
    assert "deadlock" in run(same, threads=32, cores=4).fault.message


def test_a_deadlock_counts_the_waiting_and_the_halted():
    fault = run(program(f"beqid $TID, done; NOP; {BARRIER.format(5)}; done:"), threads=4).fault
    report = fault.render("trax-sim")
    assert fault.message.startswith("thread 1, in main") and "count is 3 of 4 threads" in report
    assert "3 threads wait" in report and "1 thread has halted" in report


def test_the_status_is_the_first_that_is_not_zero():
    assert run(program("MULI r5, $TID, 259; HALT 1"), threads=3).status == 3


def test_large_local_stores_have_garbage_at_both_ends_and_a_limit():
    size = 1 << 24
    image = program(f"LWI r3, r0, 4000; PRINT r3; LWI r3, r0, {size - 4}; PRINT r3")._replace(local_size=size)
    printed = values(run(image, threads=32).stdout)
    assert len(printed) == 64 and all(printed)
    with pytest.raises(ToolError, match="past the limit"):
        run(image, threads=1024)
