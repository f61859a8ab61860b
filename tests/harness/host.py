"""Runs a C program on this machine, with types laid out as TRaX lays them out."""

import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.harness.commands import require

_LIKE_TRAX = ("-m32", "-malign-double", "-msse2", "-mfpmath=sse", "-fwrapv", "-w")


def run_on_host(compiler, source, *flags):
    """What the program prints. Without a compiler for 32-bit x86, the test is skipped."""
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")

        def build(text):
            command = [require(compiler), *_LIKE_TRAX, *flags, "-xc", "-", "-o", program]
            return subprocess.run(command, input=text, capture_output=True, encoding="utf-8")

        if (built := build(source)).returncode and build("int main(void) {}").returncode:
            pytest.skip(f"needs {compiler} -m32")
        assert built.returncode == 0, built.stderr
        return subprocess.check_output([program], text=True, timeout=60)
