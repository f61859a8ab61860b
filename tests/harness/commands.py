"""Runs the toolchain's commands, in this process or as a user would, and finds outside programs."""

import configparser
import contextlib
import importlib
import io
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Completed(NamedTuple):
    status: int
    stdout: str
    stderr: str

    def check(self):
        assert self.status == 0, f"status {self.status}\n{self.stdout[-2000:]}{self.stderr}"
        return self

    def refusal(self):
        """The message of a clean refusal."""
        assert self.status == 1 and "error:" in self.stderr, self
        assert "Traceback" not in self.stderr
        return self.stderr


def entry_points():
    """Each installed command's module, by its name."""
    metadata = configparser.ConfigParser()
    metadata.read(ROOT / "setup.cfg")
    rows = metadata["options.entry_points"]["console_scripts"].strip().splitlines()
    return {name: target.removesuffix(":main") for name, target in (row.split(" = ") for row in rows)}


def trax(name, *arguments, cwd="."):
    """Run `trax-NAME` in this process, which is many times cheaper than starting one."""
    main = importlib.import_module(entry_points()[f"trax-{name}"]).main
    streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", "surrogateescape", write_through=True) for _ in "12"]
    with (
        contextlib.chdir(cwd),
        contextlib.redirect_stdout(streams[0]),
        contextlib.redirect_stderr(streams[1]),
    ):
        status = main([str(argument) for argument in arguments])
    return Completed(
        status, *(stream.buffer.getvalue().decode(errors="surrogateescape") for stream in streams)
    )


def shell(script, cwd, stdin="", timeout=300, **variables):
    """Run a script up to its first failure. The `installed` fixture puts the commands on PATH."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    done = subprocess.run(
        ["sh", "-ec", script],
        cwd=cwd,
        env=inherited | variables,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=timeout,
    )
    return Completed(done.returncode, done.stdout, done.stderr)


def heed_interrupts():
    """For a child process: a background job inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def write_launchers(folder):
    """Write the scripts that pip would, for this checkout."""
    for name, module in entry_points().items():
        lines = [f"#!{sys.executable}", "import sys", f"sys.path.insert(0, {str(ROOT)!r})"]
        (folder / name).write_text("\n".join([*lines, f"from {module} import main", "sys.exit(main())", ""]))
        (folder / name).chmod(0o755)


def require(program):
    """The path of an outside program; without it, the test is skipped."""
    return shutil.which(program) or pytest.skip(f"needs {program}")
