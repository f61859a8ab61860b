"""Takes C through clang, as a second front end."""

import subprocess

from toolchain.driver.clang import TARGET_FLAGS
from toolchain.driver.locations import include_folder

CLANGS = ("clang", "clang-19")  # on Debian 12, one with typed pointers and one with opaque ones


def llvm_text(clang, source, output, *flags):
    headers = ["-isystem", include_folder(), "-DTRAX=1"]
    command = [clang, *TARGET_FLAGS, *headers, "-w", "-S", "-emit-llvm", *flags, source, "-o", output]
    subprocess.run(command, capture_output=True, text=True, check=True)
    return output
