"""trax-dbg's commands. The values follow from the sources, and the look is gdb's."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.bench.measure import ours
from tests.harness.commands import heed_interrupts, trax
from tests.harness.debugger import debug, values

PIXELS = """#include <trax.h>
float shade(int x, int y) {
    return (x + 4 * y) / 16.0f;
}
int main(void) {
    for (int pixel = atomicinc(0); pixel < 12; pixel = atomicinc(0)) {
        float grey = shade(pixel % 4, pixel / 4);
        for (int channel = 0; channel < 3; channel++)
            storef(grey, GetFrameBuffer() + 3 * pixel + channel);
        printf("%d\\n", pixel);
    }
}
"""
PICTURE = ("--width", 4, "--height", 3)


def lines_shown(done):
    return [int(number) for number in re.findall(r"(?m)^(\d+)\t", done.stdout)]


def test_expressions(samples):
    expected = {
        "v": "{x = 1, y = 2, z = 3}",
        "*first.next": '{key = 2, next = 0x0, flag = 0, step = 0, name = ""}',
        "first.step * first.flag": "-15",
        "first.name": '"abc"',
        "first.name[1]": "98 'b'",
        "/x counter + 247": "0xff",
        "/t 10": "1010",
        "colour": "GREEN",
        "(enum colour)6": "BLUE",
        "lanes * 2": "{2, 4, 6, 8}",
        "table": "{1.5, 2, 0 <repeats 28 times>}",
        "table[0]@2": "{1.5, 2}",
        "1 / 3.0f": "0.333333343",
        "-1 < 1u": "0",
        "sizeof(struct node)": "20",
        "(Vec *)0": "(Vec *) 0x0",
        "&table[3] - table": "3",
        "$1.y + $": "5",
        "unused": "{-4, 9}",
        "*(__global int *)1": "128",
    }
    done = debug(samples["0"], "break 44", "run", *(f"print {each}" for each in expected)).check()
    assert values(done) == list(expected.values())


def test_stepping(samples):
    script = (
        "b 44",
        "r",
        "s",
        "n",
        "fin",
        "n",
        "s",
        "n",
        "n",
        "d",
        "tb 41",
        "r",
        "n",
        "n",
        "n",
        "n",
        "n",
        "u",
        "u",
    )
    done = debug(samples["0"], *script).check()
    assert lines_shown(done) == [44, 23, 24, 44, 45, 16, 18, 45, 41, 42, 40, 41, 42, 40, 41, 42]
    assert values(done) == ["14"]


def test_until_leaves_a_loop(samples):
    assert values(debug(samples["0"], "tb 42", "r", "u", "p counter")) == ["8"]


def test_frames_of_a_recursion(samples):
    done = debug(
        samples["0"], "b factorial if n == 1", "r", "bt", "up 2", "p n", "f 4", "p length", "down", "i args"
    )
    assert re.findall(r"#\d .*factorial \(n=(\d)\)", done.stdout)[:4] == list("1234")
    assert values(done) == ["3", "14"] and done.stdout.endswith("n = 4\n")


def test_a_change_is_kept_when_going_back(samples):
    script = ("b dot", "b factorial if n == 2", "b mix", "r", "set var a.x = 10", "c", "c", "rc", "c", "c")
    done = debug(samples["0"], *script).check()
    assert done.stdout.count("factorial (n=2)") == 2 and done.stdout.count("hello 23 24 6 ") == 1


def test_watchpoints(samples):
    done = debug(
        samples["0"], "watch counter if counter > 3", "b dot", "r", "c", "c", "n", "watch sum", "c", "c"
    )
    assert re.findall(r"Old value = (.*)\nNew value = (.*)", done.stdout) == [
        ("3", "4"),
        ("4", "8"),
        ("1", "14"),
    ]
    assert "Watchpoint 3 deleted because the program has left" in done.stdout


@pytest.mark.parametrize("level", "02")
def test_the_arguments_that_a_function_uses_are_there(samples, level):
    done = debug(samples[level], "b mix", "r", "p k", "p wide", "p real", "p v.z", "p letter").check()
    assert values(done) == ["8", str(1 << 40), "3", "3", "65 'A'"]


def test_arguments_that_every_caller_gives_alike(built):
    source = "__attribute__((noinline)) static int f(int a, int b) { return a * b; }\n"
    program = built(
        source + "volatile int n = 6; int main(void) { return f(n, 7) + f(n + 1, 7); }", "-g", "-O2"
    )
    assert "f (a=6, b=7)" in debug(program, "b f", "r").stdout


def test_an_argument_is_not_shown_from_an_earlier_call(built):
    source = """volatile int n = 3, seen;
        __attribute__((noinline)) int f(int a, int limit) {
            if (a > limit) return a;
            seen = limit;
            return f(a + 2, limit + 1); }
        int main(void) { return f(0, n); }"""
    shown = values(debug(built(source, "-g", "-O2"), "watch seen", "r", "c", "p a", "c", "p a"))
    assert shown == ["2", "4"]


def test_inlined_calls_are_frames(built):
    source = """volatile int zero;
        static int inner(int x) { return 10 / x; }
        static int outer(int x) { return inner(x) + 1; }
        int main(void) { int x = 5; return outer(zero) + x; }"""
    done = debug(built(source, "-g", "-O2"), "r", "bt", "p x", "f 2", "p x")
    assert re.findall(r"(?m)^#\d +(\w+) .* at test.c:(\d)", done.stdout)[:3] == [
        ("inner", "2"),
        ("outer", "3"),
        ("main", "4"),
    ]
    assert values(done) == ["0", "5"] and "division by zero" in done.stderr


def test_a_store_that_waits_in_a_delay_slot_counts_as_done(built):
    program = built("int x;\nvoid f(void) {}\nint main(void) {\nx = 7;\nf();\n}", "-g")
    assert values(debug(program, "b 5", "r", "p x")) == ["7"]


def test_variables_are_found_through_the_library(built):
    program = built("#include <assert.h>\nint main(void) { int n = 41; n++; assert(n < 0); }", "-g")
    done = debug(program, "r", "bt full", "c")
    assert "n = 42" in done.stdout and "cannot go on after a fault" in done.stderr


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_from_a_pixel_back_to_its_cause(built, level):
    program = built(PIXELS.replace("float shade", "__attribute__((noinline)) float shade"), "-g", level)
    script = ("b pixel 1 2", "r", "b shade", "reverse-continue", "p x", "p y", "d 2", "c", "c")
    done = debug(program, *script, flags=PICTURE).check()
    assert values(done) == ["1", "2"] and done.stdout.count("Breakpoint 1, ") == 2
    assert re.findall(r"(?m)^\d+$", done.stdout) == [str(n) for n in range(12)]


def test_stops_do_not_change_the_order_of_threads(built):
    program, flags = built(PIXELS, "-g"), (*PICTURE, "--num-thread-procs", 3)
    plain = trax("sim", program, "--no-png", *flags).check().stdout
    script = (
        "b shade thread 2",
        "r",
        "n",
        "info threads",
        "thread 0",
        "si",
        "c",
        "rc",
        "watch 45",
        "d 1",
        "c",
        "d",
        "c",
    )
    done = debug(program, *script, flags=flags).check()
    assert "Thread 2 hit Breakpoint 1, shade" in done.stdout and "* 2    " in done.stdout
    assert done.stdout.count("exited normally") == 1
    printed = re.findall(r"(?m)^\d+$", done.stdout)
    assert list(dict.fromkeys(printed)) == plain.split()


def test_a_command_in_each_thread_and_clear(built):
    script = ("b shade", "b 3", "r", "thread apply all p $_thread", "p $_thread", "clear shade", "c")
    done = debug(built(PIXELS, "-g"), *script, flags=(*PICTURE, "--num-thread-procs", 3)).check()
    assert values(done) == ["0", "1", "2", "0"]
    assert "Deleted breakpoints 1 2" in done.stdout and "exited normally" in done.stdout


def test_either_memory_can_be_examined(built):
    script = (
        "b pixel 2 0",
        "r",
        "x/3fm 45",
        "x/2d (__global int *)1",
        "x/xw &grey",
        "x/i $pc",
        "info registers r0",
    )
    shown = debug(built(PIXELS, "-g"), *script, flags=PICTURE).check().stdout
    assert "0x2d:\t0.0625\t0.0625\t0.0625\n0x1:\t4\t1048576000\n" in shown
    assert "\t0x3e000000\n=> " in shown and "STORE" in shown and re.search(r"r0 +0x0 +0", shown)


def test_each_mistake_gets_one_line(samples):
    mistakes = [
        "continue", "bt", "p counter", "frobnicate", "b nowhere", "b 999", "b other.c:1", "b *99999",
        "b dot if", "b dot if nothing", "b dot thread 9", "b pixel 128 0", "delete 7", "p 1 +",
        "p/z 1", "p 1/0", "p *(int *)0", "p dot(1)", "p $9", "p (}", "watch 1 + 1", "info nothing",
        "thread x", "x", "list 999", "di", "up",
    ]  # fmt: skip
    done = debug(samples["0"], *mistakes, "p 2")
    assert len(done.stderr.splitlines()) == len(mistakes) and done.stdout == "$1 = 2\n"


def test_without_lines(built):
    done = debug(built(PIXELS), "b shade", "r", "bt", "info locals", "p x", "b 3", "finish", flags=PICTURE)
    assert re.search(r"#0 .* in shade \(\)\n#1 .* in main \(\)", done.stdout)
    assert "compile with -g" in done.stdout and done.stderr.lower().count("compile with -g") == 2


def test_a_source_that_has_changed_or_gone(built):
    program = built(PIXELS, "-g")
    source = program.with_name("test.c")
    source.write_text("int x;\n")
    done = debug(program, "b shade", "r")
    assert "test.c has changed" in done.stderr and "3\tin test.c" in done.stdout
    source.unlink()
    assert "test.c cannot be read" in debug(program, "b shade", "r", "list").stderr


def test_a_script_and_the_simulator_s_flag(samples, tmp_path):
    (tmp_path / "script").write_text("# a comment\nbreak mix\n\nrun\ndisplay k\nnext\n")
    done = trax("sim", "--debug", "O0", "-batch", "-x", tmp_path / "script", cwd=samples["0"].parent).check()
    assert done.stdout.count("1: k = 8") == 2


def test_ctrl_c_stops_the_program_and_an_empty_line_repeats(built):
    program = built(
        '#include <stdio.h>\nint main(void) {\nfputs("go\\n", stderr);\nfor (int i = 0;;)\ni++;\n}', "-g"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(ours("dbg", program), text=True, preexec_fn=heed_interrupts, **pipes) as debugger:
        debugger.stdin.write("run\n")
        debugger.stdin.flush()
        assert debugger.stderr.readline() == "go\n"
        # Linux gives a signal that is sent to a thread's number to that thread, if it can.
        threads = [int(each.name) for each in Path(f"/proc/{debugger.pid}/task").glob("*")]
        os.kill(max(threads, default=debugger.pid), signal.SIGINT)
        try:
            shown, _ = debugger.communicate("p 6 * 7\n\n", timeout=20)
        finally:
            debugger.kill()
    assert "SIGINT" in shown and "$2 = 42" in shown and debugger.returncode == 0
