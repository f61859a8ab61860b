"""The manual's three steps add an instruction that every stage knows."""

import re
import shutil
import subprocess
import sys

from tests.harness.commands import ROOT

# Each step's text goes in just before these.
PLACES = {
    "target/trax.py": '    _float_add(35, "FPADD"',
    "sim/core/meanings.py": '    "FPNEG"',
    "target/intrinsics.py": '    Intrinsic("loadi"',
}
PROGRAM = """
float absdiff(float, float) asm("llvm.trax.absdiff");
volatile float two = 2, nine = 9;
int main(void) { return absdiff(two, nine) * absdiff(nine, 4); }
"""


def test_adding_an_instruction(tmp_path):
    shutil.copytree(ROOT / "toolchain", tmp_path / "toolchain")
    for folder in ("libtrax", "runtime"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    page = (ROOT / "docs" / "machine.md").read_text().partition("## Adding a built-in instruction")[2]
    for (name, place), step in zip(
        PLACES.items(), re.findall(r"```python\s+.(.*).\s+```", page), strict=True
    ):
        path = tmp_path / "toolchain" / name
        path.write_text(path.read_text().replace(place, f"    {step.rstrip(',')},\n{place}", 1))
    (tmp_path / "a.c").write_text(PROGRAM)

    def command(name, *arguments):
        words = [sys.executable, "-m", f"toolchain.cli.{name}", *arguments]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    assert command("cc", "-O2", "--verify-each", "-nostdlib", "a.c", "-o", "a").stderr == ""
    assert "FPABSDIFF" in command("objdump", "-d", "a").stdout
    assert command("sim", "a").returncode == 35
