"""Takes C through clang, as a second front end."""

import subprocess

from toolchain.driver.locations import include_folder
from toolchain.llvm.target import TRIPLE

CLANGS = ("clang", "clang-19")  # on Debian 12, one with typed pointers and one with opaque ones


def llvm_text(clang, source, output, *flags):
    target = [f"--target={TRIPLE}", "-nostdinc", "-isystem", include_folder(), "-DTRAX=1"]
    meaning = ["-ffp-contract=off", "-fno-math-errno", "-fwrapv"]
    command = [clang, *target, *meaning, "-w", "-S", "-emit-llvm", *flags, str(source), "-o", str(output)]
    subprocess.run(command, capture_output=True, text=True, check=True)
    return output
