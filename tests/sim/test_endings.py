"""However a run ends, all its text is shown and all its files are written."""

import os
import pty
import signal
import struct
import subprocess

import pytest

from tests.harness.commands import heed_interrupts, trax
from tests.harness.engines import needs_cc
from tests.harness.machine_code import run
from tests.harness.pictures import png_pixels
from tests.harness.programs import build
from toolchain.objects.image_file import write_image

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <trax.h>\n"
OUTPUTS = {
    "-o": "out.png",
    "--dump-framebuffer": "floats",
    "--stats-json": "stats",
    "--annotate": "listing",
    "--callgrind": "calls",
    "--heat-map": "heat.png",
}


def built(body, *flags):
    return build({"a.c": f"{HEADERS}volatile int zero; int main(void) {{ {body} }}"}, "-O1", *flags)


@pytest.mark.parametrize("ending", ["zero = 7 / zero;", "abort();", "_Exit(0);", "for (;;) zero;"])
@pytest.mark.parametrize("threads", [1, 3])
def test_unfinished_lines_are_shown(ending, threads):
    body = f'fputs("error", stderr); printf("%d%% %c", 7, 0); barrier(5); {ending}'
    outcome = run(built(body, "-s"), threads=threads, max_instructions=50_000)
    assert (outcome.stdout, outcome.stderr) == (b"7% \0" * threads, b"error" * threads)


def test_text_is_neither_lost_nor_repeated_wherever_the_run_stops():
    image = built('puts("ab"); fputs("c%", stdout); fflush(stdout); putchar(100);')
    limits = range(run(image).instructions + 1)
    shown = [run(image, max_instructions=limit).stdout for limit in limits]
    assert shown == sorted(shown, key=len)
    assert set(shown) == {b"ab\nc%d"[:length] for length in range(7)}


@pytest.mark.parametrize("middle", ["", 'fputs("\\n", stderr);', 'printf("%s", "");'])
@pytest.mark.parametrize("letters", ["abcd", "%a%b"])
def test_threads_do_not_mix_their_lines(middle, letters):
    row = f'char row[301] = ""; memset(row, "{letters}"[GetThreadID()], 300);'
    outcome = run(built(f"{row} fputs(row, stdout); {middle} puts(row);"), threads=4)
    assert sorted(outcome.stdout.decode().split()) == sorted(letter * 600 for letter in letters)


def test_fflush_shows_an_unfinished_line_at_once():
    outcome = run(built('putchar(97); fflush(stdout); barrier(5); puts("b");'), threads=2)
    assert outcome.stdout == b"aab\nb\n"


def started(tmp_path, body, *engine, **streams):
    """A run that has drawn the red of its first pixel."""
    (tmp_path / "prog").write_bytes(write_image(built(f"storef(1, GetFrameBuffer()); {body}")))
    flags = [word for pair in OUTPUTS.items() for word in pair]
    command = ["trax-sim", "prog", "--width", "2", "--height", "2", *flags, *engine]
    return subprocess.Popen(command, cwd=tmp_path, preexec_fn=heed_interrupts, **streams)


def check_partial_outputs(tmp_path):
    assert png_pixels((tmp_path / "out.png").read_bytes()) == bytes([0] * 6 + [255] + [0] * 5)
    assert (tmp_path / "floats").read_bytes() == struct.pack("<12f", 1, *[0] * 11)
    for name in OUTPUTS.values():
        assert (tmp_path / name).stat().st_mtime < (tmp_path / "prog").stat().st_mtime


@pytest.mark.parametrize(
    ("number", "engine"),
    [(signal.SIGINT, ()), (signal.SIGTERM, ()), pytest.param(signal.SIGINT, ["--native"], marks=needs_cc)],
)
def test_a_terminal_gets_a_progress_bar_and_a_signal_loses_nothing(installed, tmp_path, number, engine):
    ours, theirs = pty.openpty()
    body = 'printf("so far"); for (;;) zero;'
    with started(tmp_path, body, *engine, stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        try:
            assert b" 50%" in os.read(ours, 1000)
        finally:
            process.send_signal(number)
            process.send_signal(number)
        assert process.stdout.read() == b"so far"
    os.close(ours)
    assert process.returncode == -number
    check_partial_outputs(tmp_path)


def test_a_closed_pipe_loses_no_file(installed, tmp_path):
    with started(
        tmp_path, 'for (;;) puts("more");', stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        process.stdout.close()
    assert process.returncode == 141
    check_partial_outputs(tmp_path)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_an_output_that_fails_at_the_end_is_kept_elsewhere(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "prog").write_bytes(write_image(built("storef(1, GetFrameBuffer());")))
    done = trax("sim", "prog", "--width", 1, "--height", 1, "--dump-framebuffer", "/dev/full", cwd=tmp_path)
    [kept] = tmp_path.glob("trax-sim-*/full")
    assert done.status == 1 and str(kept) in done.stderr
    assert kept.read_bytes() == struct.pack("<3f", 1, 0, 0) and (tmp_path / "out.png").exists()
