"""A full disk, a closed pipe or a signal leaves the old output whole, and no command overwrites its input."""

import os
import resource
import signal
import subprocess

import pytest

from tests.harness.commands import heed_interrupts, trax

pytestmark = pytest.mark.usefixtures("installed")

SOURCE = "#include <trax.h>\nint main(void) { storef(1, GetFrameBuffer()); return 0; }\n"

# Each command's arguments, with the input first and the output left off the end.
COMMANDS = {
    "cc": "a.c -c -o",
    "opt": "a.tir -o",
    "llc": "a.tir -o",
    "as": "a.s -o",
    "ld": "a.o -o",
    "objcopy": "program -O hex",
    "sim": "program -o",
}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "a.c").write_text(SOURCE)
    for flag in ("--emit-ir", "-S", "-c", "-oprogram"):
        trax("cc", "a.c", flag, cwd=folder).check()
    return {path.name: path.read_bytes() for path in folder.iterdir()} | {"old.png": b"old"}


@pytest.fixture
def folder(inputs, tmp_path):
    """Holds the inputs, and must be just as it was when the test ends."""
    for name, content in inputs.items():
        (tmp_path / name).write_bytes(content)
    yield tmp_path
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == inputs


def start(folder, line, **how):
    return subprocess.Popen(f"trax-{line}".split(), cwd=folder, stderr=subprocess.PIPE, text=True, **how)


def finish(process):
    message = process.communicate(timeout=120)[1]
    assert "Traceback" not in message and "Exception" not in message
    return process.returncode, message


@pytest.mark.parametrize("command", COMMANDS)
def test_an_input_is_not_overwritten(folder, command):
    arguments = COMMANDS[command].split()
    assert "same as output" in trax(command, *arguments, f"./{arguments[0]}", cwd=folder).refusal()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_write_that_fails_half_way(folder, command, monkeypatch):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    status, message = finish(start(folder, f"{command} {COMMANDS[command]} old.png", preexec_fn=limit_files))
    assert status == 1 and "error: cannot write old.png" in message


@pytest.mark.parametrize("line", ["cc -E a.c", "nm program"])
def test_standard_output_is_full_or_closed(folder, line):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert finish(start(folder, line, stdout=pipe)) == (141, "")
    if os.path.exists("/dev/full"):
        with open("/dev/full", "wb") as full:
            status, message = finish(start(folder, line, stdout=full))
        assert status == 1 and message.count("error:") == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_while_compiling(folder, number):
    process = start(
        folder, "cc -v -MMD -c -x c - -o old.png", stdin=subprocess.PIPE, preexec_fn=heed_interrupts
    )
    next(line for line in process.stderr if "<stdin>" in line)
    process.send_signal(number)
    assert finish(process) == (-number, "")
